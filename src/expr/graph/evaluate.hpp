#pragma once

#include "expr/graph/functions.hpp"
#include "expr/graph/graph.hpp"

namespace nablacl::expr {

/// Gives the value of a node that is neither arithmetic nor a parameter: a coordinate, a wavenumber, a reduction.
using LeafValue = std::function<double(Term)>;

/// Evaluates real terms on the host, with whatever `values` holds at each call. Each step is rounded to double
/// precision, unless it lies beyond that range.
class Evaluator {
 public:
  Evaluator() = default;
  /// `values` must outlive it.
  Evaluator(const std::vector<Term>& terms, const Values& values);
  /// One value for each term, valid until the next call. It allocates nothing.
  const std::vector<double>& operator()(const LeafValue& leaf = {});

 private:
  struct Instruction {
    Term term;
    std::vector<std::size_t> arguments;
  };
  const Values* parameters_ = nullptr;
  std::vector<Instruction> instructions_;
  std::vector<std::size_t> roots_;
  std::vector<WideReal> values_;
  std::vector<double> results_;
};

/// Tells whether a parameter under some terms has changed, for any member.
class ParameterWatch {
 public:
  /// Of the parameters for which `counts` holds, or else of all. `values` must outlive it.
  ParameterWatch(const std::vector<Term>& terms, const Values& values, const std::function<bool(Term)>& counts = {});

  /// Since the last call or, before that, since the watch was made.
  bool HasChanged();

 private:
  const Values* values_;
  std::vector<std::pair<int, std::uint64_t>> revisions_;
};

inline double Evaluate(Term term, const Values& values, const LeafValue& leaf = {}) {
  return Evaluator({term}, values)(leaf).front();
}
/// With the values that the problem states.
inline double Evaluate(Term term, const LeafValue& leaf = {}) { return Evaluate(term, term->graph->stated, leaf); }

/// Whether a node is a sum, a product or a built-in function of its arguments.
inline bool IsArithmetic(Term term) { return term.Is(Op::kAdd) || term.Is(Op::kMul) || term.Is(Op::kCall); }

/// Whether a term is made of numbers, parameters, the time and the coordinates, so that the host can evaluate it.
bool IsFormula(Term term);

/// The largest parts of `terms` that are the same at every point and mode, but are no plain numbers.
std::vector<Term> UniformParts(const std::vector<Term>& terms);

}  // namespace nablacl::expr
