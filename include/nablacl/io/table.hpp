#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <vector>

#include "nablacl/io/journal.hpp"

namespace nablacl::io {

/// Named columns of numbers.
struct Table {
  std::vector<std::string> names;
  std::vector<std::vector<double>> columns;

  /// Throws InputError if there is none of that name.
  const std::vector<double>& Column(std::string_view name) const;
};

/// Reads a CSV file that a run wrote. Of over `most_rows` rows, it keeps evenly spaced ones and the last.
Table ReadTable(const Path& path, std::size_t most_rows = std::numeric_limits<std::size_t>::max());

/// The layout of a CSV file with the columns t, step and then `names`.
Journal::Layout TableLayout(const std::vector<std::string>& names);

/// One line of such a file, with the shortest numbers that read back exactly.
std::string TableRow(double time, std::int64_t step, std::span<const double> values);

}  // namespace nablacl::io
