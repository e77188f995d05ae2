#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <functional>
#include "nablacl/io/files.hpp"
#include "nablacl/io/region.hpp"
#include "nablacl/io/table.hpp"

namespace nablacl::io {

/// Along a side of the picture of a plane.
constexpr std::size_t kMostPixels = 2048;

/// The lowest and the highest value that a picture tells apart.
using ValueRange = std::array<double, 2>;

/// Writes a PNG of the values on a plane, in colours, or on a line, as a curve. By default the range is theirs.
void SavePicture(const Path& path, const std::string& title, const Region& region, std::span<const double> values,
                 const std::optional<ValueRange>& range = {});

/// Writes a PNG of a line's values against time. `read` gives those at one of the ascending `times`.
void SaveSpaceTime(const Path& path, const std::string& title, const Region& line, std::span<const double> times,
                   const std::function<std::vector<double>(std::size_t)>& read,
                   const std::optional<ValueRange>& range = {});

/// Joins pictures into an animated PNG.
void SaveFilm(const Path& path, const std::vector<Path>& pictures);

struct Curve {
  std::vector<double> x, y;
};

struct Panel {
  std::string title, x_name;
  std::vector<Curve> curves;        ///< drawn from light to dark
  bool may_be_logarithmic = false;  ///< along an axis whose values are positive and span decades
  bool is_spectrum = false;         ///< then x is logarithmic if y is
  bool has_dots = false;            ///< in place of lines
  std::optional<ValueRange> range;
};

/// Writes a PNG of the first twelve.
void SavePlot(const Path& path, const std::vector<Panel>& panels);

/// Writes a PNG with one panel for each of the first twelve `ordinates`, against the column `abscissa`.
void SavePlot(const Path& path, const Table& table, const std::string& abscissa,
              const std::vector<std::string>& ordinates);

}  // namespace nablacl::io
