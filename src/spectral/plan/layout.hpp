#pragma once

#include <cstddef>
#include <initializer_list>
#include <string>

namespace nablacl::spectral {

/// How an array of fields lies in memory, counted in cells. A cell is one `cplx`: as many neighbouring x modes as
/// there are lanes. Cells come in tiles, which stay together.
struct Layout {
  enum class Index { kField, kTile, kY, kZ };
  struct Extents {
    int fields = 1, cells = 1, y = 1, z = 1;
    int tile = 1;  ///< divides `cells`
  };

  /// `order` lists the indices from the slowest to the fastest.
  Layout(const Extents& sizes, std::initializer_list<Index> order);

  std::size_t At(int field, int cell, int y, int z) const;
  /// As a `Layout` of kernels/spectral/modes.cl.
  std::string Code() const;

  Extents extents;
  std::size_t field_stride = 0, tile_stride = 0, y_stride = 0, z_stride = 0;
  std::size_t size = 0;
};

constexpr std::size_t CeilDivide(std::size_t a, std::size_t b) { return (a + b - 1) / b; }
constexpr int RoundUp(int a, int multiple) { return (a + multiple - 1) / multiple * multiple; }

}  // namespace nablacl::spectral
