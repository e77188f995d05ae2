#include "expr/analysis/spelling_rules.hpp"

#include <algorithm>
#include <climits>
#include <map>
#include <ranges>
#include <set>
#include <utility>

#include "expr/analysis/chain_rule.hpp"
#include "expr/analysis/degree.hpp"
#include "expr/analysis/derivative.hpp"
#include "expr/graph/algebra.hpp"
#include "expr/graph/evaluate.hpp"
#include "expr/graph/nonlocal.hpp"

namespace nablacl::expr {
namespace {

using Terms = std::vector<Term>;

bool IsOperator(const Term& term) { return term.Is(Op::kFilter) || term.Is(Op::kDerivative); }
bool IsProduct(const Term& term) { return term.Is(Op::kMul) && !term[0].IsUniform(); }

/// The degree of a term that is made of fields by sums, products and operators. Nothing for any other term.
std::optional<int> PolynomialDegree(const Term& term) {
  const auto is_other = [](const Term& part) {
    return part.Uses(kUsesPosition) && !part.Is(Op::kField) && !part.Is(Op::kAdd) && !part.Is(Op::kMul) &&
           !part.Is(Op::kRe) && !part.Is(Op::kIm) && !IsOperator(part);
  };
  if (std::ranges::any_of(PostOrder({term}, &Term::IsUniform), is_other)) return std::nullopt;
  return DegreeOf(term).polynomial;
}

bool IsLinear(const Term& term) { return PolynomialDegree(term) == 1; }

Term ProductOf(Term product, const Terms& factors) {
  for (const Term& factor : factors) product = product * factor;
  return product;
}

/// A summand's factors that vary, in order, and last the uniform one.
Terms FactorsOf(const Term& summand) {
  const auto [constant, uniform, rest] = Factor(summand);
  Terms factors = ProductLeaves(rest);
  std::ranges::sort(factors, std::less<>());
  factors.push_back(constant * uniform);
  return factors;
}

/// The product of all factors but one.
Term Without(Terms factors, std::size_t index) {
  factors.erase(factors.begin() + static_cast<std::ptrdiff_t>(index));
  return ProductOf(factors.front().Constant(1), factors);
}

/// By the product rule, until each derivative acts on a linear term or on a multiplier.
Term WithDerivativesPushed(const Term& product) {
  const auto slope = [](const Term& term, int axis) {
    return SlopeOf(term, [axis](const Term& leaf) { return Derivative(leaf, axis); });
  };
  return Substitute(product, [&](const Term& term) -> std::optional<Term> {
    if (term.IsUniform() || term.Is(Op::kFilter)) return term;
    if (!term.Is(Op::kDerivative)) return std::nullopt;
    if (IsLinear(term)) return term;
    const Term operand = WithDerivativesPushed(term[0]);
    const int axis = DifferentiationOf(term).axis;
    if (axis != Differentiation::kLaplacian) return slope(operand, axis);
    Term sum = term.Constant(0);
    for (int each = 0; each < term->graph->grid.Dimensions(); ++each) sum = sum + slope(slope(operand, each), each);
    return sum;
  });
}

/// Σ velocity[i]·∂ᵢ carried, and the summands that it stands for.
struct Advection {
  Terms velocity;
  std::set<std::size_t> summands;
};

std::map<Term, Advection> FindAdvections(Graph& graph, const Terms& summands) {
  std::map<Term, Advection> found;
  for (std::size_t index = 0; index < summands.size(); ++index) {
    const Terms factors = FactorsOf(summands[index]);
    for (std::size_t i = 0; i < factors.size(); ++i) {
      if (!factors[i].Is(Op::kDerivative) || !IsLinear(factors[i])) continue;
      const int axis = DifferentiationOf(factors[i]).axis;
      if (axis == Differentiation::kLaplacian) continue;
      Advection& advection = found[factors[i][0]];
      if (!advection.summands.insert(index).second) continue;
      advection.velocity.resize(graph.grid.Dimensions(), graph.Constant(0));
      advection.velocity[axis] = advection.velocity[axis] + Without(factors, i);
    }
  }
  return found;
}

std::optional<Term> RotationalForm(const Term& carried, const Terms& velocity) {
  const auto own = std::ranges::find(velocity, carried, [](const Term& term) { return Factor(term).rest; });
  if (own == velocity.end() || velocity.size() < 2) return std::nullopt;
  const auto axis = static_cast<int>(own - velocity.begin());
  const Factors weight = Factor(*own);
  Term cross = carried.Constant(0), square = cross;
  for (int j = 0; j < std::ssize(velocity); ++j) {
    const auto [constant, uniform, v] = Factor(velocity[j]);
    if (constant != weight.constant || uniform != weight.uniform || !IsLinear(v)) return std::nullopt;
    cross = cross + v * (Derivative(carried, j) - Derivative(v, axis));
    square = square + v * v;
  }
  return weight.constant * weight.uniform * (cross + 0.5 * SeriesDerivative(square, axis));
}

std::optional<Term> ConservativeForm(const Term& carried, const Terms& velocity, const SpellingRules& rules) {
  const auto is_zero = [](const Term& term) { return term.Is(0.0); };
  const bool is_flux = std::ranges::count_if(velocity, std::not_fn(is_zero)) > 1 &&
                       std::ranges::all_of(velocity, [&](const Term& v) { return is_zero(v) || IsLinear(v); }) &&
                       rules.is_solenoidal(velocity);
  Term sum = carried.Constant(0);
  for (int axis = 0; axis < std::ssize(velocity); ++axis) {
    for (const Term& summand : is_zero(velocity[axis]) ? Terms() : Summands(velocity[axis])) {
      const auto [constant, uniform, rest] = Factor(summand);
      const Terms powers = ProductLeaves(rest);
      if (!is_flux && std::ranges::count(powers, carried) < std::ssize(powers)) return std::nullopt;
      const double share = is_flux ? 1 : 1.0 / static_cast<double>(powers.size() + 1);
      sum = sum + share * constant * uniform * SeriesDerivative(rest * carried, axis);
    }
  }
  return sum;
}

/// Takes the commonest factor out of the products first.
Terms Factored(Terms summands) {
  std::map<Term, std::map<std::size_t, Term>> linear_parts;  // by the factor, and then by the summand
  for (std::size_t index = 0; index < summands.size(); ++index) {
    Terms factors = FactorsOf(summands[index]);
    const Term weight = factors.back();
    factors.pop_back();
    for (std::size_t i = 0; i < factors.size() && factors.size() > 1; ++i) {
      if (IsLinear(factors[i]) && weight.IsKnownToHost() && !weight.Uses(kUsesClock))
        linear_parts[Without(factors, i)][index] = weight * factors[i];
    }
  }
  auto commonest = linear_parts | std::ranges::to<std::vector<std::pair<Term, std::map<std::size_t, Term>>>>();
  std::ranges::stable_sort(commonest, std::greater(), [](const auto& entry) { return entry.second.size(); });
  std::set<std::size_t> taken;
  for (auto& [factor, parts] : commonest) {
    std::erase_if(parts, [&](const auto& part) { return taken.contains(part.first); });
    if (parts.size() < 2) continue;
    Term sum = factor.Constant(0);
    for (const auto& [index, part] : parts) {
      taken.insert(index);
      summands[index] = factor.Constant(0);
      sum = sum + part;
    }
    summands.push_back(factor * sum);
  }
  return summands;
}

class Respeller {
 public:
  Respeller(const Terms& rates, const SpellingRules& rules) : graph_(*rates.front()->graph), rules_(rules) {
    for (const Term& term : PostOrder(rates, [](const Term& part) { return part.IsUniform() || IsProduct(part); })) {
      if (IsOperator(term)) operands_.insert(Factor(term->arguments.back()).rest);
    }
  }

  Term operator()(const Term& term) {
    const auto [constant, uniform, rest] = Factor(term);
    if (!known_.contains(rest)) known_[rest] = Compute(rest);
    return constant * uniform * known_.at(rest);
  }

 private:
  Term Compute(const Term& term) {
    if (IsOperator(term)) {
      Terms arguments = term->arguments;
      arguments.back() = (*this)(arguments.back());
      return Rebuild(term, arguments);
    }
    // project(v) has v both by itself and under derivatives. It must stay one term, to be transformed once.
    const auto stays_whole = [&](const Term& part) { return part != term && operands_.contains(part); };
    Terms exact, others;
    Term sum = graph_.Constant(0);
    bool has_changed = false;
    for (const Term& summand : Summands(term, stays_whole)) {
      const Term rest = Factor(summand).rest;
      if (IsOperator(rest) || stays_whole(rest)) {
        has_changed = (*this)(summand) != summand || has_changed;
        sum = sum + (*this)(summand);
      } else if (IsProduct(rest)) {
        (PolynomialDegree(rest).value_or(INT_MAX) <= rules_.exact_degree ? exact : others).push_back(summand);
      } else {
        sum = sum + summand;
      }
    }
    const Term typed = SumOf(graph_, exact) + SumOf(graph_, others);
    if (rules_.pushes_derivatives) std::ranges::transform(exact, exact.begin(), WithDerivativesPushed);
    const Term advections = TakeAdvections(exact);
    if (rules_.factors) exact.append_range(std::exchange(others, {}));
    const Term products =
        advections + (SumOf(graph_, rules_.factors ? Factored(exact) : exact) + SumOf(graph_, others));
    return has_changed || products != typed ? sum + products : term;
  }

  /// Returns those that a rule rewrites, and leaves 0 in their place.
  Term TakeAdvections(Terms& summands) const {
    Term sum = graph_.Constant(0);
    for (const auto& [carried, advection] : FindAdvections(graph_, summands)) {
      if (std::ranges::any_of(advection.summands, [&](std::size_t index) { return summands[index].Is(0.0); })) continue;
      std::optional<Term> form = rules_.rotates ? RotationalForm(carried, advection.velocity) : std::nullopt;
      if (!form && rules_.conserves) form = ConservativeForm(carried, advection.velocity, rules_);
      if (!form) continue;
      sum = sum + *form;
      for (const std::size_t index : advection.summands) summands[index] = graph_.Constant(0);
    }
    return sum;
  }

  Graph& graph_;
  const SpellingRules& rules_;
  std::set<Term> operands_;  // of the operators outside products
  TermMap<Term> known_;
};

}  // namespace

Terms Respell(const Terms& rates, const SpellingRules& rules) {
  Respeller respell(rates, rules);
  return rates | std::views::transform(std::ref(respell)) | std::ranges::to<Terms>();
}

}  // namespace nablacl::expr
