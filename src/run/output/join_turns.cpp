#include "run/output/join_turns.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <list>
#include <ranges>

#include "nablacl/io/table.hpp"
#include "run/output/series_output.hpp"
#include "run/output/summaries.hpp"
#include "run/schedule.hpp"

namespace nablacl::run {
namespace {

namespace fs = std::filesystem;

/// Each turn has a run of rows for each time, one for each of its members.
void JoinDiagnostics(const io::Path& folder, const std::vector<io::Path>& turns,
                     const std::vector<std::size_t>& members) {
  io::PendingFile pending(folder / kDiagnosticsFile);
  io::File out(pending.Temporary(), O_WRONLY | O_CREAT | O_TRUNC);
  std::vector<std::ifstream> tables;
  std::string line, rows;
  for (const io::Path& turn : turns) std::getline(tables.emplace_back(turn / kDiagnosticsFile), rows);
  rows += '\n';
  for (std::size_t written = 0; !rows.empty();) {
    out.WriteAt(written, rows);
    written += std::exchange(rows, {}).size();
    for (const auto& [table, count] : std::views::zip(tables, members)) {
      for (std::size_t row = 0; row < count && std::getline(table, line); ++row) rows.append(line) += '\n';
    }
  }
  out.Close();
  pending.Commit();
}

/// One array at one time, for all members or as their mean. `back` counts records from the end.
void JoinArray(const std::list<io::SeriesFile>& parts, std::size_t array, std::size_t back, bool is_mean,
               io::SeriesFile& whole) {
  const std::size_t last = whole.Layout().arrays.size() - 1;  // of a mean, this one counts its members
  std::vector<double> sums(is_mean ? whole.Layout().Count(whole.Layout().arrays[array]) : 0);
  double members = 0;
  for (std::size_t first = 0; const io::SeriesFile& part : parts) {
    const std::vector<double> values = part.Read(array, part.Times().size() - back);
    if (!is_mean) whole.Write(array, std::exchange(first, first + values.size()), values);
    const double weight = is_mean && array < last ? part.Read(last, part.Times().size() - back).front() : 1;
    for (const auto& [sum, value] : std::views::zip(sums, values)) sum += weight * value;
    members += weight;
  }
  for (double& sum : sums) sum /= array < last ? members : 1;
  if (is_mean) whole.Write(array, 0, sums);
}

io::SeriesLayout ForAllMembers(io::SeriesLayout layout, const Settings& settings) {
  if (!layout.dimensions.contains("member")) return layout;
  layout.dimensions["member"] = settings.Turn().count;
  std::erase_if(layout.coordinates,
                [](const auto& coordinate) { return std::ranges::contains(coordinate.dimensions, "member"); });
  layout.coordinates.append_range(CoordinatesOfMembers(settings));
  return layout;
}

void JoinSeries(const Settings& settings, const SeriesSettings& series, const io::Provenance& provenance,
                const io::Path& folder, const std::vector<io::Path>& turns) {
  const std::string name = SeriesFileName(series);
  std::list<io::SeriesFile> parts;
  for (const io::Path& turn : turns) {
    if (fs::exists(turn / name)) parts.emplace_back(turn / name);
  }
  if (parts.empty()) return;
  const io::SeriesLayout layout = ForAllMembers(parts.front().Layout(), settings);
  // Records that only some turns have are left from a kill after they had been joined.
  const std::size_t records =
      std::ranges::min(parts | std::views::transform([](const auto& part) { return part.Times().size(); }));
  if (fs::exists(folder / name) && io::SeriesFile(folder / name).Layout() != layout) SetSeriesAside(series, folder);
  if (!fs::exists(folder / name)) io::SeriesFile::Create(folder / name, layout, provenance, series.region.grid);
  io::SeriesFile whole(folder / name);
  for (std::size_t back = records; back > 0; --back) {
    const double time = parts.front().Times().end()[-back];
    if (back == records)
      whole.Keep(std::ranges::count_if(whole.Times(), [&](double kept) { return IsLater(time, kept); }));
    for (std::size_t array = 0; array < layout.arrays.size(); ++array)
      JoinArray(parts, array, back, series.averages_members, whole);
    whole.Commit(time, parts.front().Steps().end()[-back]);
  }
  whole.Close();
  io::Sync(folder / name);
  for (const io::Path& turn : turns) fs::remove(turn / name);
}

void MovePictures(const SeriesSettings& series, const io::Path& folder, const io::Path& turn) {
  if (!fs::is_directory(turn / series.name)) return;
  fs::create_directory(folder / series.name);
  for (const fs::directory_entry& entry : std::vector(fs::directory_iterator(turn / series.name), {}))
    io::MoveFile(entry.path(), folder / series.name / entry.path().filename());
}

}  // namespace

std::map<std::size_t, double> JoinTurns(const Settings& settings, const io::Provenance& provenance,
                                        const io::Path& folder, const std::vector<io::Path>& turns) {
  std::map<std::size_t, double> stopped;
  std::vector<std::size_t> members;
  for (const io::Path& turn : turns) {
    const io::Table table = io::ReadTable(turn / kMembersFile);
    members.push_back(table.Column("member").size());
    for (const auto [member, time] : std::views::zip(table.Column("member"), table.Column("stopped_at"))) {
      if (!std::isnan(time)) stopped[static_cast<std::size_t>(member)] = time;
    }
  }
  WriteMembers(settings, folder, stopped);
  JoinDiagnostics(folder, turns, members);
  for (const SeriesSettings& series : settings.output) {
    JoinSeries(settings, series, provenance, folder, turns);
    for (const io::Path& turn : turns) MovePictures(series, folder, turn);
  }
  DrawPlots(settings, folder);
  return stopped;
}

}  // namespace nablacl::run
