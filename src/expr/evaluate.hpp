#pragma once

#include "expr/graph.hpp"

namespace nablacl::expr {

/// Gives the value of a node that is neither arithmetic nor a parameter: a coordinate, a wavenumber, a reduction.
using LeafValue = std::function<double(Term)>;

/// Evaluates real terms on the host, in double precision, with the parameters' present values.
class Evaluator {
 public:
  explicit Evaluator(const std::vector<Term>& terms = {});
  /// One value for each term, valid until the next call. It allocates nothing.
  const std::vector<double>& operator()(const LeafValue& leaf = {});

 private:
  struct Instruction {
    Term term;
    std::vector<std::size_t> arguments;
  };
  std::vector<Instruction> instructions_;
  std::vector<std::size_t> roots_;
  std::vector<double> values_;
  std::vector<double> results_;
};

inline double Evaluate(Term term, const LeafValue& leaf = {}) { return Evaluator({term})(leaf).front(); }

/// Whether a node is a sum, a product or a built-in function of its arguments.
inline bool IsArithmetic(Term term) { return term.Is(Op::kAdd) || term.Is(Op::kMul) || term.Is(Op::kCall); }

}  // namespace nablacl::expr
