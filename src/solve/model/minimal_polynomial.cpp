#include "solve/model/minimal_polynomial.hpp"

#include <algorithm>
#include <ranges>

#include "expr/graph/algebra.hpp"
#include "solve/model/vanishing.hpp"

namespace nablacl::solve {

using namespace expr;

namespace {

using Powers = MinimalPolynomial::Powers;

constexpr int kMostRoots = 8;
constexpr std::size_t kMostPowers = 128;

int TotalOf(const Powers& powers) { return std::reduce(powers.begin(), powers.end()); }

/// All up to `most` whose total is at most `total`, the lowest totals first. Empty if they are too many.
std::vector<Powers> PowersUpTo(const Powers& most, int total) {
  std::vector<Powers> all = {Powers(most.size())};
  for (std::size_t group = 0; group < most.size(); ++group) {
    for (std::size_t i = 0; i < all.size(); ++i) {
      if (all[i][group] == most[group] || TotalOf(all[i]) >= total) continue;
      if (all.size() == kMostPowers) return {};
      ++all.emplace_back(auto(all[i]))[group];
    }
  }
  std::ranges::stable_sort(all, {}, TotalOf);
  return all;
}

/// Without the parts that vanish, which would leave their rounding behind.
Term Cleaned(const Term& value, const spectral::Band& band) {
  const auto cleaned = [&](const Term& part) {
    const Term zero = part.Constant(0);
    if (!Vanishes(part, band)) return part;
    return VanishesForTheMean(part, band) ? zero : Choose(part->graph->SquaredWavenumber(), zero, part);
  };
  return cleaned(Re(value)) + kI * cleaned(Im(value));
}

/// With Y = 1/(λ − diagonal), the coefficients of the traces of (Y·rest)ⁿ, by the powers of each group's Y.
std::map<Powers, Term> Traces(const SplitMatrix& matrix, const std::vector<Powers>& wanted,
                              const spectral::Band& band) {
  const std::size_t order = matrix.group.size();
  const Term zero = matrix.rest[0][0].Constant(0);
  std::map<Powers, TermMatrix> products = {{wanted.front(), ScalarMatrix(order, zero + 1.0)}};
  std::map<Powers, Term> traces;
  for (const Powers& powers : wanted | std::views::drop(1)) {
    TermMatrix& product = products[powers] = ScalarMatrix(order, zero);
    Term trace = zero;
    for (std::size_t row = 0; row < order; ++row) {
      Powers before = powers;
      if (--before[matrix.group[row]] < 0) continue;
      for (const auto& [factor, other] : std::views::zip(matrix.rest[row], products.at(before))) {
        for (std::size_t column = 0; column < order && !factor.Is(0.0); ++column)
          product[row][column] = product[row][column] + factor * other[column];
      }
      trace = trace + product[row][row];
    }
    traces[powers] = Cleaned(trace, band);
  }
  return traces;
}

/// The root of degree `repeats` of the characteristic polynomial, by Newton's identities. It lacks the factors
/// λ − diagonal that all its terms share, and means nothing unless that root is a polynomial.
MinimalPolynomial RootOfCharacteristic(const std::vector<Powers>& wanted, const std::map<Powers, Term>& traces,
                                       int repeats, const spectral::Band& band) {
  MinimalPolynomial polynomial{wanted.front()};
  for (const Powers& powers : wanted | std::views::drop(1)) {
    Term sum = traces.at(powers);
    for (const auto& [earlier, coefficient] : polynomial.lower) {
      Powers rest = powers;
      std::ranges::transform(rest, earlier, rest.begin(), std::minus());
      if (traces.contains(rest)) sum = sum + coefficient * traces.at(rest);
    }
    const Term coefficient = Cleaned(-1.0 / (repeats * TotalOf(powers)) * sum, band);
    if (coefficient.Is(0.0)) continue;
    polynomial.lower[powers] = coefficient;
    std::ranges::transform(powers, polynomial.leading, polynomial.leading.begin(), std::ranges::max);
  }
  return polynomial;
}

std::vector<Term> WithFactors(const SplitMatrix& matrix, const Powers& powers, std::vector<Term> v) {
  for (std::size_t group = 0; group < powers.size(); ++group) {
    for (int n = 0; n < powers[group]; ++n) v = matrix.Shifted(matrix.OffsetsFrom(group), v);
  }
  return v;
}

/// Gives the polynomial the fewest further factors λ − diagonal with which it is 0 for the matrix, if some will do.
bool Complete(MinimalPolynomial& polynomial, const SplitMatrix& matrix, Powers sizes, int most_roots,
              const spectral::Band& band) {
  if (polynomial.Degree() > most_roots) return false;
  std::vector<Term> unknown;
  for (int row = 0; row < std::ssize(matrix.group); ++row) unknown.push_back(matrix.rest[0][0]->graph->Array(row));
  std::vector<Term> residue = WithFactors(matrix, polynomial.leading, unknown);
  for (const auto& [powers, coefficient] : polynomial.lower) {
    Powers left = polynomial.leading;
    std::ranges::transform(left, powers, left.begin(), std::minus());
    for (const auto& [sum, part] : std::views::zip(residue, WithFactors(matrix, left, unknown)))
      sum = sum + coefficient * part;
  }
  std::ranges::transform(sizes, polynomial.leading, sizes.begin(), std::minus());
  for (const Powers& more : PowersUpTo(sizes, most_roots - polynomial.Degree())) {
    const auto vanishes = [&](const Term& entry) { return VanishesForAllModes(entry, band); };
    if (!std::ranges::all_of(WithFactors(matrix, more, residue), vanishes)) continue;
    std::ranges::transform(polynomial.leading, more, polynomial.leading.begin(), std::plus());
    return true;
  }
  return false;
}

}  // namespace

std::vector<Term> SplitMatrix::Shifted(const std::vector<Term>& offsets, const std::vector<Term>& v) const {
  std::vector<Term> result = MatrixProduct(rest, v);
  for (std::size_t row = 0; row < v.size(); ++row) result[row] = result[row] + offsets[group[row]] * v[row];
  return result;
}

std::vector<Term> SplitMatrix::OffsetsFrom(std::size_t of) const {
  std::vector<Term> offsets = diagonals;
  for (Term& offset : offsets) offset = offset - diagonals[of];
  return offsets;
}

std::optional<MinimalPolynomial> FindMinimalPolynomial(const SplitMatrix& matrix, const spectral::Band& band) {
  Powers sizes(matrix.diagonals.size());
  for (const int group : matrix.group) ++sizes[group];
  std::optional<MinimalPolynomial> best;
  for (int repeats = 3; repeats > 0; --repeats) {
    Powers most = sizes;
    for (int& power : most) power /= repeats;
    const int most_roots = best ? best->Degree() - 1 : kMostRoots;
    const std::vector<Powers> wanted = PowersUpTo(most, most_roots);
    if (wanted.size() < 2) continue;
    MinimalPolynomial polynomial = RootOfCharacteristic(wanted, Traces(matrix, wanted, band), repeats, band);
    if (Complete(polynomial, matrix, sizes, most_roots, band)) best = polynomial;
  }
  return best;
}

}  // namespace nablacl::solve
