#include "nablacl/io/table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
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

}  // namespace nablacl::io
