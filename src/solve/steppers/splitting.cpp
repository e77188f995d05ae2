#include <fmt/format.h>

#include <algorithm>

#include "expr/graph/algebra.hpp"
#include "expr/graph/nonlocal.hpp"
#include "solve/steppers/scheme.hpp"

namespace nablacl::solve {

using namespace expr;

namespace {

/// A term as (symbol + potential)·ψ, where the symbol acts on modes and the potential on points.
struct Factored {
  Term symbol;
  Term potential;
};

class Factoring {
 public:
  explicit Factoring(Term field) : field_(field) {}

  std::optional<Factored> operator()(Term term) {
    if (const auto known = known_.find(term); known != known_.end()) return known->second;
    return known_[term] = Compute(term);
  }

 private:
  std::optional<Factored> Compute(Term term) {
    const Term zero = term.Constant(0);
    if (term == field_ || term == zero) return Factored{term.Constant(term == zero ? 0 : 1), zero};
    if (const std::optional<Multiplication> by = AsMultiplication(term)) {
      const auto inner = (*this)(by->operand);
      if (!inner || inner->potential != zero) return std::nullopt;
      return Factored{by->symbol * inner->symbol, zero};
    }
    if (term.Is(Op::kAdd)) {
      const auto a = (*this)(term[0]), b = (*this)(term[1]);
      if (!a || !b) return std::nullopt;
      return Factored{a->symbol + b->symbol, a->potential + b->potential};
    }
    for (int side = 1; side >= 0 && term.Is(Op::kMul); --side) {
      const auto inner = (*this)(term[side]);
      const Term factor = term[1 - side];
      if (!inner) continue;
      if (factor.IsUniform() && !factor.Uses(kUsesReduction))
        return Factored{factor * inner->symbol, factor * inner->potential};
      if (!inner->symbol.Uses(kUsesK)) return Factored{zero, factor * (inner->symbol + inner->potential)};
    }
    return std::nullopt;
  }

  Term field_;
  TermMap<std::optional<Factored>> known_;
};

}  // namespace

// Strang (1968). For dψ/dt = Lψ + Vψ, half a step of L on the modes, a whole one of V at the points, and the other
// half:
//     ψ ← exp(L dt/2) exp(V dt) exp(L dt/2) ψ
std::vector<Term> StrangStep(const System& system, Term step) {
  std::vector<Term> fields, potentials, half_steps;
  for (std::size_t i = 0; i < system.evolving; ++i) {
    const Term field = system.components[i].field;
    const std::optional<Factored> factored = Factoring(field)(system.components[i].rate);
    if (!factored) {
      throw ProblemError({Part::kEquation, system.NameOf(system.components[i])},
                         fmt::format("the stepper strang needs the equation of '{0}' in the form L {0} + V*{0}, with L "
                                     "made of derivatives and V any expression; etdrk4 takes any form",
                                     system.graph->components[field->tag].name));
    }
    fields.push_back(field);
    potentials.push_back(factored->potential);
    half_steps.push_back(Apply("exp", {0.5 * step * factored->symbol}));
  }
  const auto with = [&](Term term, const std::vector<Term>& values) {
    return Substitute(term, [&](Term part) {
      const auto found = std::ranges::find(fields, part);
      return found == fields.end() ? std::nullopt : std::optional(values[found - fields.begin()]);
    });
  };
  const auto drift = [&](std::vector<Term> values) {
    for (std::size_t i = 0; i < values.size(); ++i) {
      values[i] = Filter(half_steps[i], values[i], system.graph->components[fields[i]->tag].odd);
    }
    return values;
  };
  const std::vector<Term> start = drift(fields);
  const auto kick = [&](double fraction, const std::vector<Term>& at) {
    std::vector<Term> values = start;
    for (std::size_t i = 0; i < values.size(); ++i)
      values[i] = values[i] * Apply("exp", {fraction * step * with(potentials[i], at)});
    return values;
  };
  // A kick that only turns phases leaves a potential in |ψ|² as it is. Any other needs the potential at its midpoint.
  const bool is_invariant = std::ranges::all_of(potentials, [&](Term potential) {
    const Term rest = Substitute(potential, [&](Term part) {
      const bool is_density = std::ranges::any_of(fields, [&](Term field) { return part == Norm(field); });
      return is_density ? std::optional(system.graph->Coordinate(0)) : std::nullopt;
    });
    return Re(potential).Is(0.0) && !Contains({rest}, Op::kField);
  });
  return drift(kick(1, is_invariant ? start : kick(0.5, start)));
}

}  // namespace nablacl::solve
