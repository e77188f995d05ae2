#pragma once

#include <cstddef>
#include <string>

#include "nablacl/backend/range.hpp"

namespace nablacl::detail {

/// "{64, 32}". A negative number shows as the caller wrote it.
inline std::string RangeText(const Range& range) {
  std::string text = "{";
  for (unsigned axis = 0; axis < range.Rank(); ++axis) {
    text.append(axis > 0 ? ", " : "").append(std::to_string(static_cast<std::ptrdiff_t>(range[axis])));
  }
  return text + '}';
}

}  // namespace nablacl::detail
