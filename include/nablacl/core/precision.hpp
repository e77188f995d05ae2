#pragma once

#include <cstddef>
#include <string_view>

namespace nablacl {

enum class Precision { kHalf, kSingle, kDouble };

/// The size of one real number.
constexpr std::size_t BytesOf(Precision precision) {
  return precision == Precision::kDouble ? 8 : precision == Precision::kSingle ? 4 : 2;
}

/// "half", "single" or "double".
constexpr std::string_view NameOf(Precision precision) {
  return precision == Precision::kDouble ? "double" : precision == Precision::kSingle ? "single" : "half";
}

/// "half", "float" or "double".
constexpr std::string_view OpenclTypeOf(Precision precision) {
  return precision == Precision::kSingle ? "float" : NameOf(precision);
}

}  // namespace nablacl
