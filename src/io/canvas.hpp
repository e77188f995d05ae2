#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "nablacl/io/files.hpp"

namespace nablacl::io {

using Colour = std::array<std::uint8_t, 3>;

constexpr Colour kInk = {40, 40, 40};

/// In pixels, from the top left.
struct Rectangle {
  int left = 0;
  int top = 0;
  int width = 0;
  int height = 0;

  int Right() const { return left + width; }
  int Bottom() const { return top + height; }
};

enum class Align { kLeft, kCentre, kRight };

/// A white image to draw on. What falls outside it is dropped.
class Canvas {
 public:
  static constexpr int kTextHeight = 16;

  Canvas(int width, int height);

  void Set(int x, int y, Colour colour) {
    if (x >= 0 && x < width_ && y >= 0 && y < height_) pixels_[static_cast<std::size_t>(y) * width_ + x] = colour;
  }
  void Fill(const Rectangle& area, Colour colour);
  /// A border just outside `area`.
  void Frame(const Rectangle& area);
  /// Two pixels wide.
  void Line(double x0, double y0, double x1, double y1, Colour colour);
  /// ASCII; other characters show as '?'.
  void Text(int x, int top, std::string text, Align align = Align::kLeft);

  void SavePng(const Path& path) const;

 private:
  int width_;
  int height_;
  std::vector<Colour> pixels_;
};

}  // namespace nablacl::io
