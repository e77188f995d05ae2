#include "spectral/basis/band.hpp"

#include <algorithm>
#include <cmath>

#include "expr/graph/algebra.hpp"

namespace nablacl::spectral {

AxisMask Band::NyquistAxes() const {
  AxisMask mask = 0;
  for (int axis = 0; axis < dimensions; ++axis) mask |= axes[axis].KeepsNyquist() ? 1U << axis : 0;
  return mask;
}

std::size_t Band::TotalLength() const { return std::size_t{1} * axes[0].length * axes[1].length * axes[2].length; }

Band MakeBand(const Grid& grid, Space space, double degree) {
  Band band{.dimensions = grid.Dimensions()};
  for (int index = 0; index < grid.Dimensions(); ++index) {
    BandAxis& axis = band.axes[index];
    const int points = static_cast<int>(grid.Points(index));
    axis.basis = grid.BasisOf(index);
    axis.length = axis.HasWalls() || space != Space::kGrid ? 2 * points : points;
    axis.points = space == Space::kDoubled ? axis.length : points;
    axis.limit = degree <= 1 ? axis.length / 2 : static_cast<int>(std::ceil(axis.length / (degree + 1))) - 1;
    axis.modes = index == 0 || axis.HasWalls() ? axis.limit + 1 : std::min(2 * axis.limit + 1, axis.length);
  }
  return band;
}

expr::Term BelowNyquist(expr::Graph& graph, const Band& band, int axis) {
  return Less(expr::Apply("fabs", {graph.Wavenumber(axis)}),
              (band[axis].length - 1) * graph.grid.Fundamental(axis) / 2);
}

}  // namespace nablacl::spectral
