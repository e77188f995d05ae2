#include "expr/analysis/matrix.hpp"

#include <algorithm>
#include <map>
#include <ranges>

#include "expr/graph/algebra.hpp"
#include "expr/graph/nonlocal.hpp"
#include "nablacl/core/error.hpp"

namespace nablacl::expr {
namespace {

/// The minors of a + λ·b, as polynomials in λ. Without `alternates` they are permanents.
class Minors {
 public:
  using Coefficients = std::vector<Term>;

  explicit Minors(const TermMatrix& a) : Minors(a, ScalarMatrix(a.size(), a[0][0].Constant(0))) {}
  Minors(TermMatrix a, TermMatrix b, bool alternates = true)
      : a_(std::move(a)), b_(std::move(b)), all_((1U << a_.size()) - 1), sign_(alternates ? -1 : 1) {}

  Coefficients Whole() { return Of(all_, all_); }
  Term Adjugate(std::size_t row, std::size_t column, int power = 0) {
    return ((row + column) % 2 == 1 ? -1.0 : 1.0) * Of(all_ ^ 1U << column, all_ ^ 1U << row).at(power);
  }

 private:
  /// Laplace's expansion along the first of the rows. Both sets are bit masks.
  Coefficients Of(unsigned rows, unsigned columns) {
    if (const auto known = known_.find({rows, columns}); known != known_.end()) return known->second;
    Coefficients sum(a_.size() + 2, a_[0][0].Constant(0));
    if (rows == 0) sum[0] = sum[0] + 1.0;
    const int row = std::countr_zero(rows);
    double sign = sign_;
    for (std::size_t column = 0; column < a_.size(); ++column) {
      if ((columns >> column & 1) == 0) continue;
      sign *= sign_;
      if (a_[row][column].Is(0.0) && b_[row][column].Is(0.0)) continue;
      const Coefficients rest = Of(rows ^ 1U << row, columns ^ 1U << column);
      for (std::size_t power = 0; power < a_.size(); ++power) {
        sum[power] = sum[power] + sign * a_[row][column] * rest[power];
        sum[power + 1] = sum[power + 1] + sign * b_[row][column] * rest[power];
      }
    }
    return known_[{rows, columns}] = sum;
  }

  TermMatrix a_, b_;
  unsigned all_;
  double sign_;
  std::map<std::pair<unsigned, unsigned>, Coefficients> known_;
};

template <class Entry>
TermMatrix MatrixOf(std::size_t order, const Entry& entry) {
  TermMatrix matrix(order);
  for (std::size_t i = 0; i < order * order; ++i) matrix[i / order].push_back(entry(i / order, i % order));
  return matrix;
}

Term ReciprocalOfDeterminant(const Term& determinant) {
  if (SumOf(*determinant->graph, Summands(determinant)).Is(0.0)) throw InputError("the matrix is singular");
  return 1.0 / determinant;
}

Term ReciprocalOrZero(const Term& value) {
  return value.Is(0.0) ? value : Choose(Modulus({value}), 1.0 / value, value.Constant(0));
}

}  // namespace

TermMatrix ScalarMatrix(std::size_t order, const Term& value) {
  return MatrixOf(order,
                  [&](std::size_t row, std::size_t column) { return row == column ? value : value.Constant(0); });
}

std::vector<Term> MatrixProduct(const TermMatrix& a, const std::vector<Term>& v) {
  std::vector product(a.size(), v[0].Constant(0));
  for (const auto& [sum, row] : std::views::zip(product, a)) {
    for (const auto& [entry, factor] : std::views::zip(row, v)) sum = sum + entry * factor;
  }
  return product;
}

TermMatrix MatrixProduct(const TermMatrix& a, const TermMatrix& b) {
  return MatrixOf(a.size(), [&](std::size_t row, std::size_t column) {
    Term sum = a[0][0].Constant(0);
    for (std::size_t middle = 0; middle < a.size(); ++middle) sum = sum + a[row][middle] * b[middle][column];
    return sum;
  });
}

Term Determinant(const TermMatrix& a) { return Minors(a).Whole().front(); }

TermMatrix InverseMatrix(const TermMatrix& a) {
  Minors minors(a);
  const Term factor = ReciprocalOfDeterminant(minors.Whole().front());
  return MatrixOf(a.size(), [&](std::size_t row, std::size_t column) { return factor * minors.Adjugate(row, column); });
}

TermMatrix InverseSymbol(const TermMatrix& a) {
  Graph& graph = *a[0][0]->graph;
  const std::size_t order = a.size();
  const Term zero = graph.Constant(0);
  const TermMatrix mean = MatrixOf(order, [&](std::size_t i, std::size_t j) { return ValueAtZero(a[i][j]); });
  const TermMatrix rest =
      MatrixOf(order, [&](std::size_t i, std::size_t j) { return SumOf(graph, Summands(a[i][j] - mean[i][j])); });
  const TermMatrix sizes = MatrixOf(order, [&](std::size_t i, std::size_t j) { return Modulus({mean[i][j]}); });

  // The determinant's part for k = 0 stands apart, so that long waves lose no digits where it cancels.
  Minors::Coefficients parts = Minors(mean, rest).Whole();
  const Term size = Minors(sizes, ScalarMatrix(order, zero), false).Whole().front();
  const Term is_regular = Less(1e-13 * size, Modulus({parts[0]}));
  parts[0] = Choose(is_regular, parts[0], zero);
  const Term factor = ReciprocalOfDeterminant(SumOf(graph, parts));

  // The finite part of (mean + λ)⁻¹ at λ = 0.
  Minors whole(a), shifted(mean, ScalarMatrix(order, graph.Constant(1)));
  const Minors::Coefficients c = shifted.Whole();
  const Term over_slope = ReciprocalOrZero(c[1]);
  return MatrixOf(order, [&](std::size_t i, std::size_t j) {
    const Term adjugate = shifted.Adjugate(i, j);
    const Term finite = over_slope * (shifted.Adjugate(i, j, 1) - adjugate * (c[2] * over_slope));
    return Choose(graph.SquaredWavenumber(), factor * whole.Adjugate(i, j),
                  Choose(is_regular, adjugate * ReciprocalOrZero(c[0]), finite));
  });
}

}  // namespace nablacl::expr
