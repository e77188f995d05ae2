#pragma once

#include <array>
#include <string_view>

#include "nablacl/backend/view.hpp"
#include "nablacl/core/precision.hpp"

namespace nablacl {

/// A view with every default filled in, counted in reals.
struct Strided {
  enum { kMembers = 3, kParts, kAxes };

  /// Checks the view against its buffer, and throws an InputError that starts with `name`. `points` are those that the
  /// caller needs, or empty if the view must give them.
  Strided(const View& view, cl_context context, Precision precision, bool is_complex,
          const std::vector<std::size_t>& points, std::string_view name);

  std::size_t Count() const { return counts[0] * counts[1] * counts[2] * counts[kMembers] * counts[kParts]; }
  /// Whether no two of its numbers share a place, as far as nested strides can show it.
  bool IsApart() const;
  /// It errs towards true if the strides differ.
  bool Overlaps(const Strided& other) const;
  bool operator==(const Strided&) const = default;

  cl_mem root = nullptr;  ///< the buffer, or that of which it is a sub-buffer
  std::size_t offset = 0, offset_in_root = 0;
  std::array<std::size_t, kAxes> counts = {1, 1, 1, 1, 1};  ///< x, y, z, members, real and imaginary part
  std::array<std::size_t, kAxes> strides = {};              ///< 0 where the count is 1
};

}  // namespace nablacl
