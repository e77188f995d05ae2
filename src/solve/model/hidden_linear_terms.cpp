#include "solve/model/hidden_linear_terms.hpp"

#include <algorithm>

#include "expr/analysis/degree.hpp"
#include "expr/graph/algebra.hpp"
#include "expr/graph/nonlocal.hpp"

namespace nablacl::solve {

using namespace expr;

namespace {

bool IsSteadyNumber(const Term& term) { return term.IsKnownToHost() && !term.Uses(kUsesClock); }

bool IsLinearInFields(const Term& term) {
  const Degree degree = DegreeOf(term);
  return degree.polynomial == 1 && !degree.has_other_terms && Contains({term}, Op::kField);
}

/// Whether `summand` may be what an offset is there to cancel, as in T - 300. The two parts of a product with that
/// would each be far larger than their sum.
bool MayCancel(const System& system, const Term& summand, const Term& offset) {
  const auto [constant, uniform, rest] = Factor(summand);
  if (rest.Is(Op::kDerivative)) return false;
  const auto component = std::ranges::find(system.components, rest, &System::Component::field);
  if (component == system.components.end()) return true;
  return IsNegative(constant) != IsNegative(Factor(offset).constant) ||
         std::ranges::any_of(Summands(component->initial),
                             [](const Term& part) { return part.IsUniform() && !part.Is(0.0); });
}

/// The constant in a factor that is a background with a linear term on top; else 0.
Term BackgroundOf(const System& system, const Term& factor) {
  std::vector<Term> varying = Summands(factor), constants;
  std::ranges::copy_if(varying, std::back_inserter(constants), IsSteadyNumber);
  std::erase_if(varying, IsSteadyNumber);
  const Term offset = SumOf(*system.graph, constants);
  const bool may_cancel =
      std::ranges::any_of(varying, [&](const Term& each) { return MayCancel(system, each, offset); });
  return may_cancel ? factor.Constant(0) : offset;
}

Term WithBackgroundsApart(const System& system, const Term& rate) {
  // Only through sums and linear operators: a product further in is no term of the rate.
  return Substitute(rate, [&](const Term& term) -> std::optional<Term> {
    if (term.IsUniform()) return term;
    if (term.Is(Op::kAdd) || AsMultiplication(term) || (term.Is(Op::kMul) && term[0].IsUniform())) return std::nullopt;
    if (!term.Is(Op::kMul) || !std::ranges::all_of(term->arguments, IsLinearInFields)) return term;
    const Term p = BackgroundOf(system, term[0]), q = BackgroundOf(system, term[1]);
    const auto less = [&](const Term& factor, const Term& offset) {
      return offset.Is(0.0) ? factor : SumOf(*system.graph, Summands(factor - offset));
    };
    const Term a = less(term[0], p), b = less(term[1], q);
    return a * b + p * b + q * a + p * q;
  });
}

/// Where a uniform rate is linear in a uniform field, it takes the stored field in place of that one's mean.
Term WithStoredUniformFields(const Term& rate) {
  const auto is_uniform_field = [](const Term& term) {
    if (!term.Is(Op::kReduce)) return false;
    const Term field = term[0].Is(Op::kRe) || term[0].Is(Op::kIm) ? term[0][0] : term[0];
    return field.Is(Op::kField) && term->graph->components[field->tag].is_uniform;
  };
  std::vector<Term> summands = Summands(rate);
  for (Term& summand : summands) {
    std::vector<Term> leaves = ProductLeaves(summand);
    std::erase_if(leaves, IsSteadyNumber);
    if (leaves.size() == 1 && is_uniform_field(leaves[0])) summand = Substitute(summand, leaves[0], leaves[0][0]);
  }
  return std::ranges::all_of(summands, &Term::IsUniform) ? rate : SumOf(*rate->graph, summands);
}

}  // namespace

void ExposeLinearTerms(System& system) {
  for (std::size_t i = 0; i < system.evolving; ++i) {
    Term& rate = system.components[i].rate;
    const bool is_uniform = system.graph->components[system.components[i].field->tag].is_uniform;
    const Term exposed = is_uniform ? WithStoredUniformFields(rate) : WithBackgroundsApart(system, rate);
    system.has_moved_terms = std::exchange(rate, exposed) != exposed || system.has_moved_terms;
  }
}

}  // namespace nablacl::solve
