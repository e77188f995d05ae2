#include "solve/linear/linear_operator.hpp"

#include <algorithm>
#include <ranges>

#include "expr/graph/algebra.hpp"
#include "solve/linear/phi.hpp"

namespace nablacl::solve {

using expr::Apply;
using expr::Term;

namespace {

/// Joins the entries of `b` to those of `a`.
std::vector<Term> Zip(std::vector<Term> a, const std::vector<Term>& b, Term (*join)(Term, Term)) {
  std::ranges::transform(a, b, a.begin(), join);
  return a;
}

}  // namespace

StateVector operator+(StateVector a, const StateVector& b) {
  return {Zip(std::move(a.fields), b.fields, expr::operator+)};
}

StateVector operator*(const Term& factor, StateVector a) {
  for (Term& field : a.fields) field = factor * field;
  return a;
}

StateVector operator*(double factor, const StateVector& a) { return a.fields.front().Constant(factor) * a; }

LinearOperator::LinearOperator(std::vector<Term> diagonal, const std::vector<BlockAlgebra>& blocks)
    : diagonal_(std::move(diagonal)) {
  for (const BlockAlgebra& block : blocks) {
    blocks_.push_back({std::make_shared<BlockAlgebra>(block), block.Generator()});
    for (const int field : block.Fields()) diagonal_[field] = diagonal_[field].Constant(0);
  }
}

StateVector LinearOperator::operator*(StateVector vector) const {
  StateVector result{Zip(vector.fields, diagonal_, expr::operator*)};
  for (const auto& [algebra, matrix] : blocks_) {
    std::vector<Term> own;
    for (const int field : algebra->Fields()) own.push_back(vector.fields[field]);
    for (const auto& [field, value] : std::views::zip(algebra->Fields(), algebra->Apply(matrix, own)))
      result.fields[field] = result.fields[field] + value;
  }
  return result;
}

LinearOperator LinearOperator::operator*(const LinearOperator& other) const {
  LinearOperator product = *this;
  product.diagonal_ = Zip(diagonal_, other.diagonal_, expr::operator*);
  for (const auto& [a, b] : std::views::zip(product.blocks_, other.blocks_))
    a.matrix = MatrixProduct(a.matrix, b.matrix);
  return product;
}

LinearOperator LinearOperator::operator+(const LinearOperator& other) const {
  LinearOperator sum = *this;
  sum.diagonal_ = Zip(diagonal_, other.diagonal_, expr::operator+);
  for (const auto& [a, b] : std::views::zip(sum.blocks_, other.blocks_)) {
    for (const auto& [row, added] : std::views::zip(a.matrix, b.matrix)) row = Zip(row, added, expr::operator+);
  }
  return sum;
}

LinearOperator LinearOperator::WithEntries(const std::function<Term(Term)>& stored) const {
  LinearOperator result = *this;
  for (Term& entry : result.diagonal_) entry = stored(entry);
  return result;
}

LinearOperator LinearOperator::Mapped(const std::function<Term(Term)>& of_factor,
                                      const std::function<expr::TermMatrix(const Block&)>& of_block) const {
  LinearOperator result = WithEntries(of_factor);
  for (Block& block : result.blocks_) {
    block.matrix = of_block(block);
    for (const int field : block.algebra->Fields()) result.diagonal_[field] = diagonal_[field].Constant(0);
  }
  return result;
}

LinearOperator LinearOperator::Scaled(const Term& factor) const {
  LinearOperator result = WithEntries([&](Term entry) { return factor * entry; });
  for (Block& block : result.blocks_) {
    for (Term& entry : block.matrix | std::views::join) entry = factor * entry;
  }
  return result;
}

LinearOperator LinearOperator::Multiple(double value) const {
  const Term number = diagonal_.front().Constant(value);
  return Mapped([&](const Term&) { return number; },
                [&](const Block& block) { return ScalarMatrix(block.matrix.size(), number); });
}

bool LinearOperator::IsZero() const {
  const auto is_zero = [](const Term& entry) { return entry.Is(0.0); };
  return std::ranges::all_of(diagonal_, is_zero) && std::ranges::all_of(blocks_, [&](const Block& block) {
           return std::ranges::all_of(block.matrix | std::views::join, is_zero);
         });
}

LinearOperator LinearOperator::Exponential(double fraction) const {
  return Mapped([&](Term z) { return Apply("exp", {fraction * z}); },
                [&](const Block& block) { return block.algebra->Phi(0, fraction < 1); });
}

std::array<LinearOperator, 4> LinearOperator::PhiFunctions(double fraction, bool is_double) const {
  const auto phi = [&](int n) {
    return Mapped([&](Term z) { return Phi(fraction * z, Apply("exp", {fraction * z}), is_double).at(n); },
                  [&](const Block& block) { return block.algebra->Phi(n, fraction < 1); });
  };
  return {phi(0), phi(1), phi(2), phi(3)};
}

// The variance grows by (exp(2 Re z) − 1)/(2 Re z) times that of dW. Any phase would do; with that of the step's
// middle, the gain differs from that of a constant forcing only at order z².
//
// Coupled fields get their noise in the middle of the step, which is right for waves. What that misses of a field's own
// damping is added.
LinearOperator LinearOperator::NoiseGain() const {
  const auto gain = [](const Term& z) {
    const Term growth = 2.0 * Re(z), one = z.Constant(1);
    const Term size = growth.Is(0.0) ? one : Choose(growth, Apply("sqrt", {Apply("expm1", {growth}) / growth}), one);
    return size * Apply("exp", {0.5 * expr::kI * Im(z)});
  };
  LinearOperator result = Mapped(gain, [](const Block& block) { return block.algebra->Phi(0, true); });
  for (const Block& block : blocks_) {
    for (const auto& [row, field] : std::views::enumerate(block.algebra->Fields())) {
      const Term own = block.algebra->DiagonalOf(row);
      result.diagonal_[field] = gain(own) - Apply("exp", {0.5 * own});
    }
  }
  return result;
}

}  // namespace nablacl::solve
