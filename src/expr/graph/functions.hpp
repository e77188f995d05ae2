#pragma once

#include <span>
#include <string_view>

namespace nablacl::expr {

/// The host computes with this, so that no factor on the way to a double overflows: (a/b)^36 becomes a^36 · b^−36.
using WideReal = long double;

/// What f(−a, ...) is.
enum class Symmetry { kNone, kEven, kOdd };

/// A pointwise function of real numbers.
struct Function {
  std::string_view name;  ///< in OpenCL C; kernels/codegen/numbers.cl defines those that are not built in there
  int arity;
  WideReal (*host)(const WideReal* arguments);
  Symmetry symmetry = Symmetry::kNone;
  bool in_language = true;  ///< whether users call it by this name
};

/// A node's tag indexes this.
std::span<const Function> Functions();

/// The index of a function that exists.
int FunctionIndex(std::string_view name);

}  // namespace nablacl::expr
