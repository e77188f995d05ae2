#include "solve/model/pointwise_divergence.hpp"

#include <algorithm>
#include <array>

#include "expr/analysis/chain_rule.hpp"
#include "expr/graph/algebra.hpp"
#include "expr/graph/evaluate.hpp"
#include "expr/graph/nonlocal.hpp"
#include "solve/model/vanishing.hpp"

namespace nablacl::solve {

using namespace expr;

namespace {

/// Writes terms out in the fields' partial derivatives, each of which is an unknown of its own.
class Expansion {
 public:
  Expansion(const System& system, const std::vector<StoredVector>& solenoidal)
      : system_(system), solenoidal_(solenoidal), axes_(system.graph->grid.Dimensions()) {}

  Term operator()(Term root) {
    return Substitute(root, [&](Term term) -> std::optional<Term> {
      if (term.IsUniform() || term.Is(Op::kCoordinate)) return term;
      // The derivative of a jump is no more known than that of a field.
      if (IsArithmetic(term) && !Jumps(term)) return std::nullopt;
      if (const auto known = expanded_.find(term); known != expanded_.end()) return known->second;
      return expanded_[term] = Expand(term);
    });
  }

  /// Of an expanded term.
  Term Derivative(Term root, int axis) {
    return SlopeOf(root, [&](Term leaf) {
      if (!leaf.Is(Op::kArray)) return leaf.Constant(leaf.Is(Op::kCoordinate) && leaf->tag == axis ? 1 : 0);
      Partial partial = partials_[leaf->tag];
      ++partial.orders.at(axis);
      return Unknown(partial);
    });
  }

 private:
  /// A field, or something that calculus cannot look into, differentiated so many times along each axis.
  struct Partial {
    Term of;
    std::array<int, 3> orders{};

    bool operator==(const Partial&) const = default;
  };

  Term Expand(Term term) {
    if (!term.Is(Op::kDerivative)) return Unknown({term});
    const int axis = DifferentiationOf(term).axis;
    const Term operand = (*this)(term[0]);
    if (axis != Differentiation::kLaplacian) return Derivative(operand, axis);
    Term sum = term.Constant(0);
    for (int along = 0; along < axes_; ++along) sum = sum + Derivative(Derivative(operand, along), along);
    return sum;
  }

  /// In a solenoidal field, ∂x of the x component is given by the other components.
  Term Unknown(Partial partial) {
    for (const StoredVector& vector : solenoidal_) {
      if (partial.orders[0] == 0 || partial.of != system_.components[vector.first_component].field) continue;
      Term sum = partial.of.Constant(0);
      for (int axis = 1; axis < axes_; ++axis) {
        Partial other{system_.components[vector.first_component + axis].field, partial.orders};
        --other.orders[0];
        ++other.orders.at(axis);
        sum = sum - Unknown(other);
      }
      return sum;
    }
    const auto index = std::ranges::find(partials_, partial) - partials_.begin();
    if (index == std::ssize(partials_)) partials_.push_back(partial);
    return system_.graph->Array(static_cast<int>(index));
  }

  const System& system_;
  const std::vector<StoredVector>& solenoidal_;
  int axes_;
  std::vector<Partial> partials_;
  TermMap<Term> expanded_;
};

int NestedDerivatives(Term root) {
  TermMap<int> depths;
  for (const Term& term : PostOrder({root})) {
    int depth = 0;
    for (const Term& argument : term->arguments) depth = std::max(depth, depths.at(argument));
    depths[term] = depth + (term.Is(Op::kDerivative) ? 1 : 0);
  }
  return depths.at(root);
}

}  // namespace

bool DivergenceCancelsPointwise(const System& system, const StoredVector& vector,
                                const std::vector<StoredVector>& solenoidal) {
  // Each nested derivative can double the terms, and no equation of this kind has many.
  constexpr int kMostNested = 4;
  Expansion expand(system, solenoidal);
  Term divergence = system.graph->Constant(0);
  for (int axis = 0; axis < std::ssize(vector.stored); ++axis) {
    const Term rate = system.components[vector.first_component + axis].rate;
    if (rate->is_complex || NestedDerivatives(rate) > kMostNested) return false;
    divergence = divergence + expand.Derivative(expand(rate), axis);
  }
  return Vanishes(divergence, system.setup.state);
}

}  // namespace nablacl::solve
