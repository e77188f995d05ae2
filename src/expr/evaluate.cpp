#include "expr/evaluate.hpp"

#include <array>

#include "expr/functions.hpp"

namespace nablacl::expr {

Evaluator::Evaluator(const std::vector<Term>& terms) : results_(terms.size()) {
  TermMap<std::size_t> position;
  for (const Term term : PostOrder(terms, std::not_fn(IsArithmetic))) {
    position[term] = instructions_.size();
    Instruction& instruction = instructions_.emplace_back(Instruction{term, {}});
    if (!IsArithmetic(term)) continue;
    for (const Term argument : term->arguments) instruction.arguments.push_back(position.at(argument));
  }
  for (const Term term : terms) roots_.push_back(position.at(term));
  values_.resize(instructions_.size());
}

const std::vector<double>& Evaluator::operator()(const LeafValue& leaf) {
  for (std::size_t i = 0; i < instructions_.size(); ++i) {
    const auto& [term, arguments] = instructions_[i];
    std::array<double, 3> a{};
    for (std::size_t j = 0; j < arguments.size(); ++j) a[j] = values_[arguments[j]];
    switch (term->op) {
      case Op::kConstant: values_[i] = term->value.real(); break;
      case Op::kParameter: values_[i] = term->graph->parameters[term->tag].value; break;
      case Op::kAdd: values_[i] = a[0] + a[1]; break;
      case Op::kMul: values_[i] = a[0] * a[1]; break;
      case Op::kCall: values_[i] = Functions()[term->tag].host(a.data()); break;
      default: values_[i] = leaf(term);
    }
  }
  for (std::size_t i = 0; i < roots_.size(); ++i) results_[i] = values_[roots_[i]];
  return results_;
}

}  // namespace nablacl::expr
