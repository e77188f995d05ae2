#pragma once

#include <cstdint>
#include <limits>
#include <optional>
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

/// The layout that such a file has at present, whose columns may be other than `names`. If the file is missing, or does
/// not start with t, step and the first of `names`, it is TableLayout(names).
Journal::Layout PresentLayout(const Path& path, const std::vector<std::string>& names);

/// Adds rows to such a file, and never drops a column that has rows. New columns come after those that the file has.
/// A row has nan in each column that was not being written at its time.
class TableWriter {
 public:
  /// Keeps the rows up to and including `last_step`, if the file exists, and drops the rest.
  TableWriter(const Path& path, const std::vector<std::string>& names, std::int64_t last_step);

  /// Each row has a value for each of `names`. If the rows do not fit the disk, the file stays as it was.
  void Append(double time, std::int64_t step, const std::vector<std::vector<double>>& rows);
  /// Without its line break; empty if there is none.
  const std::string& LastRow() const { return last_row_; }
  /// As File::Close().
  void Close() { journal_->Close(); }

 private:
  std::optional<Journal> journal_;
  std::size_t columns_ = 0;          // after t and step
  std::vector<std::size_t> places_;  // of each name among those
  std::string last_row_;
};

}  // namespace nablacl::io
