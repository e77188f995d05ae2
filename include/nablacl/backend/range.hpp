#pragma once

#include <array>
#include <cstddef>
#include <type_traits>

namespace nablacl {

/// Up to three sizes or offsets of any integer type, fastest axis first: `{nx, ny}`. A negative one is refused on use.
class Range {
 public:
  /// No axes: as a work-group size, it leaves the choice to the driver.
  constexpr Range() = default;

  template <class... Integers, std::enable_if_t<(std::is_integral_v<Integers> && ...), int> = 0>
  constexpr Range(Integers... values)  // NOLINT(google-explicit-constructor)
      : values_{static_cast<std::size_t>(values)...}, rank_(sizeof...(values)) {
    static_assert(sizeof...(values) <= 3, "a range has at most three axes");
  }

  constexpr unsigned Rank() const { return rank_; }
  constexpr std::size_t operator[](unsigned axis) const { return values_[axis]; }
  /// Null when there are no axes, as OpenCL wants it.
  constexpr const std::size_t* data() const { return rank_ == 0 ? nullptr : values_.data(); }

 private:
  std::array<std::size_t, 3> values_{};
  unsigned rank_ = 0;
};

/// Where a box starts within an array of `shape`. Both are in elements, fastest axis first.
struct BoxCorner {
  Range shape;
  Range origin;
};

}  // namespace nablacl
