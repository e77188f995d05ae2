#include "nablacl/expr/tensor.hpp"

#include <fmt/format.h>

#include <ranges>

#include "expr/language/operands.hpp"
#include "nablacl/core/error.hpp"

namespace nablacl {

expr::TermMatrix expr::SquareMatrixOf(const Expr& value, std::string_view user) {
  if (!value.IsTensor() || value.Shape()[0] != value.Shape()[1])
    throw InputError(fmt::format("{} needs a square tensor, but this is {}", user, RankOf(value)));
  TermMatrix matrix;
  for (int row = 0; row < value.Shape()[0]; ++row) matrix.push_back(TermsOf(value[row]));
  return matrix;
}

Expr Dot(const Expr& a, const Expr& b) {
  if (a.IsScalar() || b.IsScalar() || a.Shape().back() != b.Shape().front()) {
    throw InputError(
        fmt::format("dot needs {}, but got {} and {}",
                    a.IsTensor() || b.IsTensor() ? "adjacent indices of one length" : "two vectors of one length",
                    expr::RankOf(a), expr::RankOf(b)));
  }
  if (a.IsTensor()) {
    std::vector<Expr> rows;
    for (int row = 0; row < a.Shape()[0]; ++row) rows.push_back(Dot(a[row], b));
    return Vector(rows);
  }
  Expr sum = a[0] * b[0];
  for (int index = 1; index < a.Size(); ++index) sum = sum + a[index] * b[index];
  return sum;
}

Expr Outer(const Expr& a, const Expr& b) {
  if (!a.IsVector() || !b.IsVector())
    throw InputError(fmt::format("outer needs two vectors, but got {} and {}", expr::RankOf(a), expr::RankOf(b)));
  std::vector<Expr> rows;
  for (const Expr& factor : a.Components()) rows.push_back(factor * b);
  return Vector(rows);
}

Expr Transpose(const Expr& a) {
  if (!a.IsTensor()) throw InputError("transpose needs a tensor, but this is " + expr::RankOf(a));
  std::vector<Expr> columns;
  for (int column = 0; column < a.Shape()[1]; ++column) columns.push_back(Dot(a, Identity(a.Shape()[1])[column]));
  return Vector(columns);
}

Expr Trace(const Expr& a) {
  Expr sum;
  for (int index = 0; index < std::ssize(expr::SquareMatrixOf(a, "trace")); ++index) sum = sum + a[index][index];
  return sum;
}

Expr Det(const Expr& a) {
  const expr::Term determinant = expr::Determinant(expr::SquareMatrixOf(a, "det"));
  expr::CheckOneSpace(determinant);
  return ToExpr(expr::GraphOf(a), {determinant}, false);
}

Expr Inverse(const Expr& a) {
  const expr::TermMatrix matrix = expr::SquareMatrixOf(a, "inverse");
  Det(a);  // checks that wavenumbers and positions are not mixed
  return expr::ShapedLike(a, expr::InverseMatrix(matrix) | std::views::join | std::ranges::to<std::vector>());
}

Expr Identity(int order) {
  if (order < 1 || order > 8) throw InputError("the identity has 1 to 8 rows");
  std::vector<Expr> rows;
  for (int row = 0; row < order; ++row) {
    std::vector<Expr> entries(order);
    entries[row] = 1;
    rows.push_back(Vector(entries));
  }
  return Vector(rows);
}

}  // namespace nablacl
