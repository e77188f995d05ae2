#include "nablacl/io/picture.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "io/canvas.hpp"

namespace nablacl::io {
namespace {

// Margins around each drawing area, in pixels.
constexpr int kLeft = 130, kTop = 40, kBottom = 56, kRight = 40;
constexpr int kPanelWidth = 640, kPanelHeight = 320;

using Palette = std::array<Colour, 5>;
constexpr Palette kAroundZero = {{{20, 50, 120}, {90, 150, 205}, {247, 247, 247}, {225, 120, 90}, {125, 10, 30}}};
constexpr Palette kRising = {{{15, 10, 50}, {90, 35, 125}, {190, 65, 105}, {248, 150, 70}, {252, 248, 190}}};
constexpr Colour kNotFinite = {0, 200, 0}, kCurve = {30, 100, 190}, kGridLine = {228, 228, 228};

Colour ColourAt(const Palette& palette, double share) {
  if (std::isnan(share)) return kNotFinite;
  const double position = std::clamp(share, 0.0, 1.0) * (palette.size() - 1);
  const std::size_t low = std::min(static_cast<std::size_t>(position), palette.size() - 2);
  Colour colour;
  for (std::size_t channel = 0; channel < colour.size(); ++channel) {
    const int from = palette[low][channel], to = palette[low + 1][channel];
    colour[channel] = static_cast<std::uint8_t>(from + (to - from) * (position - static_cast<double>(low)));
  }
  return colour;
}

/// Of the finite values, and widened if they differ by rounding at most.
ValueRange RangeOf(std::span<const double> values) {
  constexpr double kLargest = 1e300, kSmallest = 1e-290;  // so that ticks can be computed
  double low = kLargest, high = -kLargest;
  for (const double value : values) {
    if (!(std::abs(value) < kLargest)) continue;
    low = std::min(low, value);
    high = std::max(high, value);
  }
  const double size = std::max(std::abs(low), std::abs(high));
  if (low > high || size < kSmallest) return {-1, 1};
  return high - low > 1e-7 * size ? ValueRange{low, high} : ValueRange{low - 1e-3 * size, high + 1e-3 * size};
}

double ShareOf(const ValueRange& range, double value) { return (value - range[0]) / (range[1] - range[0]); }

struct Tick {
  int offset;  // pixels from the low end
  std::string label;
};

/// Round numbers in `range`, at least `gap` pixels apart on an axis of `pixels`.
std::vector<Tick> Ticks(const ValueRange& range, int pixels, int gap) {
  const double least = (range[1] - range[0]) * gap / pixels, decade = std::pow(10, std::floor(std::log10(least)));
  const double spacing = decade * (least <= 2 * decade ? 2 : least <= 5 * decade ? 5 : 10);
  std::vector<Tick> ticks;
  for (int count = 0; count <= pixels / gap; ++count) {
    const double value = (std::ceil(range[0] / spacing) + count) * spacing;
    if (!(value <= range[1])) break;
    ticks.push_back({static_cast<int>(ShareOf(range, value) * (pixels - 1)), fmt::format("{:.9g}", value)});
  }
  return ticks;
}

void DrawAxes(Canvas& canvas, const Rectangle& area, const std::string& title, const std::string& x_name,
              const ValueRange& x_range, const ValueRange& y_range) {
  constexpr int kMark = 6;
  for (const Tick& tick : Ticks(x_range, area.width, 80)) {
    canvas.Fill({area.left + tick.offset, area.top, 1, area.height + kMark}, kGridLine);
    canvas.Text(area.left + tick.offset, area.Bottom() + kMark + 3, tick.label, Align::kCentre);
  }
  for (const Tick& tick : Ticks(y_range, area.height, 36)) {
    const int y = area.Bottom() - 1 - tick.offset;
    canvas.Fill({area.left - kMark, y, area.width + kMark, 1}, kGridLine);
    canvas.Text(area.left - kMark - 2, y - Canvas::kTextHeight / 2, tick.label, Align::kRight);
  }
  canvas.Frame(area);
  canvas.Text(area.left, area.top - Canvas::kTextHeight - 10, title);
  canvas.Text(area.left + area.width / 2, area.Bottom() + Canvas::kTextHeight + 14, x_name, Align::kCentre);
}

Canvas PanelCanvas(int columns, int rows) {
  return {columns * (kLeft + kPanelWidth + kRight), rows * (kTop + kPanelHeight + kBottom)};
}

struct Curve {
  std::string title;
  std::string x_name;
  std::span<const double> x;
  std::span<const double> y;
  ValueRange y_range;
};

void DrawPanel(Canvas& canvas, int column, int row, const Curve& curve) {
  const Rectangle area = {column * (kLeft + kPanelWidth + kRight) + kLeft, row * (kTop + kPanelHeight + kBottom) + kTop,
                          kPanelWidth, kPanelHeight};
  const ValueRange x_range = RangeOf(curve.x);
  DrawAxes(canvas, area, curve.title, curve.x_name, x_range, curve.y_range);
  const auto x = [&](std::size_t at) { return area.left + ShareOf(x_range, curve.x[at]) * area.width; };
  const auto y = [&](std::size_t at) {
    return area.Bottom() - std::clamp(ShareOf(curve.y_range, curve.y[at]), 0.0, 1.0) * area.height;
  };
  for (std::size_t at = 0; at < curve.x.size(); ++at) {
    if (!std::isfinite(x(at) + curve.y[at])) continue;
    const std::size_t from = at > 0 && std::isfinite(x(at - 1) + curve.y[at - 1]) ? at - 1 : at;
    canvas.Line(x(from), y(from), x(at), y(at), kCurve);
  }
}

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
Rectangle PlaneArea(const Grid& grid, int across, int up) {
  const auto side =
      static_cast<double>(std::clamp<std::size_t>(std::max(grid.Points(across), grid.Points(up)), 512, kMostPixels));
  const double aspect = std::clamp(grid.Length(across) / grid.Length(up), 0.5, 8.0);
  return {kLeft, kTop, static_cast<int>(side * std::min(aspect, 1.0)), static_cast<int>(side / std::max(aspect, 1.0))};
}

void DrawColourBar(Canvas& canvas, const Rectangle& bar, const Palette& palette, const ValueRange& range) {
  for (int row = 0; row < bar.height; ++row) {
    canvas.Fill({bar.left, bar.Bottom() - 1 - row, bar.width, 1}, ColourAt(palette, (row + 0.5) / bar.height));
  }
  canvas.Frame(bar);
  for (const Tick& tick : Ticks(range, bar.height, 36)) {
    canvas.Text(bar.Right() + 8, bar.Bottom() - tick.offset - Canvas::kTextHeight / 2, tick.label);
  }
}

Canvas DrawPlane(const std::string& title, const Region& region, std::span<const double> values,
                 const std::optional<ValueRange>& chosen_range) {
  ValueRange range = chosen_range ? *chosen_range : RangeOf(values);
  const double reach = std::max(-range[0], range[1]);
  const bool around_zero = chosen_range ? range[0] == -range[1] : std::min(-range[0], range[1]) > 0.1 * reach;
  if (around_zero) range = {-reach, reach};
  const Palette& palette = around_zero ? kAroundZero : kRising;

  const Grid& grid = region.grid;
  const int up = region.FreeAxes()[0], across = region.FreeAxes()[1];
  const Rectangle area = PlaneArea(grid, across, up), bar = {area.Right() + 20, area.top, 18, area.height};
  Canvas canvas(bar.Right() + kLeft, area.Bottom() + kBottom);
  const auto extent = [&](int axis) { return ValueRange{grid.Origin(axis), grid.Origin(axis) + grid.Length(axis)}; };
  DrawAxes(canvas, area, title, {AxisName(across)}, extent(across), extent(up));
  canvas.Text(20, area.top + (area.height - Canvas::kTextHeight) / 2, {AxisName(up)});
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
      canvas.Set(x++, y, ColourAt(palette, ShareOf(range, below + row.share * (above - below))));
    }
  }
  return canvas;
}

}  // namespace

void SavePicture(const Path& path, const std::string& title, const Region& region, std::span<const double> values,
                 const std::optional<ValueRange>& range) {
  const std::vector<int> axes = region.FreeAxes();
  if (axes.size() == 2) return DrawPlane(title, region, values, range).SavePng(path);
  Canvas canvas = PanelCanvas(1, 1);
  DrawPanel(canvas, 0, 0,
            {title, {AxisName(axes.at(0))}, region.Coordinates(axes[0]), values, range ? *range : RangeOf(values)});
  canvas.SavePng(path);
}

void SavePlot(const Path& path, const Table& table, const std::string& abscissa,
              const std::vector<std::string>& ordinates) {
  const int panels = static_cast<int>(std::min<std::size_t>(ordinates.size(), 12)), columns = panels > 2 ? 2 : 1;
  Canvas canvas = PanelCanvas(columns, (panels + columns - 1) / columns);
  for (int panel = 0; panel < panels; ++panel) {
    const std::vector<double>& values = table.Column(ordinates[panel]);
    DrawPanel(canvas, panel % columns, panel / columns,
              {ordinates[panel], abscissa, table.Column(abscissa), values, RangeOf(values)});
  }
  canvas.SavePng(path);
}

}  // namespace nablacl::io
