#include "io/axes.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace nablacl::io {

Colour ColourAt(const Palette& palette, double share) {
  if (std::isnan(share)) return {0, 200, 0};
  const double position = std::clamp(share, 0.0, 1.0) * (palette.size() - 1);
  const std::size_t low = std::min(static_cast<std::size_t>(position), palette.size() - 2);
  Colour colour;
  for (std::size_t channel = 0; channel < colour.size(); ++channel) {
    const int from = palette[low][channel], to = palette[low + 1][channel];
    colour[channel] = static_cast<std::uint8_t>(from + (to - from) * (position - static_cast<double>(low)));
  }
  return colour;
}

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

std::vector<Tick> Scale::Ticks(int pixels, int gap) const {
  const ValueRange even = is_logarithmic ? ValueRange{std::log10(range[0]), std::log10(range[1])} : range;
  const double least = (even[1] - even[0]) * gap / pixels, decade = std::pow(10, std::floor(std::log10(least)));
  const double round = decade * (least <= 2 * decade ? 2 : least <= 5 * decade ? 5 : 10);
  const double spacing = is_logarithmic ? std::ceil(least) : round;
  std::vector<Tick> ticks;
  for (int count = 0; count <= pixels / gap; ++count) {
    const double place = (std::ceil(even[0] / spacing) + count) * spacing;
    if (!(place <= even[1])) break;
    const double value = is_logarithmic ? std::pow(10, place) : place;
    ticks.push_back(
        {static_cast<int>(ShareOf(value) * (pixels - 1)), fmt::format("{:.{}g}", value, is_logarithmic ? 4 : 9)});
  }
  return ticks;
}

void DrawAxes(Canvas& canvas, const Rectangle& area, const std::string& title, const std::string& x_name,
              const Scale& x, const Scale& y) {
  constexpr int kMark = 6;
  constexpr Colour kGridLine = {228, 228, 228};
  for (const Tick& tick : x.Ticks(area.width, 80)) {
    canvas.Fill({area.left + tick.offset, area.top, 1, area.height + kMark}, kGridLine);
    canvas.Text(area.left + tick.offset, area.Bottom() + kMark + 3, tick.label, Align::kCentre);
  }
  for (const Tick& tick : y.Ticks(area.height, 36)) {
    const int row = area.Bottom() - 1 - tick.offset;
    canvas.Fill({area.left - kMark, row, area.width + kMark, 1}, kGridLine);
    canvas.Text(area.left - kMark - 2, row - Canvas::kTextHeight / 2, tick.label, Align::kRight);
  }
  canvas.Frame(area);
  canvas.Text(area.left, area.top - Canvas::kTextHeight - 10, title);
  canvas.Text(area.left + area.width / 2, area.Bottom() + Canvas::kTextHeight + 14, x_name, Align::kCentre);
}

}  // namespace nablacl::io
