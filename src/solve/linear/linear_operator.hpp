#pragma once

#include <array>
#include <functional>
#include <vector>

#include "solve/linear/block_algebra.hpp"

// What steppers compute with. They add vectors, apply operators to them, and ask for an operator's exponential. That
// an operator is a number for each field and a small matrix for each coupled block is known only here.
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
  /// One factor for each field, plus the generator of each block. The factors of a block's fields are 0.
  explicit LinearOperator(std::vector<expr::Term> diagonal, const std::vector<BlockAlgebra>& blocks = {});

  StateVector operator*(StateVector vector) const;
  LinearOperator operator*(const LinearOperator& other) const;
  LinearOperator operator+(const LinearOperator& other) const;
  LinearOperator Scaled(const expr::Term& factor) const;
  LinearOperator Scaled(double factor) const { return Scaled(diagonal_.front().Constant(factor)); }
  /// `value` times the identity, for vectors of the same size.
  LinearOperator Multiple(double value) const;
  bool IsZero() const;

  // These three are for z = L·dt itself, and `fraction` is 1 or 1/2.
  LinearOperator Exponential(double fraction) const;
  /// φ₀ to φ₃; see phi.hpp.
  std::array<LinearOperator, 4> PhiFunctions(double fraction, bool is_double) const;
  /// The operator by which du = L u dt + dW takes up the dW of one step, with the right variance. It can be added and
  /// applied, but not multiplied.
  LinearOperator NoiseGain() const;

  /// The same operator, with `stored` in place of each field's factor: a way to compute or to look up that number.
  LinearOperator WithEntries(const std::function<expr::Term(expr::Term)>& stored) const;

 private:
  struct Block {
    std::shared_ptr<const BlockAlgebra> algebra;
    expr::TermMatrix matrix;
  };

  /// With `of_factor` of the factor of each field outside the blocks, and `of_block` of each block.
  LinearOperator Mapped(const std::function<expr::Term(expr::Term)>& of_factor,
                        const std::function<expr::TermMatrix(const Block&)>& of_block) const;

  std::vector<expr::Term> diagonal_;
  std::vector<Block> blocks_;
};

inline LinearOperator operator*(double factor, const LinearOperator& a) { return a.Scaled(factor); }
inline LinearOperator operator-(const LinearOperator& a, const LinearOperator& b) { return a + -1.0 * b; }
inline LinearOperator operator+(const LinearOperator& a, double b) { return a + a.Multiple(b); }

}  // namespace nablacl::solve
