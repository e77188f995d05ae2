#pragma once

#include <array>
#include <functional>
#include <vector>

#include "expr/graph/graph.hpp"

// What steppers compute with. They add vectors, apply operators to them, and ask for an operator's exponential. That
// the operators are diagonal is known only here.
namespace nablacl::solve {

/// The coefficients of all evolving stored fields at one mode.
struct StateVector {
  std::vector<expr::Term> fields;
};

StateVector operator+(StateVector a, const StateVector& b);
StateVector operator*(const expr::Term& factor, StateVector a);
StateVector operator*(double factor, const StateVector& a);
inline StateVector operator-(const StateVector& a, const StateVector& b) { return a + -1.0 * b; }

/// A linear map of such vectors: the equations' linear part L, or a function of it. All those commute.
class LinearOperator {
 public:
  /// One factor for each field.
  explicit LinearOperator(std::vector<expr::Term> diagonal) : diagonal_(std::move(diagonal)) {}

  StateVector operator*(StateVector vector) const;
  LinearOperator operator*(const LinearOperator& other) const;
  LinearOperator operator+(const LinearOperator& other) const;
  LinearOperator Scaled(const expr::Term& factor) const;
  LinearOperator Scaled(double factor) const { return Scaled(diagonal_.front().Constant(factor)); }
  /// `value` times the identity, for vectors of the same size.
  LinearOperator Multiple(double value) const;
  bool IsZero() const;

  LinearOperator Exponential() const;
  /// φ₀ to φ₃; see phi.hpp.
  std::array<LinearOperator, 4> PhiFunctions(bool is_double) const;
  /// For z = L·dt: the operator by which du = L u dt + dW takes up the dW of one step, with the right variance.
  LinearOperator NoiseGain() const;

  /// The same operator, with `stored` in place of each of its numbers: a way to compute or to look up that number.
  LinearOperator WithEntries(const std::function<expr::Term(expr::Term)>& stored) const;

 private:
  std::vector<expr::Term> diagonal_;
};

inline LinearOperator operator*(double factor, const LinearOperator& a) { return a.Scaled(factor); }
inline LinearOperator operator-(const LinearOperator& a, const LinearOperator& b) { return a + -1.0 * b; }
inline LinearOperator operator+(const LinearOperator& a, double b) { return a + a.Multiple(b); }

}  // namespace nablacl::solve
