#pragma once

#include "expr/graph/evaluate.hpp"
#include "solve/model/norms.hpp"

namespace nablacl::solve {

/// How much rounding a step adds to each field. A field that is zero by symmetry holds nothing else, and must neither
/// set the step nor count as unresolved. Its own size cannot tell that, and other fields have other units. So this
/// finds how large the terms of its rate are before they cancel.
class RoundingModel {
 public:
  explicit RoundingModel(const System& system) : system_(system) {}

  /// For each field, given the sizes of all.
  std::vector<double> OfStep(const std::vector<FieldSize>& sizes, double step);

 private:
  double SizeOf(Term term);
  double OfCall(Term call);
  double OfProduct(Term source, const std::array<double, 3>& symbol);
  /// The modulus of a symbol at the mean, at the longest waves and at the shortest.
  std::array<double, 3> OfSymbol(Term symbol);

  const System& system_;
  expr::TermMap<expr::Evaluator> symbols_;
  expr::TermMap<Form> forms_;
  std::vector<FieldSize> field_sizes_;
  expr::TermMap<double> sizes_;
};

}  // namespace nablacl::solve
