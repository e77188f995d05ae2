#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <vector>

#include "nablacl/core/grid.hpp"

namespace nablacl::io {

/// All of a grid, or the plane or line on which some axes are held at one point.
struct Region {
  Grid grid;
  std::array<std::optional<std::size_t>, 3> held;  ///< the index of that point, for x, y and z

  std::size_t Start(int axis) const { return held.at(axis).value_or(0); }
  std::size_t Extent(int axis) const { return held.at(axis) ? 1 : grid.Points(axis); }
  std::size_t Points() const { return Extent(0) * Extent(1) * Extent(2); }

  /// The axes that are not held, slowest first, as arrays are stored.
  std::vector<int> FreeAxes() const {
    std::vector<int> axes;
    for (int axis = grid.Dimensions() - 1; axis >= 0; --axis) {
      if (!held.at(axis)) axes.push_back(axis);
    }
    return axes;
  }

  std::vector<double> Coordinates(int axis) const {
    std::vector<double> values(Extent(axis));
    for (std::size_t index = 0; index < values.size(); ++index) {
      values[index] = grid.Coordinate(axis, Start(axis) + index);
    }
    return values;
  }
};

}  // namespace nablacl::io
