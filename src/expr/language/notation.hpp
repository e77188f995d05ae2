#pragma once

#include <complex>
#include <optional>
#include <string>
#include <vector>

// Mathematics as people write it: sums of products of powers, in a fixed order, with parentheses only where needed.
namespace nablacl::expr::notation {

/// How tightly the outermost operator of a text holds its operands.
enum class Binding { kComparison, kSum, kProduct, kPower, kAtom };

/// The order of factors within a product.
enum class Rank { kParameter, kUniform, kCoordinate, kFormula, kField, kTransform };

struct Factor {
  /// Marks the real or imaginary part of a value, so that the two can be joined again.
  struct Part {
    bool imaginary;
    std::string whole;
    Binding binding;
  };

  std::string text;
  Rank rank = Rank::kFormula;
  Binding binding = Binding::kAtom;
  double power = 1;
  std::optional<Part> part;
  std::string negated;  ///< for a difference a - b, the text b - a
};

struct Product {
  std::complex<double> number = 1;
  std::vector<Factor> factors;
};

/// Without products it is 0.
using Sum = std::vector<Product>;

inline Sum Single(Factor factor) { return {{1, {std::move(factor)}}}; }

/// Like terms combine, and so do real and imaginary parts that make up a modulus.
Sum Add(Sum a, const Sum& b);
/// Like factors become powers. Sums are not multiplied out.
Sum Multiply(const Sum& a, const Sum& b);
Sum Raise(const Sum& base, double power);
/// re(value) or im(value).
Sum PartOf(const Sum& value, bool imaginary);

/// The whole sum as one text.
Factor Write(const Sum& sum);
/// The same, in parentheses if it binds less tightly than `least`.
std::string Write(const Sum& sum, Binding least);

}  // namespace nablacl::expr::notation
