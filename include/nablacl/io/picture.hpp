#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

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

/// Writes a PNG with one panel for each of the first twelve `ordinates`, against the column `abscissa`.
void SavePlot(const Path& path, const Table& table, const std::string& abscissa,
              const std::vector<std::string>& ordinates);

}  // namespace nablacl::io
