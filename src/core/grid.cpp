#include "nablacl/core/grid.hpp"

#include <fmt/format.h>

#include <cmath>
#include <functional>
#include <numbers>
#include <numeric>
#include <utility>

#include <algorithm>
#include "nablacl/core/error.hpp"

namespace nablacl {
namespace {

template <class T>
std::vector<T> ForEachAxis(std::vector<T> values, std::size_t axes, const char* name) {
  if (values.size() == 1) return std::vector<T>(axes, values.front());
  if (values.size() != axes) {
    throw InputError(fmt::format("the grid has {} axes, but its {} has {} entries", axes, name, values.size()));
  }
  return values;
}

}  // namespace

Grid::Grid(std::vector<std::size_t> points, std::vector<double> length, std::vector<double> origin,
           std::vector<Basis> basis)
    : points_(std::move(points)) {
  if (points_.empty() || points_.size() > 3) {
    throw InputError(fmt::format("a grid has 1 to 3 axes, not {}", points_.size()));
  }
  length_ = ForEachAxis(std::move(length), points_.size(), "length");
  origin_ = ForEachAxis(std::move(origin), points_.size(), "origin");
  basis_ = ForEachAxis(std::move(basis), points_.size(), "basis");
  double total = 1;
  for (int axis = 0; axis < Dimensions(); ++axis) {
    if (points_[axis] < 1 || points_[axis] > kMostPointsPerAxis) {
      throw InputError(fmt::format("the grid has {} points along {}; an axis takes 1 to {}", points_[axis],
                                   AxisName(axis), kMostPointsPerAxis));
    }
    if (!std::isfinite(length_[axis]) || length_[axis] <= 0) {
      throw InputError(fmt::format("the length along {} must be positive, not {}", AxisName(axis), length_[axis]));
    }
    if (!std::isfinite(origin_[axis])) throw InputError(fmt::format("the origin of {} is not finite", AxisName(axis)));
    if (IsChebyshev(axis) && axis + 1 < Dimensions())
      throw InputError(fmt::format("only the last axis, {}, can be chebyshev", AxisName(Dimensions() - 1)));
    if (IsChebyshev(axis) && (points_[axis] < 8 || points_[axis] > 4096))
      throw InputError(fmt::format("a chebyshev axis takes 8 to 4096 points, not {}", points_[axis]));
    total *= static_cast<double>(points_[axis]);
  }
  // Byte counts must not overflow, whatever the number of fields.
  if (total > 0x1p44)
    throw InputError(fmt::format("a grid of {:.3g} points is too large for any device's memory", total));
}

double Grid::Coordinate(int axis, std::size_t index) const {
  if (IsChebyshev(axis)) {
    const double angle = std::numbers::pi * (static_cast<double>(index) + 0.5) / static_cast<double>(Points(axis));
    return Origin(axis) + Length(axis) * std::pow(std::sin(angle / 2), 2);
  }
  return Origin(axis) + (static_cast<double>(index) + (HasWalls(axis) ? 0.5 : 0)) * Spacing(axis);
}

double Grid::IndexAt(int axis, double coordinate) const {
  double share = (coordinate - Origin(axis)) / Length(axis);
  if (IsChebyshev(axis)) share = std::acos(std::clamp(1 - 2 * share, -1.0, 1.0)) / std::numbers::pi;
  return share * static_cast<double>(Points(axis)) - (HasWalls(axis) ? 0.5 : 0);
}

double Grid::Fundamental(int axis) const { return (HasWalls(axis) ? 1 : 2) * std::numbers::pi / Length(axis); }

double Grid::ShellWidth() const {
  double width = TotalPoints() == 1 ? Fundamental(0) : 0;
  for (int axis = 0; axis < Dimensions(); ++axis) {
    if (Points(axis) > 1 && (axis == 0 || !IsChebyshev(axis))) width = std::max(width, Fundamental(axis));
  }
  return width;
}

std::vector<std::string> ComponentSuffixes(const std::vector<int>& shape) {
  const char first = std::ranges::any_of(shape, [](int extent) { return extent > 3; }) ? '1' : 'x';
  std::vector<std::string> suffixes = {shape.empty() ? "" : "."};
  for (const int extent : shape) {
    for (const std::string& start : std::exchange(suffixes, {})) {
      for (int index = 0; index < extent; ++index) suffixes.push_back(start + static_cast<char>(first + index));
    }
  }
  return suffixes;
}

double Grid::Volume() const { return std::accumulate(length_.begin(), length_.end(), 1.0, std::multiplies()); }

}  // namespace nablacl
