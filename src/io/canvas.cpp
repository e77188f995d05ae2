#include "io/canvas.hpp"

#include <fmt/core.h>
#include <png.h>

#include <algorithm>
#include <cmath>

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-function"
#include <stb/stb_easy_font.h>
#pragma GCC diagnostic pop

#include "nablacl/core/error.hpp"

namespace nablacl::io {

Canvas::Canvas(int width, int height)
    : width_(width), height_(height), pixels_(static_cast<std::size_t>(width) * height, Colour{255, 255, 255}) {}

void Canvas::Fill(const Rectangle& area, Colour colour) {
  for (int y = area.top; y < area.Bottom(); ++y) {
    for (int x = area.left; x < area.Right(); ++x) Set(x, y, colour);
  }
}

void Canvas::Frame(const Rectangle& area) {
  for (const int y : {area.top - 1, area.Bottom()}) Fill({area.left - 1, y, area.width + 2, 1}, kInk);
  for (const int x : {area.left - 1, area.Right()}) Fill({x, area.top, 1, area.height}, kInk);
}

void Canvas::Line(double x0, double y0, double x1, double y1, Colour colour) {
  const int steps = 1 + static_cast<int>(std::max(std::abs(x1 - x0), std::abs(y1 - y0)));
  for (int step = 0; step <= steps; ++step) {
    const double share = static_cast<double>(step) / steps;
    Fill({static_cast<int>(std::lerp(x0, x1, share) - 0.5), static_cast<int>(std::lerp(y0, y1, share) - 0.5), 2, 2},
         colour);
  }
}

void Canvas::Text(int x, int top, std::string text, Align align) {
  constexpr int kScale = 2;
  constexpr std::size_t kLongestText = 100, kMostQuadsPerCharacter = 16;
  text.resize(std::min(text.size(), kLongestText));
  std::ranges::replace_if(text, [](char c) { return c < ' ' || c > '~'; }, '?');
  x -= stb_easy_font_width(text.data()) * kScale * static_cast<int>(align) / 2;

  // The font gives upright rectangles, as four vertices of x, y, z and a colour.
  std::vector<std::array<std::array<float, 4>, 4>> quads(text.size() * kMostQuadsPerCharacter);
  quads.resize(
      stb_easy_font_print(0, 0, text.data(), nullptr, quads.data(), static_cast<int>(quads.size() * sizeof(quads[0]))));
  const auto scaled = [](float value) { return static_cast<int>(value) * kScale; };
  for (const auto& [first, second, opposite, last] : quads) {
    Fill({x + scaled(first[0]), top + scaled(first[1]), scaled(opposite[0] - first[0]), scaled(opposite[1] - first[1])},
         kInk);
  }
}

void Canvas::SavePng(const Path& path) const {
  png_image image{.version = PNG_IMAGE_VERSION,
                  .width = static_cast<png_uint_32>(width_),
                  .height = static_cast<png_uint_32>(height_),
                  .format = PNG_FORMAT_RGB,
                  .flags = PNG_IMAGE_FLAG_FAST};
  png_alloc_size_t bytes = PNG_IMAGE_PNG_SIZE_MAX(image);
  const auto encoded = std::make_unique_for_overwrite<char[]>(bytes);
  if (!png_image_write_to_memory(&image, encoded.get(), &bytes, 0, pixels_.data(), 0, nullptr)) {
    throw Error(fmt::format("cannot encode {}: {}", path.native(), image.message));
  }
  WriteFile(path, {encoded.get(), bytes});
}

}  // namespace nablacl::io
