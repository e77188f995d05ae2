#include "spectral/plan/layout.hpp"

#include <fmt/format.h>

#include <iterator>

namespace nablacl::spectral {

Layout::Layout(const Extents& sizes, const Order& order) : extents(sizes), size(sizes.tile) {
  const auto nest = [&](std::size_t& stride, std::size_t count) {
    stride = size;
    size *= count;
  };
  for (auto index = std::rbegin(order); index != std::rend(order); ++index) {
    switch (*index) {
      case Index::kField: nest(field_stride, extents.fields); break;
      case Index::kTile: nest(tile_stride, extents.cells / extents.tile); break;
      case Index::kY: nest(y_stride, extents.y); break;
      case Index::kZ: nest(z_stride, extents.z); break;
    }
  }
}

std::size_t Layout::At(int field, int cell, int y, int z) const {
  return field * field_stride + cell / extents.tile * tile_stride + cell % extents.tile + y * y_stride + z * z_stride;
}

std::string Layout::Code() const {
  return fmt::format("{{{}, {}, {}, {}, {}, {}, {}}}", extents.cells, extents.y, extents.tile, field_stride,
                     tile_stride, y_stride, z_stride);
}

}  // namespace nablacl::spectral
