#include "solve/steppers/splitting.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "expr/graph/algebra.hpp"
#include "expr/graph/nonlocal.hpp"

namespace nablacl::solve {

using namespace expr;

namespace {

bool IsUniformField(const Term& term) { return term.Is(Op::kField) && term->graph->components[term->tag].is_uniform; }

/// A term as (symbol + potential)·ψ, where the symbol acts on modes and the potential on points.
struct Factored {
  Term symbol;
  Term potential;
  bool couples = false;  ///< whether it also has constant linear terms in other fields, or in conj(ψ)
};

class Factoring {
 public:
  Factoring(const System& system, Term field) : system_(system), field_(std::move(field)) {}

  std::optional<Factored> operator()(Term term) {
    if (const auto known = known_.find(term); known != known_.end()) return known->second;
    return known_[term] = Compute(term);
  }

 private:
  bool IsCoupled(const Term& term) const {
    const Term field = term.Is(Op::kRe) || term.Is(Op::kIm) ? term[0] : term;
    return system_.has_exact_coupling && field.Is(Op::kField) &&
           system_.fields.of_component[field->tag] < system_.fields.evolving;
  }

  static std::optional<Factored> Times(const Term& factor, const Factored& inner) {
    if (inner.couples && (!factor.IsKnownToHost() || factor.Uses(kUsesClock))) return std::nullopt;
    const auto varies = [](const Term& part) { return part.Is(Op::kField) && !IsUniformField(part); };
    const bool has_derivative = inner.symbol.Uses(kUsesK);
    if (factor.IsKnownToHost() || (factor.IsUniform() && has_derivative && !Contains({factor}, varies)))
      return Factored{factor * inner.symbol, factor * inner.potential, inner.couples};
    if (has_derivative) return std::nullopt;
    return Factored{factor.Constant(0), factor * (inner.symbol + inner.potential)};
  }

  std::optional<Factored> Compute(Term term) {
    const Term zero = term.Constant(0);
    if (term == field_ || term == zero) return Factored{term.Constant(term == zero ? 0 : 1), zero};
    if (IsCoupled(term)) return Factored{zero, zero, true};
    if (const std::optional<Multiplication> by = AsMultiplication(term)) {
      const auto inner = (*this)(by->operand);
      if (!inner || inner->potential != zero || (inner->couples && by->symbol.Uses(kUsesClock | kUsesReduction)))
        return std::nullopt;
      return Factored{by->symbol * inner->symbol, zero, inner->couples};
    }
    if (term.Is(Op::kAdd)) {
      const auto a = (*this)(term[0]), b = (*this)(term[1]);
      if (!a || !b) return std::nullopt;
      return Factored{a->symbol + b->symbol, a->potential + b->potential, a->couples || b->couples};
    }
    for (int side = 1; side >= 0 && term.Is(Op::kMul); --side) {
      const auto inner = (*this)(term[side]);
      if (const auto product = inner ? Times(term[1 - side], *inner) : std::nullopt) return product;
    }
    return std::nullopt;
  }

  const System& system_;
  Term field_;
  TermMap<std::optional<Factored>> known_;
};

/// The equations as dψ/dt = symbol ψ + potential·ψ. A uniform field has only its whole rate, as `source`.
struct SplitEquations {
  std::vector<Term> fields, symbols, potentials, sources;
  bool couples = false;  ///< if so, the symbols lack the system's linear part
};

SplitEquations Split(const System& system) {
  const Term zero = system.graph->Constant(0);
  SplitEquations split;
  for (std::size_t i = 0; i < system.evolving; ++i) {
    const System::Component& component = system.components[i];
    const bool is_uniform = IsUniformField(component.field);
    const std::optional<Factored> factored = Factoring(system, component.field)(is_uniform ? zero : component.rate);
    if (!factored) {
      throw ProblemError({Part::kEquation, system.NameOf(component)},
                         fmt::format("the stepper strang needs the equation of '{0}' in the form L {0} + V*{0}, with L "
                                     "made of derivatives and V any expression; etdrk4 takes any form",
                                     system.graph->components[component.field->tag].name));
    }
    split.fields.push_back(component.field);
    split.symbols.push_back(factored->symbol);
    split.potentials.push_back(factored->potential);
    split.sources.push_back(is_uniform ? component.rate : zero);
    split.couples = split.couples || factored->couples;
  }
  for (Term& symbol : split.symbols) symbol = split.couples ? SeparateSteady(symbol).second : symbol;
  return split;
}

/// A kick that only turns phases leaves a potential in |ψ|² as it is. Any other needs the potential at its midpoint.
bool KicksKeepPotentials(const SplitEquations& split) {
  return std::ranges::none_of(split.fields, IsUniformField) &&
         std::ranges::all_of(split.potentials, [&](Term potential) {
           const Term rest = Substitute(potential, [&](Term part) {
             const bool is_density = std::ranges::any_of(split.fields, [&](Term field) { return part == Norm(field); });
             return is_density ? std::optional(part->graph->Coordinate(0)) : std::nullopt;
           });
           return Re(potential).Is(0.0) && !Contains({rest}, Op::kField);
         });
}

// Strang (1968). For dψ/dt = Lψ + Vψ, half a step of L on the modes, a whole one of V at the points, and the other
// half:
//     ψ ← exp(L dt/2) exp(V dt) exp(L dt/2) ψ
std::vector<Term> StrangStep(const SplitEquations& split, const Term& step) {
  const std::vector<Term>& fields = split.fields;
  const auto with = [&](Term term, const std::vector<Term>& values) {
    return Substitute(term, [&](Term part) {
      const auto found = std::ranges::find(fields, part);
      return found == fields.end() ? std::nullopt : std::optional(values[found - fields.begin()]);
    });
  };
  const auto drift = [&](const std::vector<Term>& before) {
    std::vector<Term> values = before;
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (IsUniformField(fields[i])) continue;
      values[i] = Filter(Apply("exp", {0.5 * step * with(split.symbols[i], before)}), values[i],
                         step->graph->components[fields[i]->tag].odd);
    }
    return values;
  };
  const std::vector<Term> start = drift(fields);
  const auto kick = [&](double fraction, const std::vector<Term>& at) {
    std::vector<Term> values = start;
    for (std::size_t i = 0; i < values.size(); ++i) {
      values[i] = values[i] * Apply("exp", {fraction * step * with(split.potentials[i], at)}) +
                  fraction * step * with(split.sources[i], at);
    }
    return values;
  };
  return drift(kick(1, KicksKeepPotentials(split) ? start : kick(0.5, start)));
}

}  // namespace

void WriteStrang(const System& system, const LinearOperator& z, Scheme& scheme) {
  scheme.stage_times = {0.5};
  scheme.is_splitting = true;
  const SplitEquations split = Split(system);
  StateVector input, result;
  for (const Form& form :
       system.StoredModes(system.MakeStageLowering(), StrangStep(split, scheme.step), Part::kEquation)) {
    input.fields.push_back(
        spectral::Modes(*system.graph, {spectral::FieldRef::kInput, static_cast<int>(input.fields.size())}));
    result.fields.push_back(spectral::ToTerm(*system.graph, form));
  }
  if (split.couples) {
    const LinearOperator half = z.Exponential(0.5);
    const StateVector drifted = half * input;
    for (Term& field : result.fields) {
      field = Substitute(field, [&](const Term& part) {
        const auto index = std::ranges::find(input.fields, part) - input.fields.begin();
        return index < std::ssize(input.fields) ? std::optional(drifted.fields[index]) : std::nullopt;
      });
    }
    result = half * result;
  }
  auto& assignments = scheme.task.variants.emplace_back();
  for (const Term& field : result.fields) assignments.push_back({{0, static_cast<int>(assignments.size())}, field});
}

}  // namespace nablacl::solve
