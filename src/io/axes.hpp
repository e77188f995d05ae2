#pragma once

#include <cmath>
#include <span>
#include <string>
#include <vector>

#include "io/canvas.hpp"
#include "nablacl/io/picture.hpp"

// What pictures and plots share: colours, scales and the frame around a drawing.
namespace nablacl::io {

// Margins around each drawing area, in pixels.
constexpr int kLeft = 130, kTop = 40, kBottom = 56, kRight = 40;

using Palette = std::array<Colour, 5>;
constexpr Palette kAroundZero = {{{20, 50, 120}, {90, 150, 205}, {247, 247, 247}, {225, 120, 90}, {125, 10, 30}}};
constexpr Palette kRising = {{{15, 10, 50}, {90, 35, 125}, {190, 65, 105}, {248, 150, 70}, {252, 248, 190}}};

/// Green for a NaN.
Colour ColourAt(const Palette& palette, double share);

/// Of the finite values, and widened if they differ by rounding at most.
ValueRange RangeOf(std::span<const double> values);

struct Tick {
  int offset;  ///< pixels from the low end
  std::string label;
};

/// How values lie along an axis.
struct Scale {
  double ShareOf(double value) const {
    return is_logarithmic ? std::log(value / range[0]) / std::log(range[1] / range[0])
                          : (value - range[0]) / (range[1] - range[0]);
  }
  /// Round numbers, at least `gap` pixels apart on an axis of `pixels`.
  std::vector<Tick> Ticks(int pixels, int gap) const;

  ValueRange range;
  bool is_logarithmic = false;
};

void DrawAxes(Canvas& canvas, const Rectangle& area, const std::string& title, const std::string& x_name,
              const Scale& x, const Scale& y);

}  // namespace nablacl::io
