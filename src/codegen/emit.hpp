#pragma once

#include <set>
#include <string>

#include "expr/graph/graph.hpp"
#include "nablacl/core/precision.hpp"

namespace nablacl::codegen {

/// A number in OpenCL C that round-trips at this precision.
std::string Literal(double value, Precision precision);

/// Writes terms as OpenCL C, one statement for each node, on the types `lanes` and `cplx` of
/// kernels/codegen/numbers.cl. Each node is computed once. Terms of a long sum that differ only in their numbers become
/// one loop over a table, so the code does not grow with them.
class Emitter {
 public:
  /// The code for a node that is to be loaded, not computed: a `cplx` if the node is complex, else `lanes`. It may
  /// ask the emitter for other terms.
  using Loader = std::function<std::optional<std::string>(expr::Term, Emitter&)>;

  Emitter(Precision precision, Loader loader) : precision_(precision), loader_(std::move(loader)) {}

  /// Code for a real term, valid after Statements().
  std::string Real(expr::Term term);
  /// Code for any term as a `cplx`.
  std::string Complex(expr::Term term);
  const std::string& Statements() const { return statements_; }

 private:
  std::string Formula(expr::Term term);
  std::string Summand(expr::Term term);
  std::string MatrixFunctions(const expr::Term& matrix);
  std::string OnCircle(const expr::Term& angle);
  std::optional<std::string> Load(const expr::Term& term);
  std::string Name(const expr::Term& term, const std::string& formula);
  std::string Weighted(const expr::Term& sum);
  std::optional<std::string> RolledSum(const expr::Term& sum);

  Precision precision_;
  Loader loader_;
  expr::TermMap<std::string> names_, circles_;
  std::set<expr::Term> not_loaded_, not_rolled_;
  std::string statements_;
  /// Within the loop of a long sum: the numbers of this turn, which the code reads from `row`.
  std::optional<std::vector<double>> row_;
};

/// Of an Op::kMatrixFunctions or Op::kLinearSolve node: the function in the kernel that computes it, and whether its
/// matrix is complex.
std::string MatrixFunctionsName(const expr::Term& matrix);
bool HasComplexEntry(const expr::Term& matrix);

/// The name under which kernels call a user's function on `lanes`.
std::string LanewiseName(const expr::UserFunction& function);

}  // namespace nablacl::codegen
