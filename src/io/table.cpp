#include "nablacl/io/table.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <fstream>

#include "nablacl/core/error.hpp"
#include "nablacl/core/text.hpp"

namespace nablacl::io {
namespace {

/// As RFC 4180 has it.
std::string Quoted(const std::string& name) {
  if (name.find_first_of(",\"") == std::string::npos) return name;
  std::string quoted = "\"";
  for (const char c : name) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

std::vector<std::string> SplitHeader(std::string_view line) {
  std::vector<std::string> names(1);
  bool quoted = false;
  for (std::size_t at = 0; at < line.size(); ++at) {
    if (line[at] == '"' && !(quoted && line.substr(at, 2) == "\"\"")) {
      quoted = !quoted;
    } else if (line[at] == ',' && !quoted) {
      names.emplace_back();
    } else {
      names.back() += line[at];
      if (line[at] == '"') ++at;
    }
  }
  return names;
}

void AddRow(const Path& path, const std::string& line, Table& table) {
  const char* next = line.data();
  const char* const end = next + line.size();
  for (std::vector<double>& column : table.columns) {
    const auto [after, error] = std::from_chars(next, end, column.emplace_back());
    if (error != std::errc()) throw InputError(fmt::format("{} has a row that is not all numbers", path.native()));
    next = std::min(after + 1, end);
  }
}

void KeepEveryOtherRow(Table& table) {
  for (std::vector<double>& column : table.columns) {
    for (std::size_t row = 0; row < column.size(); row += 2) column[row / 2] = column[row];
    column.resize((column.size() + 1) / 2);
  }
}

/// The columns after t and step, as PresentLayout() describes them.
std::vector<std::string> PresentColumns(const Path& path, const std::vector<std::string>& names) {
  std::ifstream in(path);
  std::string line;
  if (!std::getline(in, line) || in.eof() || line.ends_with('\r')) return names;
  const std::vector<std::string> all = SplitHeader(line);
  if (all.size() < 3 || all[0] != "t" || all[1] != "step" || all[2] != names.front()) return names;
  return {all.begin() + 2, all.end()};
}

/// Replaces the file, in one step, by its first `kept_bytes` under another header and with `padding` after each row.
void Rewrite(const Path& path, std::size_t kept_bytes, std::string header, std::string_view padding) {
  constexpr std::size_t kPieceBytes = std::size_t{1} << 20;
  PendingFile pending(path);
  File out(pending.Temporary(), O_WRONLY | O_CREAT | O_TRUNC);
  std::ifstream in(path, std::ios::binary);
  std::string line, piece = std::move(header);
  std::getline(in, line);
  std::size_t written = 0;
  for (std::size_t read = line.size() + 1; read < kept_bytes; read += line.size() + 1) {
    if (!std::getline(in, line)) throw Error(fmt::format("cannot read {}", path.native()));
    piece.append(line).append(padding) += '\n';
    if (piece.size() < kPieceBytes) continue;
    out.WriteAt(written, piece);
    written += piece.size();
    piece.clear();
  }
  out.WriteAt(written, piece);
  out.Sync();
  out.Close();
  pending.Commit();
}

}  // namespace

const std::vector<double>& Table::Column(std::string_view name) const {
  const auto found = std::ranges::find(names, name);
  if (found == names.end()) throw InputError(fmt::format("no column '{}'; {}", name, SuggestName(name, names)));
  return columns[found - names.begin()];
}

Table ReadTable(const Path& path, std::size_t most_rows) {
  std::ifstream in(path);
  std::string line;
  if (!std::getline(in, line)) throw InputError(fmt::format("cannot read a table from {}", path.native()));
  Table table{SplitHeader(line)};
  table.columns.resize(table.names.size());
  std::string skipped;
  for (std::size_t row = 0, stride = 1; std::getline(in, line) && !in.eof(); ++row) {
    if (row % stride == 0 && table.columns.front().size() >= most_rows) {
      KeepEveryOtherRow(table);
      stride *= 2;
    }
    skipped = row % stride == 0 ? "" : line;
    if (skipped.empty()) AddRow(path, line, table);
  }
  if (!skipped.empty()) AddRow(path, skipped, table);
  return table;
}

Journal::Layout TableLayout(const std::vector<std::string>& names) {
  std::string header = "t,step";
  for (const std::string& name : names) header += ',' + Quoted(name);
  return {.header = header + '\n', .before_step = ","};
}

std::string TableRow(double time, std::int64_t step, std::span<const double> values) {
  return fmt::format("{},{},{}\n", time, step, fmt::join(values, ","));
}

Journal::Layout PresentLayout(const Path& path, const std::vector<std::string>& names) {
  return TableLayout(PresentColumns(path, names));
}

TableWriter::TableWriter(const Path& path, const std::vector<std::string>& names, std::int64_t last_step) {
  const std::vector<std::string> present = PresentColumns(path, names);
  const Journal::Division division = Journal::Divide(path, TableLayout(present), last_step);
  std::vector<std::string> columns = division.last_kept.empty() ? names : present;
  std::string padding;
  for (const std::string& name : names) {
    places_.push_back(std::ranges::find(columns, name) - columns.begin());
    if (places_.back() < columns.size()) continue;
    columns.push_back(name);
    padding += ",nan";
  }
  columns_ = columns.size();
  last_row_ = division.last_kept + padding;
  if (columns != present) Rewrite(path, division.kept_bytes, TableLayout(columns).header, padding);
  journal_.emplace(path, TableLayout(columns), last_step);
}

void TableWriter::Append(double time, std::int64_t step, const std::vector<std::vector<double>>& rows) {
  std::string lines, line;
  std::vector<double> values(columns_, NAN);
  for (const std::vector<double>& row : rows) {
    for (std::size_t index = 0; index < places_.size(); ++index) values[places_[index]] = row.at(index);
    lines += line = TableRow(time, step, values);
  }
  journal_->Append(lines);
  if (!rows.empty()) last_row_ = line.substr(0, line.size() - 1);
}

}  // namespace nablacl::io
