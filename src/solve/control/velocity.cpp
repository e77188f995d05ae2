#include "solve/control/velocity.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "expr/graph/algebra.hpp"
#include "expr/graph/chebyshev.hpp"
#include "expr/graph/nonlocal.hpp"
#include "expr/language/operands.hpp"
#include "spectral/lower/balancer.hpp"

namespace nablacl::solve {

using namespace expr;

namespace {

/// A symbol for long waves: value + slope·k along one axis.
struct Expansion {
  Term value, slope;

  Expansion operator*(const Expansion& b) const { return {value * b.value, value * b.slope + slope * b.value}; }
};

/// A filter around a product only smooths the motion, so it counts with its value at k = 0, and a pressure with none.
/// A field that enters a product through a filter, as vorticity enters the velocity, is not what moves.
Expansion Expand(Term symbol, int axis, bool is_outer) {
  const auto is_leaf = [](Term term) { return !term.Uses(kUsesK) || (!term.Is(Op::kAdd) && !term.Is(Op::kMul)); };
  const Term zero = symbol.Constant(0);
  TermMap<Expansion> known;
  for (const Term& term : PostOrder({symbol}, is_leaf)) {
    if (!is_leaf(term)) {
      const Expansion a = known.at(term[0]), b = known.at(term[1]);
      known[term] = term.Is(Op::kAdd) ? Expansion{a.value + b.value, a.slope + b.slope} : a * b;
    } else if (term.Is(Op::kWavenumber)) {
      known[term] = {zero, term.Constant(term->tag == axis ? 1 : 0)};
    } else {
      known[term] = {is_outer || !term.Uses(kUsesK) || IsCall(term, "is_less") ? ValueAtZero(term) : zero, zero};
    }
  }
  return known.at(symbol);
}

/// The largest of some speeds, of which those that differ only by a number are compared here.
Term Fastest(Graph& graph, const std::vector<Term>& speeds) {
  std::map<Term, double> largest;
  for (const Term& speed : speeds) {
    if (speed.Is(0.0)) continue;
    const auto [constant, uniform, rest] = Factor(speed);
    double& factor = largest[uniform * rest];
    factor = std::max(factor, constant.real());
  }
  Term fastest = graph.Constant(0);
  for (const auto& [speed, factor] : largest)
    fastest = fastest.Is(0.0) ? factor * speed : Apply("larger", {fastest, factor * speed});
  return fastest;
}

Term Size(Term term) {
  const auto [constant, uniform, rest] = Factor(SumOf(*term->graph, Summands(term)));
  return std::abs(constant) * Modulus({uniform}) * Modulus({rest});
}

/// A wave whose terms are all exact counts only `with_exact`.
Term SpeedAlong(const System& system, const std::vector<Coupling>& couplings, int axis, bool with_exact) {
  Graph& graph = *system.graph;
  // A wave along the axis has no component along it in a solenoidal field.
  const auto is_absent = [&](int field) {
    return std::ranges::any_of(system.solenoidal, [&](const StoredVector& v) { return v.stored[axis] == field; }) ||
           std::ranges::any_of(system.projected, [&](const std::vector<int>& flow) { return flow[axis] == field; });
  };
  // The factor of the source's first derivative in the target's rate.
  struct Parts {
    Term stepped, exact;
  };
  std::map<std::pair<int, int>, Parts> factors;
  for (const auto& [target, source, outer, coefficient, inner, is_exact] : couplings) {
    const Term slope = (Expand(outer, axis, true) * Expand(inner, axis, false)).slope;
    if (slope.Is(0.0) || is_absent(target) || is_absent(source) || HoldsWhiteNoise(coefficient)) continue;
    Parts& parts = factors.try_emplace({target, source}, graph.Constant(0), graph.Constant(0)).first->second;
    Term& factor = is_exact && !with_exact ? parts.exact : parts.stepped;
    factor = factor + slope * coefficient;
  }
  const auto root = [](const Term& a, const Term& b) { return Apply("sqrt", {Size(a)}) * Apply("sqrt", {Size(b)}); };
  std::vector<Term> flows, waves(system.fields.evolving, graph.Constant(0));
  for (const auto& [fields, factor] : factors) {
    const auto [target, source] = fields;
    if (target == source) {
      flows.push_back(Size(factor.stepped));
    } else if (const auto found = factors.find({source, target}); found != factors.end()) {
      const Parts& back = found->second;
      waves[target] =
          waves[target] + root(factor.stepped, back.stepped + back.exact) + root(factor.exact, back.stepped);
    }
  }
  return Fastest(graph, flows) + Fastest(graph, waves);
}

std::vector<Term> GivenVelocity(const System& system, const Expr& given) {
  const int axes = system.graph->grid.Dimensions();
  const Expr velocity = MoveTo(system.graph, given);
  const Terms components = TermsOf(velocity);
  CheckNoWavenumbers(velocity);
  CheckNoSamples(components);
  CheckNoWhiteNoise(components);
  if (velocity.IsTensor() || (velocity.IsVector() && velocity.Size() < axes))
    throw InputError(fmt::format("the velocity needs a component for each of the {} axes", axes));
  spectral::Lowering lowering = system.MakeStageLowering();
  std::vector<Term> speeds;
  for (int axis = 0; axis < axes; ++axis)
    speeds.push_back(lowering.ToPoints(Modulus({components[velocity.IsVector() ? axis : 0]})));
  return speeds;
}

}  // namespace

std::vector<Term> CflVelocity(const System& system, const Stepping& stepping, const std::vector<Coupling>& couplings) {
  if (stepping.velocity)
    return Concerning({Part::kVelocity}, [&] { return GivenVelocity(system, *stepping.velocity); });
  std::vector<Coupling> all = couplings;
  for (const Coupling& own : LinearPartOf(system)) all.push_back(own);
  std::vector<Term> speeds;
  const auto is_zero = [](Term speed) { return speed.Is(0.0); };
  for (const bool with_exact : {false, true}) {
    if (!std::ranges::all_of(speeds, is_zero)) break;
    speeds.clear();
    for (int axis = 0; axis < system.graph->grid.Dimensions(); ++axis)
      speeds.push_back(SpeedAlong(system, all, axis, with_exact));
  }

  const auto is_linear = [](const Coupling& c) {
    return !ChangesWithState(c.coefficient) && !ChangesWithState(c.outer);
  };
  if (std::ranges::all_of(speeds, is_zero) && (couplings.empty() || !std::ranges::all_of(couplings, is_linear))) {
    throw ProblemError({Part::kStepping},
                       "a cfl number needs a velocity, and no term of the equations advects a field; name one with "
                       "'velocity', or give a step or a tolerance in place of cfl");
  }
  return speeds;
}

Term LargestSpeed(const System& system, const std::vector<Term>& velocity) {
  Term sum = system.graph->Constant(0);
  for (int axis = 0; axis < std::ssize(velocity); ++axis) {
    Graph& graph = *system.graph;
    const Term per_spacing = graph.grid.IsChebyshev(axis)
                                 ? PointTableTerm(graph, PointTable::kInverseSpacing) / LengthOf(graph, axis)
                                 : 1.0 / spectral::SpacingOf(graph, axis);
    sum = sum + per_spacing * velocity[axis];
  }
  return Reduce(ReduceKind::kMax, spectral::Balancer(system.setup.grid, system.setup.precision)(sum));
}

}  // namespace nablacl::solve
