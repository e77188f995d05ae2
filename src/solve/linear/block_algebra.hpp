#pragma once

#include <functional>

#include "solve/model/coupled_blocks.hpp"

namespace nablacl::solve {

/// Functions of one coupled block's z = L·dt. Each is held as the same function of a small matrix, the generator, so
/// they add and multiply as matrices do. That happens in a kernel of its own, whenever the step changes. The stages
/// only look up the results in tables, and apply them.
///
/// Without a polynomial, the generator is z. With one, a function of z is a sum in Newton's form,
///
///     c₀ + c₁ (z − x₀) + c₂ (z − x₁)(z − x₀) + ...
///
/// The generator is what multiplying by z does to those c, and the first column of a function of it holds that
/// function's c. The x are the diagonal entries of z, the stiffest first: then no large terms cancel.
class BlockAlgebra {
 public:
  /// Gives what a stage reads in place of a real number that is computed beforehand.
  using Lookup = std::function<expr::Term(const expr::Term&)>;

  /// `block` must outlive it.
  BlockAlgebra(const CoupledBlock& block, Lookup lookup);

  const std::vector<int>& Fields() const { return block_->fields; }
  const expr::TermMatrix& Generator() const { return generator_; }
  expr::Term DiagonalOf(std::size_t row) const { return block_->z.diagonals[block_->z.group[row]]; }
  /// φₙ of the generator, or of half of it.
  expr::TermMatrix Phi(int n, bool of_half) const;
  /// A function, applied to the block's fields.
  std::vector<expr::Term> Apply(const expr::TermMatrix& function, std::vector<expr::Term> v) const;

 private:
  using Offsets = std::vector<std::vector<expr::Term>>;

  /// For each x, `of_groups` of the group whose diagonal it is.
  std::vector<expr::Term> AtNodes(const std::vector<expr::Term>& of_groups, const Lookup& lookup) const;
  /// For each x, each group's diagonal less that.
  Offsets OffsetsAtNodes(const Lookup& lookup) const;
  expr::TermMatrix PolynomialGenerator() const;
  expr::Term LookedUp(const expr::Term& number) const;

  const CoupledBlock* block_;
  Lookup lookup_;
  expr::TermMatrix generator_;
};

/// The periodic axes along which all functions of the block have even coefficients.
expr::AxisMask EvenAxes(const CoupledBlock& block, const spectral::Band& band);

}  // namespace nablacl::solve
