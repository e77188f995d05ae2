#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>
#include <utility>

namespace nablacl {

/// A type as the host and OpenCL C can both tell it: `lanes` numbers of one kind, or a struct of `bytes`.
struct ElementType {
  enum class Kind : std::uint8_t { kUnknown, kStruct, kSigned, kUnsigned, kFloating };

  Kind kind = Kind::kUnknown;
  std::uint8_t lanes = 1;  ///< Three-element vectors count as four, as they are stored.
  std::uint32_t bytes = 0;

  constexpr bool IsNumeric() const { return kind >= Kind::kSigned; }
  constexpr std::size_t LaneBytes() const { return bytes / lanes; }
  /// "double", "uint4", "a struct of 24 bytes".
  std::string Name() const;

  friend constexpr bool operator==(ElementType a, ElementType b) {
    return a.kind == b.kind && a.lanes == b.lanes && a.bytes == b.bytes;
  }
  friend constexpr bool operator!=(ElementType a, ElementType b) { return !(a == b); }
};

namespace detail {

// The number that a vector type is made of: cl_float4 and its kin have an array `s`, std::complex has `imag()`.
template <class T, std::enable_if_t<std::is_union_v<T>, int> = 0>
auto LaneOf(int) -> std::decay_t<decltype(std::declval<T&>().s[0])>;
template <class T>
auto LaneOf(int) -> decltype(std::declval<const T&>().imag());
template <class T>
T LaneOf(...);

}  // namespace detail

template <class T>
constexpr ElementType ElementTypeOf() {
  static_assert(std::is_trivially_copyable_v<T> && !std::is_pointer_v<T>, "only plain data can go to a device");
  using Kind = ElementType::Kind;
  using Lane = decltype(detail::LaneOf<T>(0));
  if constexpr (std::is_enum_v<T>) {
    return ElementTypeOf<std::underlying_type_t<T>>();
  } else if constexpr (std::is_arithmetic_v<T>) {
    static_assert(sizeof(T) <= 8, "OpenCL C has no number this wide");
    return {std::is_floating_point_v<T> ? Kind::kFloating
            : std::is_signed_v<T>       ? Kind::kSigned
                                        : Kind::kUnsigned,
            1, sizeof(T)};
  } else if constexpr (std::is_arithmetic_v<Lane>) {
    constexpr ElementType kLane = ElementTypeOf<Lane>();
    return {kLane.kind, sizeof(T) / kLane.bytes, sizeof(T)};
  } else {
    return {Kind::kStruct, 1, sizeof(T)};
  }
}

}  // namespace nablacl
