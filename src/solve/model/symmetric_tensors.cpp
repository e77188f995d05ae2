#include "solve/model/symmetric_tensors.hpp"

#include <algorithm>
#include <ranges>

#include "expr/graph/algebra.hpp"
#include "expr/graph/nonlocal.hpp"
#include "expr/language/operands.hpp"
#include "nablacl/expr/tensor.hpp"
#include "solve/model/vanishing.hpp"

namespace nablacl::solve {

using namespace expr;

namespace {

bool IsSquare(const Expr& value) { return value.IsTensor() && value.Shape()[0] == value.Shape()[1]; }

/// Each component below the diagonal of a square tensor, with its mirror image.
std::vector<std::pair<Term, Term>> MirroredPairs(const Expr& tensor) {
  const TermMatrix entries = SquareMatrixOf(tensor, "this");
  std::vector<std::pair<Term, Term>> pairs;
  for (std::size_t row = 0; row < entries.size(); ++row) {
    for (std::size_t column = 0; column < row; ++column) pairs.emplace_back(entries[row][column], entries[column][row]);
  }
  return pairs;
}

bool HasOneBasis(const std::pair<Term, Term>& pair) {
  const std::vector<ComponentInfo>& components = pair.first->graph->components;
  return components[pair.first->tag].odd == components[pair.second->tag].odd;
}

}  // namespace

Term WithTwins(const Term& term, const TermMap<Term>& twins) {
  return Substitute(
      term, [&](const Term& part) { return twins.contains(part) ? std::optional(twins.at(part)) : std::nullopt; });
}

bool IsSymmetric(const Expr& value, const TermMap<Term>& twins, const spectral::Band& band) {
  return IsSquare(value) && std::ranges::all_of(MirroredPairs(value), [&](const auto& pair) {
           return Vanishes(WithTwins(pair.first - pair.second, twins), band);
         });
}

// All are taken to be symmetric at first, since each may be so only because the others are.
TermMap<Term> FindTwins(const std::vector<Problem::FieldInfo>& fields, const spectral::Band& band) {
  std::vector candidates = fields;
  std::erase_if(candidates, [](const auto& field) {
    return !IsSquare(field.stored) || !std::ranges::all_of(MirroredPairs(field.stored), HasOneBasis);
  });
  for (;;) {
    TermMap<Term> twins;
    for (const auto& field : candidates) twins.insert_range(MirroredPairs(field.stored));
    const auto fails = [&](const auto& field) {
      return !IsSymmetric(field.initial, twins, band) || (field.rate && !IsSymmetric(*field.rate, twins, band));
    };
    if (std::erase_if(candidates, fails) == 0) return twins;
  }
}

}  // namespace nablacl::solve
