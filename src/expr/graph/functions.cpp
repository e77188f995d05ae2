#include "expr/graph/functions.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "nablacl/core/error.hpp"

namespace nablacl::expr {
namespace {

using Arguments = const WideReal*;

/// The power of two that is nearest to the a[1]-th root of |a[0]|, or 1 if there is none.
WideReal BinaryRoot(Arguments a) { return std::isnormal(a[0]) ? std::exp2(std::rint(std::logb(a[0]) / a[1])) : 1; }

using enum Symmetry;
// clang-format off
#define UNARY(name, symmetry) Function{#name, 1, [](Arguments a) { return std::name(a[0]); }, symmetry}
#define BINARY(name) Function{#name, 2, [](Arguments a) { return std::name(a[0], a[1]); }}

constexpr Function kFunctions[] = {
    UNARY(sin, kOdd), UNARY(cos, kEven), UNARY(tan, kOdd), UNARY(asin, kOdd), UNARY(acos, kNone), UNARY(atan, kOdd),
    UNARY(sinh, kOdd), UNARY(cosh, kEven), UNARY(tanh, kOdd), UNARY(asinh, kOdd), UNARY(acosh, kNone),
    UNARY(atanh, kOdd), UNARY(exp, kNone), UNARY(exp2, kNone), UNARY(expm1, kNone), UNARY(log, kNone),
    UNARY(log2, kNone), UNARY(log10, kNone), UNARY(log1p, kNone), UNARY(sqrt, kNone), UNARY(cbrt, kOdd),
    UNARY(erf, kOdd), UNARY(erfc, kNone), UNARY(tgamma, kNone), UNARY(lgamma, kNone), UNARY(floor, kNone),
    UNARY(ceil, kNone), UNARY(round, kOdd), UNARY(rint, kOdd), UNARY(trunc, kOdd), UNARY(fabs, kEven),
    BINARY(pow), BINARY(atan2), BINARY(hypot), BINARY(fmod), BINARY(remainder), BINARY(fmin), BINARY(fmax),
    BINARY(fdim), BINARY(copysign),
    {"sign", 1, [](Arguments a) { return a[0] > 0 ? 1.0L : a[0] < 0 ? -1.0L : 0.0L; }, kOdd},
    {"reciprocal", 1, [](Arguments a) { return 1 / a[0]; }, kOdd, false},
    {"is_less", 2, [](Arguments a) { return a[0] < a[1] ? 1.0L : 0.0L; }, kNone, false},
    {"is_at_most", 2, [](Arguments a) { return a[0] <= a[1] ? 1.0L : 0.0L; }, kNone, false},
    {"choose", 3, [](Arguments a) { return a[0] != 0 ? a[1] : a[2]; }, kNone, false},
    {"any_parity", 1, [](Arguments a) { return a[0]; }, kNone, false},
    // Unlike C's fmin and fmax, these two pass a NaN on.
    {"smaller", 2, [](Arguments a) { return a[0] < a[1] || std::isnan(a[0]) ? a[0] : a[1]; }, kNone, false},
    {"larger", 2, [](Arguments a) { return a[0] > a[1] || std::isnan(a[0]) ? a[0] : a[1]; }, kNone, false},
    // The length of a vector, even if its square is out of range.
    {"modulus", 3, [](Arguments a) { return std::hypot(a[0], a[1], a[2]); }, kEven, false},
    // (symbol, k²): the symbol, but 0 where it is infinite at k = 0.
    {"without_pole", 2, [](Arguments a) { return a[1] == 0 && std::isinf(a[0]) ? 0 : a[0]; }, kOdd, false},
    // Its argument, computed as it stands: no factor is moved out of it.
    {"grouped", 1, [](Arguments a) { return a[0]; }, kOdd, false},
    {"binary_root", 2, BinaryRoot, kNone, false},  // only on the host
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
