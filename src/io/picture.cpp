#include "nablacl/io/picture.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include <numeric>
#include "io/axes.hpp"

namespace nablacl::io {
namespace {

/// The two grid points around a pixel, and the share of the second.
struct Neighbours {
  std::size_t first;
  std::size_t second;
  double share;
};

std::vector<Neighbours> NeighboursAlong(const Grid& grid, int axis, int pixels) {
  const std::size_t points = grid.Points(axis);
  std::vector<Neighbours> all;
  for (int pixel = 0; pixel < pixels; ++pixel) {
    const double position =
        std::max(0.0, grid.IndexAt(axis, grid.Origin(axis) + (pixel + 0.5) / pixels * grid.Length(axis)));
    const auto first = static_cast<std::size_t>(position);
    const std::size_t second = grid.HasWalls(axis) ? std::min(first + 1, points - 1) : (first + 1) % points;
    all.push_back({first, second, position - static_cast<double>(first)});
  }
  return all;
}

/// Keeps the box's proportions, within limits.
Rectangle PlaneArea(const Grid& grid, int across, int up, bool is_in_space) {
  const auto side =
      static_cast<double>(std::clamp<std::size_t>(std::max(grid.Points(across), grid.Points(up)), 512, kMostPixels));
  const double aspect = is_in_space ? std::clamp(grid.Length(across) / grid.Length(up), 0.5, 8.0) : 2.5;
  return {kLeft, kTop, static_cast<int>(side * std::min(aspect, 1.0)), static_cast<int>(side / std::max(aspect, 1.0))};
}

void DrawColourBar(Canvas& canvas, const Rectangle& bar, const Palette& palette, const ValueRange& range) {
  for (int row = 0; row < bar.height; ++row) {
    canvas.Fill({bar.left, bar.Bottom() - 1 - row, bar.width, 1}, ColourAt(palette, (row + 0.5) / bar.height));
  }
  canvas.Frame(bar);
  for (const Tick& tick : Scale{range}.Ticks(bar.height, 36)) {
    canvas.Text(bar.Right() + 8, bar.Bottom() - tick.offset - Canvas::kTextHeight / 2, tick.label);
  }
}

Canvas DrawPlane(const std::string& title, const Region& region, std::span<const double> values,
                 const std::optional<ValueRange>& chosen_range, std::array<char, 2> names) {
  ValueRange range = chosen_range ? *chosen_range : RangeOf(values);
  const double reach = std::max(-range[0], range[1]);
  const bool around_zero = chosen_range ? range[0] == -range[1] : std::min(-range[0], range[1]) > 0.1 * reach;
  if (around_zero) range = {-reach, reach};
  const Palette& palette = around_zero ? kAroundZero : kRising;

  const Grid& grid = region.grid;
  const int up = region.FreeAxes()[0], across = region.FreeAxes()[1];
  const Rectangle area = PlaneArea(grid, across, up, names[0] != 't'),
                  bar = {area.Right() + 20, area.top, 18, area.height};
  Canvas canvas(bar.Right() + kLeft, area.Bottom() + kBottom);
  const auto extent = [&](int axis) { return ValueRange{grid.Origin(axis), grid.Origin(axis) + grid.Length(axis)}; };
  DrawAxes(canvas, area, title, {names[0]}, {extent(across)}, {extent(up)});
  canvas.Text(20, area.top + (area.height - Canvas::kTextHeight) / 2, {names[1]});
  DrawColourBar(canvas, bar, palette, range);

  const std::vector<Neighbours> columns = NeighboursAlong(grid, across, area.width);
  int y = area.Bottom();
  for (const Neighbours& row : NeighboursAlong(grid, up, area.height)) {
    const double *lower = &values[row.first * grid.Points(across)], *upper = &values[row.second * grid.Points(across)];
    int x = area.left;
    --y;
    for (const auto& [first, second, share] : columns) {
      const double below = lower[first] + share * (lower[second] - lower[first]);
      const double above = upper[first] + share * (upper[second] - upper[first]);
      canvas.Set(x++, y, ColourAt(palette, Scale{range}.ShareOf(below + row.share * (above - below))));
    }
  }
  return canvas;
}

}  // namespace

void SavePicture(const Path& path, const std::string& title, const Region& region, std::span<const double> values,
                 const std::optional<ValueRange>& range) {
  const std::vector<int> axes = region.FreeAxes();
  if (axes.size() == 2)
    return DrawPlane(title, region, values, range, {AxisName(axes[1]), AxisName(axes[0])}).SavePng(path);
  SavePlot(path, {{.title = title,
                   .x_name = {AxisName(axes.at(0))},
                   .curves = {{region.Coordinates(axes[0]), {values.begin(), values.end()}}},
                   .range = range}});
}

void SaveSpaceTime(const Path& path, const std::string& title, const Region& line, std::span<const double> times,
                   const std::function<std::vector<double>(std::size_t)>& read,
                   const std::optional<ValueRange>& range) {
  if (times.size() < 2) return;
  // The nearest time serves each column, since the last interval may be shorter than the others.
  const int axis = line.FreeAxes().at(0);
  const std::size_t columns = std::clamp<std::size_t>(times.size(), 1024, kMostPixels), points = line.Extent(axis);
  const Grid plane({columns, points}, {times.back() - times.front(), line.grid.Length(axis)},
                   {times.front(), line.grid.Origin(axis)}, {Basis::kCosine, line.grid.BasisOf(axis)});
  std::vector<double> values(columns * points), now = read(0);
  for (std::size_t column = 0, record = 0; column < columns; ++column) {
    const std::size_t before = record;
    while (record + 1 < times.size() && std::midpoint(times[record], times[record + 1]) < plane.Coordinate(0, column))
      ++record;
    if (record != before) now = read(record);
    for (std::size_t point = 0; point < points; ++point) values[point * columns + column] = now[point];
  }
  DrawPlane(title, {plane}, values, range, {'t', AxisName(axis)}).SavePng(path);
}

}  // namespace nablacl::io
