#include "spectral/basis/band.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <string>

#include "expr/graph/algebra.hpp"
#include "nablacl/core/error.hpp"

namespace nablacl::spectral {
namespace {

/// The share of an axis's length below which modes are kept. A product's mode aliases if it wraps around the grid. A
/// shift by half a cell turns the sign of those that wrap along an odd number of axes, so the nearest that remain wrap
/// along two, √2 lengths away; or twice, on a line.
double RadiusOf(const Grid& grid, double degree, Truncation truncation) {
  if (truncation != Truncation::kBox && grid.HasChebyshevAxis())
    throw InputError("a chebyshev axis has no sphere of modes");
  if (truncation != Truncation::kSphereWithShifts) return 1 / (degree + 1);
  for (int axis = 0; axis < grid.Dimensions(); ++axis) {
    if (grid.HasWalls(axis)) throw InputError("phase shifts need a periodic box, since walls cannot be shifted");
  }
  return (grid.Dimensions() > 1 ? std::numbers::sqrt2 : 2) / (degree + 1);
}

/// In whole numbers, so that the host and all devices agree on each mode.
void CutToSphere(Band& band, double radius) {
  constexpr double kMostReach = 1 << 28;
  const double longest = std::ranges::max(band.axes, {}, &BandAxis::length).length;
  const double square = std::max(std::pow(radius * longest, 2), 1.0);
  if (square > kMostReach) throw InputError("a sphere of modes can reach up to mode 16384");
  const double scale = std::exp2(std::floor(std::log2(kMostReach / square)));
  band.reach = static_cast<int>(std::ceil(scale * square * (1 - 1e-12))) - 1;
  for (BandAxis& axis : band.axes)
    axis.weight = static_cast<int>(std::min(std::ceil(scale * std::pow(longest / axis.length, 2)), band.reach + 1.0));
}

}  // namespace

bool Band::IsInSphere(const std::array<int, 3>& mode) const {
  std::int64_t sum = 0;
  for (int axis = 0; axis < dimensions; ++axis) sum += std::int64_t{axes[axis].weight} * mode[axis] * mode[axis];
  return sum <= reach;
}

AxisMask Band::NyquistAxes() const {
  AxisMask mask = 0;
  for (int axis = 0; axis < dimensions; ++axis) mask |= axes[axis].KeepsNyquist() ? 1U << axis : 0;
  return mask;
}

std::size_t Band::TotalLength() const { return std::size_t{1} * axes[0].length * axes[1].length * axes[2].length; }

Band MakeBand(const Grid& grid, Space space, const Degrees& degrees, Truncation truncation) {
  Band band{.dimensions = grid.Dimensions()};
  const double radius = RadiusOf(grid, degrees[0], truncation);
  for (int index = 0; index < grid.Dimensions(); ++index) {
    BandAxis& axis = band.axes[index];
    const int points = static_cast<int>(grid.Points(index));
    const double degree = degrees.at(index);
    if (truncation != Truncation::kBox && degree != degrees[0])
      throw InputError("a sphere of modes needs the same dealiasing along all axes");
    axis.basis = grid.BasisOf(index);
    axis.length = axis.HasWalls() || space.IsOpen(index) ? 2 * points : points;
    axis.points = space.kind == Space::kDoubled && space.IsOpen(index) ? axis.length : points;
    const double edge =
        truncation == Truncation::kSphereWithShifts ? std::min(radius, 0.5) * axis.length : axis.length / (degree + 1);
    axis.limit =
        degree <= 1 && truncation == Truncation::kBox ? axis.length / 2 : static_cast<int>(std::ceil(edge)) - 1;
    if (grid.IsChebyshev(index)) axis.limit = std::min(axis.limit, points - 1);
    axis.modes = index == 0 || axis.HasWalls() ? axis.limit + 1 : std::min(2 * axis.limit + 1, axis.length);
  }
  if (truncation != Truncation::kBox && band.dimensions > 1) CutToSphere(band, radius);
  return band;
}

std::vector<std::array<int, 3>> SampleModes(const Band& band) {
  std::vector<std::array<int, 3>> modes = {{0, 0, 0}};
  for (int axis = 0; axis < band.dimensions; ++axis) {
    const std::vector<std::array<int, 3>> across = modes;
    for (int rung = 1; rung < 4 * band[axis].limit; rung *= 4) {
      for (std::array<int, 3> mode : across) {
        mode.at(axis) = std::min(rung, band[axis].limit);
        modes.push_back(mode);
        mode.at(axis) *= -1;
        if (axis > 0) modes.push_back(mode);
      }
    }
  }
  return modes;
}

expr::Term SpacingOf(expr::Graph& graph, int axis) {
  return graph.Number("spacing " + std::to_string(axis), graph.grid.Spacing(axis));
}

expr::Term BelowNyquist(expr::Graph& graph, const Band& band, int axis) {
  return Less(expr::Apply("fabs", {graph.Wavenumber(axis)}), (band[axis].length - 1) / 2.0 * graph.Fundamental(axis));
}

}  // namespace nablacl::spectral
