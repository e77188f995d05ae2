#pragma once

#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include "nablacl/backend/buffer.hpp"

namespace nablacl {

/// Where one array lies in a buffer. Lists are in x, y, z order, and x runs fastest. Offsets and strides count the
/// array's numbers: reals, or complex numbers if the array is complex.
struct ArrayLayout {
  std::vector<std::size_t> points;   ///< without ghost cells. An operator takes an empty list for its own grid's.
  std::vector<std::size_t> ghosts;   ///< on each side: one count for each axis, or one for all
  std::size_t components = 1;        ///< that alternate in each cell
  std::size_t component = 0;         ///< which of them this array is
  std::size_t members = 1;           ///< of a batch, which follow each other
  std::size_t offset = 0;            ///< of the first cell, ghost or not
  std::vector<std::size_t> strides;  ///< for any other arrangement: from a cell to the next along each axis
  std::optional<std::size_t> member_stride;  ///< the same from one member to the next
};

/// An array inside a buffer, which it keeps alive.
///
///     View density(state, {.points = {nx, ny}, .ghosts = {2}, .components = 4});
///     View energy = density.Component(3);
struct View {
  /// T may be a vector or a struct: only the numbers in it count.
  template <class T>
  View(const Buffer<T>& typed, ArrayLayout place) : buffer(typed), type(ElementTypeOf<T>()), layout(std::move(place)) {}
  View(cl::Buffer plain, ArrayLayout place) : buffer(std::move(plain)), layout(std::move(place)) {}

  View Component(std::size_t index) const {
    View other = *this;
    other.layout.component = index;
    return other;
  }

  cl::Buffer buffer;
  ElementType type;  ///< Unknown for plain memory.
  ArrayLayout layout;
};

}  // namespace nablacl
