#pragma once

#include <complex>
#include <initializer_list>
#include <memory>
#include <string_view>
#include <vector>

namespace nablacl {

struct ExprData;

/// A scalar, vector or tensor expression, real or complex. Building one computes nothing; it is a cheap, immutable
/// handle. Every operation checks its operands and throws InputError with the cause.
class Expr {
 public:
  Expr(double value = 0);            // NOLINT(google-explicit-constructor)
  Expr(std::complex<double> value);  // NOLINT(google-explicit-constructor)

  /// The extent of each index: none for a scalar, one for a vector, two for a tensor.
  const std::vector<int>& Shape() const;
  bool IsScalar() const { return Shape().empty(); }
  bool IsVector() const { return Shape().size() == 1; }
  bool IsTensor() const { return Shape().size() == 2; }
  bool IsComplex() const;
  /// Whether it is the same at every point, as reductions and parameters are.
  bool IsUniform() const;
  /// The number of components: 1 for a scalar.
  int Size() const;
  /// A component of a vector, or a row of a tensor.
  Expr operator[](int component) const;
  /// All components as scalars, row by row.
  std::vector<Expr> Components() const;

  /// The value of a scalar that is made of numbers and parameters.
  std::complex<double> Value() const;

 private:
  friend struct ExprData;
  explicit Expr(std::shared_ptr<const ExprData> data) : data_(std::move(data)) {}

  std::shared_ptr<const ExprData> data_;
};

/// A vector of one to eight scalars, or a tensor with such vectors as its rows.
Expr Vector(const std::vector<Expr>& components);

Expr operator+(const Expr& a, const Expr& b);
Expr operator-(const Expr& a, const Expr& b);
Expr operator-(const Expr& a);
Expr operator*(const Expr& a, const Expr& b);
Expr operator/(const Expr& a, const Expr& b);
/// A parameter in an exponent that is a whole number is fixed from then on, since it sets the dealiasing.
Expr Pow(const Expr& base, const Expr& exponent);

/// Comparisons give 1 or 0.
Expr operator<(const Expr& a, const Expr& b);
Expr operator<=(const Expr& a, const Expr& b);
inline Expr operator>(const Expr& a, const Expr& b) { return b < a; }
inline Expr operator>=(const Expr& a, const Expr& b) { return b <= a; }
/// These two compare the values at each point, exactly. They take complex values too.
Expr operator==(const Expr& a, const Expr& b);
Expr operator!=(const Expr& a, const Expr& b);
/// `yes` where the condition is not 0, else `no`.
Expr Where(const Expr& condition, const Expr& yes, const Expr& no);

Expr Re(const Expr& a);
Expr Im(const Expr& a);
Expr Conj(const Expr& a);
/// The modulus of a scalar or the length of a vector; for a tensor, the root of the sum of its squares.
Expr Abs(const Expr& a);

/// Any function of the equation language, by its name there: `Call("erfc", {x})`.
Expr Call(std::string_view function, const std::vector<Expr>& arguments);
inline Expr Sin(const Expr& a) { return Call("sin", {a}); }
inline Expr Cos(const Expr& a) { return Call("cos", {a}); }
inline Expr Tan(const Expr& a) { return Call("tan", {a}); }
inline Expr Sinh(const Expr& a) { return Call("sinh", {a}); }
inline Expr Cosh(const Expr& a) { return Call("cosh", {a}); }
inline Expr Tanh(const Expr& a) { return Call("tanh", {a}); }
inline Expr Exp(const Expr& a) { return Call("exp", {a}); }
inline Expr Log(const Expr& a) { return Call("log", {a}); }
inline Expr Ln(const Expr& a) { return Log(a); }
inline Expr Sqrt(const Expr& a) { return Call("sqrt", {a}); }

}  // namespace nablacl
