#include "solve/linear/linear_operator.hpp"

#include <algorithm>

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

StateVector LinearOperator::operator*(StateVector vector) const {
  return {Zip(std::move(vector.fields), diagonal_, expr::operator*)};
}

LinearOperator LinearOperator::operator*(const LinearOperator& other) const {
  return LinearOperator(Zip(diagonal_, other.diagonal_, expr::operator*));
}

LinearOperator LinearOperator::operator+(const LinearOperator& other) const {
  return LinearOperator(Zip(diagonal_, other.diagonal_, expr::operator+));
}

LinearOperator LinearOperator::WithEntries(const std::function<Term(Term)>& stored) const {
  LinearOperator result = *this;
  for (Term& entry : result.diagonal_) entry = stored(entry);
  return result;
}

LinearOperator LinearOperator::Scaled(const Term& factor) const {
  return WithEntries([&](Term entry) { return factor * entry; });
}

LinearOperator LinearOperator::Multiple(double value) const {
  return WithEntries([&](Term entry) { return entry.Constant(value); });
}

bool LinearOperator::IsZero() const {
  return std::ranges::all_of(diagonal_, [](const Term& entry) { return entry.Is(0.0); });
}

LinearOperator LinearOperator::Exponential() const {
  return WithEntries([](Term z) { return Apply("exp", {z}); });
}

std::array<LinearOperator, 4> LinearOperator::PhiFunctions(bool is_double) const {
  const auto phi = [&](int n) {
    return WithEntries([&](Term z) { return Phi(z, Apply("exp", {z}), is_double).at(n); });
  };
  return {phi(0), phi(1), phi(2), phi(3)};
}

// The variance grows by (exp(2 Re z) − 1)/(2 Re z) times that of dW. Any phase would do; with that of the step's
// middle, the gain differs from that of a constant forcing only at order z².
LinearOperator LinearOperator::NoiseGain() const {
  return WithEntries([](Term z) {
    const Term growth = 2.0 * Re(z), one = z.Constant(1);
    const Term size = growth.Is(0.0) ? one : Choose(growth, Apply("sqrt", {Apply("expm1", {growth}) / growth}), one);
    return size * Apply("exp", {0.5 * expr::kI * Im(z)});
  });
}

}  // namespace nablacl::solve
