#pragma once

#include <cstdint>
#include <vector>

#include "line/line_source.hpp"

namespace nablacl::fft::native {

/// Beyond this length the lines in a vector outgrow every cache.
constexpr std::size_t kLongestCore = 1 << 16;

/// A complex forward transform of any length, in place in a core's cache. Places count values of type `cplx`.
class CoreTransform {
 public:
  explicit CoreTransform(int length);

  int Length() const { return length_; }
  /// Includes a spare place, which stands for element Length().
  int Room() const;
  std::uint32_t PlaceOfInput(int element) const;
  std::uint32_t PlaceOfResult(int element) const;

  /// Appends `transform(line, tables, ahead)`.
  void Append(line::LineSource& source) const;

 private:
  int length_;
  int padded_;  // longer if a large prime factor calls for Bluestein's algorithm
  std::vector<int> radices_, positions_;
};

}  // namespace nablacl::fft::native
