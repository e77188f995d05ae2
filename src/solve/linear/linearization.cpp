#include "solve/linear/linearization.hpp"

#include <algorithm>
#include <ranges>

#include "expr/analysis/chain_rule.hpp"
#include "expr/graph/algebra.hpp"
#include "expr/graph/evaluate.hpp"
#include "expr/graph/nonlocal.hpp"
#include "solve/model/vanishing.hpp"
#include "spectral/lower/balancer.hpp"

namespace nablacl::solve {

using namespace expr;
using spectral::FieldRef;

namespace {

bool IsInput(Term term) { return term.Is(Op::kModes) && spectral::FieldRefOf(term).buffer == FieldRef::kInput; }

class Linearizer {
 public:
  /// The couplings of a source of modes, as if it were the whole rate of field 0.
  const std::vector<Coupling>& operator()(Term source) {
    if (const auto known = known_.find(source); known != known_.end()) return known->second;
    return known_[source] = Compute(source);
  }

 private:
  std::vector<Coupling> Compute(Term source) {
    // Deep nesting multiplies the ways. Those through the first few products are the ones that limit a step.
    constexpr std::size_t kMostCouplings = 1000;
    const Term one = source.Constant(1);
    if (const std::optional<WallTerm> term = AsWallTerm(source)) {
      // A derivative across Chebyshev walls counts as if that axis had a wavenumber.
      const Term slope = kI * source->graph->Wavenumber(source->graph->grid.Dimensions() - 1);
      return {{0, term->field, one, one, Power(slope, one.Constant(term->order))}};
    }
    if (!source.Is(Op::kForward)) return {};
    std::vector<Coupling> couplings;
    const Term points = spectral::Unbalanced(source[0]);
    for (const Term& inverse : PostOrder({points}, [](Term term) { return term.IsUniform() || !IsArithmetic(term); })) {
      if (!inverse.Is(Op::kInverse) || !ChangesWithState(inverse)) continue;
      const Term slope = SlopeOf(points, [&](Term leaf) { return leaf.Constant(leaf == inverse ? 1 : 0); });
      for (const auto& [deeper, symbol] : spectral::ToForm(inverse[0])) {
        for (const Coupling& way : (*this)(deeper)) {
          if (slope.Is(0.0) || (!AsWallTerm(deeper) && couplings.size() >= kMostCouplings)) break;
          couplings.push_back({0, way.source, one, slope * way.coefficient, symbol * way.inner});
        }
      }
    }
    return couplings;
  }

  TermMap<std::vector<Coupling>> known_;
};

/// A polynomial's terms that hold nothing for which `is_left_out` is true.
Term PartWithout(Term root, const std::function<bool(Term)>& is_left_out) {
  const auto is_leaf = [](Term term) { return !term.Is(Op::kAdd) && !term.Is(Op::kMul); };
  TermMap<Term> parts;
  for (const Term& term : PostOrder({root}, is_leaf)) {
    if (is_leaf(term)) {
      parts[term] = is_left_out(term) ? term.Constant(0) : term;
    } else {
      parts[term] = term.Is(Op::kAdd) ? parts.at(term[0]) + parts.at(term[1]) : parts.at(term[0]) * parts.at(term[1]);
    }
  }
  return parts.at(root);
}

}  // namespace

bool HoldsEvolvingField(Term term) { return term.Uses(kUsesState) && Contains({term}, IsInput); }

bool HoldsWhiteNoise(Term term) {
  return term.Uses(kUsesState) &&
         Contains({term}, [](Term part) { return part.Is(Op::kNoise) && spectral::IsRedrawn(part); });
}

std::vector<Coupling> Linearize(const System& system) {
  Linearizer linearize;
  std::vector<Coupling> couplings;
  for (int target = 0; target < system.fields.evolving; ++target) {
    for (const auto& [source, symbol] : system.rates[target].remainder) {
      const Term outer = spectral::Unbalanced(symbol);
      for (const Coupling& way : linearize(source))
        couplings.push_back({target, way.source, outer, way.coefficient, way.inner});
    }
  }
  const Term one = system.graph->Constant(1);
  for (const CoupledBlock& block : system.blocks) {
    for (const auto& [target, row] : std::views::zip(block.fields, block.coupling)) {
      for (const auto& [source, symbol] : std::views::zip(block.fields, row)) {
        if (!symbol.Is(0.0)) couplings.push_back({target, source, spectral::Unbalanced(symbol), one, one, true});
      }
    }
  }
  return couplings;
}

std::vector<Coupling> LinearPartOf(const System& system) {
  const Term one = system.graph->Constant(1);
  std::vector<Coupling> terms;
  for (int field = 0; field < system.fields.evolving; ++field)
    terms.push_back({field, field, spectral::Unbalanced(system.rates[field].linear), one, one});
  return terms;
}

std::vector<Coupling> ExplicitLinearTerms(const std::vector<Coupling>& couplings) {
  const auto has_reduction = [](Term term) { return term.Uses(kUsesReduction); };
  std::vector<Coupling> linear;
  for (Coupling coupling : couplings) {
    coupling.outer = PartWithout(coupling.outer, has_reduction);
    coupling.inner = PartWithout(coupling.inner, has_reduction);
    coupling.coefficient = PartWithout(coupling.coefficient, ChangesWithState);
    if (!(coupling.outer * coupling.inner).Is(0.0) && !coupling.coefficient.Is(0.0)) linear.push_back(coupling);
  }
  return linear;
}

AboutMean LinearizeAboutMean(const System& system, const std::vector<Coupling>& couplings) {
  AboutMean about;
  const auto at_mean = [&](Term term) -> std::optional<Term> {
    if (!term.Is(Op::kInverse) || !ChangesWithState(term)) return term.IsUniform() ? std::optional(term) : std::nullopt;
    if (HoldsWhiteNoise(term) || Contains({term}, Op::kForward) || VanishesForTheMean(term[0], system.setup.state))
      return term.Constant(0);
    const Term mean = Reduce(ReduceKind::kMean, term);
    const auto index = std::ranges::find(about.means, mean) - about.means.begin();
    if (index < std::ssize(about.means)) return about.parameters[index];
    about.means.push_back(mean);
    return about.parameters.emplace_back(system.graph->MemberParameter("mean " + std::to_string(index)));
  };
  bool has_local_term = false, has_linear_coupling = false;
  for (Coupling coupling : couplings) {
    const bool is_own = system.OwnerOf(coupling.target) == system.OwnerOf(coupling.source);
    const bool is_local = !(coupling.outer * coupling.inner).Uses(kUsesK);
    const bool is_linear = !ChangesWithState(coupling.coefficient);
    if (is_own && !is_local && !is_linear) continue;  // advection
    try {
      coupling.coefficient = Substitute(coupling.coefficient, at_mean);
    } catch (const InputError&) {  // it divides by something that has no mean
      continue;
    }
    if (coupling.coefficient.Is(0.0)) continue;
    has_local_term = has_local_term || (is_local && !is_linear);
    has_linear_coupling = has_linear_coupling || (is_linear && !is_own);
    about.terms.push_back(coupling);
  }
  about.terms = ExplicitLinearTerms(about.terms);
  return !about.means.empty() && (has_local_term || has_linear_coupling) ? about : AboutMean();
}

}  // namespace nablacl::solve
