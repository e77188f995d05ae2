#pragma once

#include <map>
#include <numeric>
#include <optional>

#include "expr/analysis/matrix.hpp"
#include "spectral/basis/band.hpp"

namespace nablacl::solve {

/// A matrix as a diagonal plus the rest. Rows with the same diagonal entry form a group.
struct SplitMatrix {
  /// (matrix − x)·v, where `offsets` holds each group's diagonal entry less x.
  std::vector<expr::Term> Shifted(const std::vector<expr::Term>& offsets, const std::vector<expr::Term>& v) const;
  /// Those offsets for x = diagonals[of].
  std::vector<expr::Term> OffsetsFrom(std::size_t of) const;

  std::vector<expr::Term> diagonals;  ///< of each group
  std::vector<int> group;             ///< of each row
  expr::TermMatrix rest;
};

/// A polynomial that is 0 for such a matrix, at every mode and for all values of the parameters:
///
///     Σ coefficient · Π (λ − diagonal)^power, with one factor for each group
///
/// The diagonals hold the dissipation, which can be huge. In this form they are never subtracted from each other's
/// powers, so slow roots keep their digits.
struct MinimalPolynomial {
  using Powers = std::vector<int>;

  int Degree() const { return std::reduce(leading.begin(), leading.end()); }

  Powers leading;                      ///< of the highest term, whose coefficient is 1
  std::map<Powers, expr::Term> lower;  ///< the other terms, by how far their powers fall short of those
};

/// One of low degree, if there is any up to degree 8 that has few terms. A root that the matrix has several times, as
/// for the two polarisations of a wave, is mostly needed once.
std::optional<MinimalPolynomial> FindMinimalPolynomial(const SplitMatrix& matrix, const spectral::Band& band);

}  // namespace nablacl::solve
