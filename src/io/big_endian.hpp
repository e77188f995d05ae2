#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <string>

namespace nablacl::io {

/// As netCDF and PNG store numbers.
template <class Number>
void AppendBigEndian(std::string& bytes, Number number) {
  auto raw = std::bit_cast<std::array<char, sizeof(Number)>>(number);
  if constexpr (std::endian::native == std::endian::little) std::ranges::reverse(raw);
  bytes.append(raw.data(), raw.size());
}

}  // namespace nablacl::io
