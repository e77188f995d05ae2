#include "expr/analysis/parity.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "expr/graph/algebra.hpp"
#include "expr/graph/evaluate.hpp"
#include "expr/graph/functions.hpp"
#include "expr/graph/nonlocal.hpp"
#include "nablacl/core/error.hpp"

namespace nablacl::expr {
namespace {

/// Samples a formula on both sides of the first wall.
bool LooksOdd(Term coefficient, int axis) {
  const Grid& grid = coefficient->graph->grid;
  Evaluator evaluate({Re(coefficient), Im(coefficient)}, coefficient->graph->stated);
  double sum = 0, size = 0;
  const auto add_samples = [&](std::size_t /*member*/) {
    for (const double fraction : {0.137, 0.419, 0.783}) {
      const auto sample = [&](double side) {
        const std::vector<double>& parts = evaluate([&](Term coordinate) {
          const int along = coordinate->tag;
          return grid.Origin(along) + (along == axis ? side : 0.9) * fraction * grid.Length(along);
        });
        return Complex(parts[0], parts[1]);
      };
      sum += std::abs(sample(1) + sample(-1));
      size += std::abs(sample(1));
    }
  };
  coefficient->graph->stated.ForMembers(add_samples);
  return sum < 1e-9 * size;
}

Parity OfCoefficient(Term term) {
  const AxisMask walls = term->graph->walls;
  Parity parity{.loose = walls};
  for (int axis = 0; axis < 3; ++axis) {
    if ((walls >> axis & 1) != 0 && LooksOdd(term, axis)) parity.odd |= 1U << axis;
  }
  return parity;
}

Parity OfSum(Term a, Term b) {
  if (!a.Uses(kUsesState)) std::swap(a, b);
  const Parity p = ParityOf(a), q = ParityOf(b);
  if (a.Is(0.0) || b.Is(0.0)) return a.Is(0.0) ? q : p;
  if (!a.Uses(kUsesState) && p.loose == q.loose && p.loose == a->graph->walls)
    return {.odd = p.odd & q.odd, .loose = p.loose};
  const AxisMask from_b = p.loose & ~q.loose;
  return {.odd = (p.odd & ~from_b) | (q.odd & from_b),
          .mixed = p.mixed | q.mixed | ((p.odd ^ q.odd) & ~p.loose & ~q.loose),
          .loose = p.loose & q.loose};
}

Parity OfProduct(Term a, Term b) {
  if (a.IsUniform()) return ParityOf(b);
  const Parity p = ParityOf(a), q = ParityOf(b);
  return {.odd = p.odd ^ q.odd, .mixed = p.mixed | q.mixed, .loose = p.loose | q.loose};
}

Parity OfCall(Term call) {
  const AxisMask walls = call->graph->walls;
  if (call.Is(Op::kUserCall)) return {.loose = walls};
  if (IsCall(call, "any_parity")) return {.odd = ParityOf(call[0]).odd, .loose = walls};
  if (IsCall(call, "choose")) {
    const Parity branches = OfSum(call[1], call[2]), condition = ParityOf(call[0]);
    if (call[0].IsUniform()) return branches;
    return {branches.odd, branches.mixed | condition.mixed, branches.loose | condition.loose};
  }
  Parity all;
  for (const Term& argument : call->arguments) {
    if (argument.IsUniform()) continue;
    const Parity parity = ParityOf(argument);
    all = {all.odd | parity.odd, all.mixed | parity.mixed, all.loose | parity.loose};
  }
  const Symmetry symmetry = Functions()[call->tag].symmetry;
  if (symmetry == Symmetry::kNone) all.mixed |= all.odd & ~all.loose;
  if (symmetry != Symmetry::kOdd) all.odd = 0;
  return all;
}

/// Along an axis that its symbol does not use, a multiplier leaves the choice of basis open. The symbol 1 settles it.
Parity OfMultiplication(const Multiplication& by) {
  const AxisMask untouched = by.symbol.IsUniform() ? 0 : ~(by.symbol->uses & kUsesK);
  return {.odd = by.odd ^ FlippedAxes(by.symbol), .loose = ParityOf(by.operand).loose & untouched};
}

Parity Derive(Term term) {
  const Graph& graph = *term->graph;
  if (term.IsUniform()) return {.loose = graph.walls};
  // Parameters and the time can change, so with them only the form of a term tells its symmetry.
  if (!term.Uses(kUsesParameter | kUsesClock) && IsFormula(term)) return OfCoefficient(term);
  switch (term->op) {
    case Op::kField: return {.odd = graph.components[term->tag].odd};
    case Op::kFilter:
    case Op::kDerivative: return OfMultiplication(*AsMultiplication(term));
    case Op::kConvolve: return {.odd = ExpansionOf(term[2], false)};
    case Op::kColumnResult: return {.odd = ExpansionOf(term[0][term->tag], false)};
    case Op::kPointTable: return {};
    case Op::kAdd: return OfSum(term[0], term[1]);
    case Op::kMul: return OfProduct(term[0], term[1]);
    case Op::kCall:
    case Op::kUserCall: return OfCall(term);
    case Op::kRe:
    case Op::kIm: return ParityOf(term[0]);
    default: return {.odd = SineAxes(graph.grid), .loose = graph.walls};
  }
}

constexpr const char* kHint = "any_parity(...) around a term expands it all the same, with slower convergence";

void CheckUnmixed(const Parity& parity) {
  if (parity.mixed == 0) return;
  throw InputError(fmt::format("parity mismatch: the expression mixes sine and cosine series along {}; {}",
                               AxisName(std::countr_zero(parity.mixed)), kHint));
}

}  // namespace

Parity ParityOf(Term term) {
  Graph& graph = *term->graph;
  if (graph.walls == 0) return {};
  if (const auto known = graph.parities.find(term); known != graph.parities.end()) return known->second;
  return graph.parities[term] = Derive(term);
}

AxisMask FlippedAxes(Term symbol) {
  AxisMask flipped = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const AxisMask bit = 1U << axis;
    if ((symbol->graph->walls & bit) == 0) continue;
    const Term reflected = Reflect(symbol, bit);
    if (reflected == symbol) continue;
    if (reflected != -symbol) {
      throw InputError(
          fmt::format("parity mismatch: between walls, a multiplier must be even or odd in k{}", AxisName(axis)));
    }
    flipped |= bit;
  }
  return flipped;
}

AxisMask SineAxes(const Grid& grid) {
  AxisMask axes = 0;
  for (int axis = 0; axis < grid.Dimensions(); ++axis) axes |= grid.BasisOf(axis) == Basis::kSine ? 1U << axis : 0;
  return axes;
}

AxisMask ExpansionOf(Term operand, bool for_derivative, AxisMask in_cosines) {
  const Parity parity = ParityOf(operand);
  CheckUnmixed({.mixed = parity.mixed & ~in_cosines});
  const AxisMask from_grid = for_derivative ? 0 : parity.loose;
  return ((parity.odd & ~from_grid) | (SineAxes(operand->graph->grid) & from_grid)) & ~in_cosines;
}

void CheckParity(Term term, AxisMask odd, const std::string& needed_by) {
  const Parity parity = ParityOf(term);
  CheckUnmixed(parity);
  const AxisMask wrong = (parity.odd ^ odd) & ~parity.loose;
  if (wrong == 0) return;
  const int axis = std::countr_zero(wrong);
  const bool needs_sine = (odd >> axis & 1) != 0;
  throw InputError(fmt::format("parity mismatch: {} needs a {} series along {}, but this is a {} series; {}", needed_by,
                               needs_sine ? "sine" : "cosine", AxisName(axis), needs_sine ? "cosine" : "sine", kHint));
}

}  // namespace nablacl::expr
