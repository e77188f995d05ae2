#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "core/arithmetic.hpp"

namespace nablacl::spectral {

/// How an array of fields lies in memory, counted in cells. A cell is one `cplx`: as many neighbouring x modes as
/// there are lanes. A tile is a run of cells along x that lies together in memory, whatever the order of the indices.
struct Layout {
  enum class Index { kField, kTile, kY, kZ };
  using Order = std::vector<Index>;  ///< from the slowest index to the fastest
  struct Extents {
    int fields = 1, cells = 1, y = 1, z = 1;
    int tile = 1;  ///< divides `cells`
  };

  Layout() = default;
  Layout(const Extents& sizes, const Order& order);

  std::size_t At(int field, int cell, int y, int z) const;
  /// As a `Layout` of kernels/spectral/modes.cl.
  std::string Code() const;

  Extents extents;
  std::size_t field_stride = 0, tile_stride = 0, y_stride = 0, z_stride = 0;
  std::size_t size = 0;
};

}  // namespace nablacl::spectral
