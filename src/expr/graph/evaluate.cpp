#include "expr/graph/evaluate.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <utility>
#include "expr/graph/noise_spectrum.hpp"

namespace nablacl::expr {

Evaluator::Evaluator(const std::vector<Term>& terms, const Values& values)
    : parameters_(&values), results_(terms.size()) {
  TermMap<std::size_t> position;
  for (const Term& term : PostOrder(terms, std::not_fn(IsArithmetic))) {
    position[term] = instructions_.size();
    Instruction& instruction = instructions_.emplace_back(Instruction{term, {}});
    if (!IsArithmetic(term)) continue;
    for (const Term& argument : term->arguments) instruction.arguments.push_back(position.at(argument));
  }
  for (const Term& term : terms) roots_.push_back(position.at(term));
  values_.resize(instructions_.size());
}

const std::vector<double>& Evaluator::operator()(const LeafValue& leaf) {
  for (std::size_t i = 0; i < instructions_.size(); ++i) {
    const auto& [term, arguments] = instructions_[i];
    std::array<WideReal, 3> a{};
    for (std::size_t j = 0; j < arguments.size(); ++j) a[j] = values_[arguments[j]];
    switch (term->op) {
      case Op::kConstant: values_[i] = term->value.real(); break;
      case Op::kParameter: values_[i] = parameters_->Get(term->tag); break;
      case Op::kAdd: values_[i] = a[0] + a[1]; break;
      case Op::kMul: values_[i] = a[0] * a[1]; break;
      case Op::kCall: values_[i] = Functions()[term->tag].host(a.data()); break;
      case Op::kLatticeFactor: values_[i] = LatticeFactorValue(term, *parameters_); break;
      default: values_[i] = leaf(term);
    }
    if (const auto rounded = static_cast<double>(values_[i]); std::isnormal(rounded)) values_[i] = rounded;
  }
  for (std::size_t i = 0; i < roots_.size(); ++i) results_[i] = static_cast<double>(values_[roots_[i]]);
  return results_;
}

ParameterWatch::ParameterWatch(const std::vector<Term>& terms, const Values& values,
                               const std::function<bool(Term)>& counts)
    : values_(&values) {
  for (const Term& term : PostOrder(terms)) {
    if (term.Is(Op::kParameter) && (!counts || counts(term)))
      revisions_.emplace_back(term->tag, values.Revision(term->tag));
  }
}

bool ParameterWatch::HasChanged() {
  bool has_changed = false;
  for (auto& [parameter, seen] : revisions_) {
    const std::uint64_t now = values_->Revision(parameter);
    has_changed = std::exchange(seen, now) != now || has_changed;
  }
  return has_changed;
}

bool IsFormula(Term term) {
  if (term.Uses(kUsesState | kUsesReduction | kUsesK)) return false;
  return std::ranges::all_of(PostOrder({term}, &Term::IsUniform), [](Term part) {
    return part.IsUniform() || IsArithmetic(part) || part.Is(Op::kCoordinate);
  });
}

std::vector<Term> UniformParts(const std::vector<Term>& terms) {
  std::vector<Term> parts = PostOrder(terms, &Term::IsUniform);
  std::erase_if(parts, [](Term part) { return !part.IsUniform() || part.Is(Op::kConstant); });
  return parts;
}

}  // namespace nablacl::expr
