#include "expr/functions.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "nablacl/core/error.hpp"

namespace nablacl::expr {
namespace {

/// The entire exponential integral, ∫₀ˢ (1 − e⁻ᵗ)/t dt.
double Ein(double s) { return s == 0 ? 0 : std::numbers::egamma + std::log(s) - std::expint(-std::min(s, 50.0)); }

using enum Symmetry;
#define UNARY(name, symmetry)                                           \
  Function {                                                            \
#name, 1, [](const double* a) { return std::name(a[0]); }, symmetry \
  }
#define BINARY(name)                                                \
  Function {                                                        \
#name, 2, [](const double* a) { return std::name(a[0], a[1]); } \
  }

// clang-format off
constexpr Function kFunctions[] = {
    UNARY(sin, kOdd), UNARY(cos, kEven), UNARY(tan, kOdd), UNARY(asin, kOdd), UNARY(acos, kNone), UNARY(atan, kOdd),
    UNARY(sinh, kOdd), UNARY(cosh, kEven), UNARY(tanh, kOdd), UNARY(asinh, kOdd), UNARY(acosh, kNone),
    UNARY(atanh, kOdd), UNARY(exp, kNone), UNARY(exp2, kNone), UNARY(expm1, kNone), UNARY(log, kNone),
    UNARY(log2, kNone), UNARY(log10, kNone), UNARY(log1p, kNone), UNARY(sqrt, kNone), UNARY(cbrt, kOdd),
    UNARY(erf, kOdd), UNARY(erfc, kNone), UNARY(tgamma, kNone), UNARY(lgamma, kNone), UNARY(floor, kNone),
    UNARY(ceil, kNone), UNARY(round, kOdd), UNARY(rint, kOdd), UNARY(trunc, kOdd), UNARY(fabs, kEven),
    BINARY(pow), BINARY(atan2), BINARY(hypot), BINARY(fmod), BINARY(remainder), BINARY(fmin), BINARY(fmax),
    BINARY(fdim), BINARY(copysign),
    {"sign", 1, [](const double* a) { return a[0] > 0 ? 1.0 : a[0] < 0 ? -1.0 : 0.0; }, kOdd},
    {"reciprocal", 1, [](const double* a) { return 1 / a[0]; }, kOdd, false},
    {"is_less", 2, [](const double* a) { return a[0] < a[1] ? 1.0 : 0.0; }, kNone, false},
    {"is_at_most", 2, [](const double* a) { return a[0] <= a[1] ? 1.0 : 0.0; }, kNone, false},
    // Unlike C's fmin and fmax, these two pass a NaN on.
    {"smaller", 2, [](const double* a) { return a[0] < a[1] || std::isnan(a[0]) ? a[0] : a[1]; }, kNone, false},
    {"larger", 2, [](const double* a) { return a[0] > a[1] || std::isnan(a[0]) ? a[0] : a[1]; }, kNone, false},
    {"choose", 3, [](const double* a) { return a[0] != 0 ? a[1] : a[2]; }, kNone, false},
    {"any_parity", 1, [](const double* a) { return a[0]; }, kNone, false},
    {"ein", 1, [](const double* a) { return Ein(a[0]); }, kNone, false},
};
// clang-format on

}  // namespace

std::span<const Function> Functions() { return kFunctions; }

int FunctionIndex(std::string_view name) {
  const auto* found = std::ranges::find(kFunctions, name, &Function::name);
  if (found == std::end(kFunctions)) throw Error("internal error: no function named " + std::string(name));
  return static_cast<int>(found - kFunctions);
}

}  // namespace nablacl::expr
