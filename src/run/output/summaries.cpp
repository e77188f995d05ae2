#include "run/output/summaries.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ranges>

#include "nablacl/io/table.hpp"
#include "run/output/series_output.hpp"

namespace nablacl::run {
namespace {

namespace fs = std::filesystem;
using Kind = SeriesSettings::Kind;

/// Up to `most` of the numbers below `count`, evenly spread and ending with the last.
std::vector<std::size_t> Spread(std::size_t count, std::size_t most) {
  const std::size_t taken = std::min(count, most);
  std::vector<std::size_t> indices;
  for (std::size_t index = 1; index <= taken; ++index)
    indices.push_back(taken == 1 ? count - 1 : (index - 1) * (count - 1) / (taken - 1));
  return indices;
}

/// Dots for all members against the time and, for the second half of the run, against the first parameter that differs.
void DrawEnsemble(const Settings& settings, const io::Path& folder) {
  const io::Table table = io::ReadTable(folder / kDiagnosticsFile, (1 << 20) - 1);
  const std::vector<double>&times = table.Column("t"), &members = table.Column("member");
  const std::vector<io::SeriesLayout::Array> coordinates = CoordinatesOfMembers(settings);
  const io::SeriesLayout::Array& swept = coordinates.at(coordinates.size() > 1 ? 1 : 0);
  std::vector<io::Panel> in_time, over_members;
  for (const Formula& formula : settings.diagnostics) {
    const std::vector<double>& values = table.Column(formula.name.text);
    io::Curve late;
    for (std::size_t row = 0; row < values.size(); ++row) {
      if (2 * times[row] < times.back()) continue;
      late.x.push_back(swept.values.at(static_cast<std::size_t>(members[row]) - settings.Turn().first));
      late.y.push_back(values[row]);
    }
    in_time.push_back({formula.name.text, "t", {{times, values}}, true, false, true});
    over_members.push_back({formula.name.text, swept.name, {late}, true, false, true});
  }
  io::SavePlot(folder / kPlotFile, in_time);
  io::SavePlot(folder / kMembersPlotFile, over_members);
}

/// Each probe against the time; in an ensemble, for the first member.
io::Panel PanelOfProbes(const io::SeriesFile& file, std::size_t array) {
  io::Panel panel{file.Layout().arrays[array].name, "t"};
  const std::vector<std::size_t> probes = Spread(file.Layout().dimensions.at("probe"), 16);
  panel.curves.resize(probes.size());
  for (const std::size_t record : Spread(file.Times().size(), 2048)) {
    const std::vector<double> values = file.Read(array, record);
    for (const auto& [curve, probe] : std::views::zip(panel.curves, probes)) {
      curve.x.push_back(file.Times()[record]);
      curve.y.push_back(values[probe]);
    }
  }
  return panel;
}

/// Curves at several times or, in an ensemble, those of several members at the last. `places` holds the abscissas.
io::Panel PanelOfCurves(const io::SeriesFile& file, std::size_t array,
                        const std::function<std::vector<double>(std::size_t)>& places) {
  const io::SeriesLayout::Array& shown = file.Layout().arrays[array];
  const std::size_t length = file.Layout().dimensions.at(shown.dimensions.back()),
                    members = file.Layout().Count(shown) / length;
  const std::vector<std::size_t> records = Spread(file.Times().size(), members > 1 ? 1 : 8);
  const double first = file.Times()[records.front()], last = file.Times().back();
  io::Panel panel{first < last ? fmt::format("{} from t = {:g} (light) to {:g} (dark)", shown.name, first, last)
                               : fmt::format("{} at t = {:g}", shown.name, last),
                  shown.dimensions.back()};
  for (const std::size_t record : records) {
    const std::vector<double> x = places(record), y = file.Read(array, record);
    for (const std::size_t member : Spread(members, 16)) {
      panel.curves.push_back({{std::from_range, std::span(x).subspan(member * length % x.size(), length)},
                              {std::from_range, std::span(y).subspan(member * length, length)}});
    }
  }
  return panel;
}

void DrawAnalysis(const SeriesSettings& series, const io::SeriesFile& file, const io::Path& path) {
  const bool has_own_bins = series.kind == Kind::kHistograms && !series.range;
  const std::size_t arrays = file.Layout().arrays.size() - (series.averages_members ? 1 : 0);
  std::vector<io::Panel> panels;
  for (std::size_t array = 0; array < arrays && series.along.size() < 2; array += has_own_bins ? 2 : 1) {
    const auto places = [&](std::size_t record) {
      return has_own_bins ? file.Read(array + 1, record) : file.Layout().coordinates.front().values;
    };
    io::Panel& panel = panels.emplace_back(series.kind == Kind::kProbes ? PanelOfProbes(file, array)
                                                                        : PanelOfCurves(file, array, places));
    panel.is_spectrum = series.kind == Kind::kSpectra;
    panel.may_be_logarithmic = panel.is_spectrum || series.kind == Kind::kHistograms;
  }
  if (!panels.empty()) io::SavePlot(path, panels);
}

/// In an ensemble, of the series' member.
void DrawSpaceTime(const Settings& settings, const SeriesSettings& series, const io::SeriesFile& file,
                   const io::Path& folder) {
  const std::size_t points = series.region.Points();
  const std::size_t first =
      file.Layout().dimensions.contains("member") ? (series.member - settings.Turn().first) * points : 0;
  for (const auto& [index, array] : std::views::enumerate(file.Layout().arrays)) {
    if (array.dimensions.empty()) continue;
    io::SaveSpaceTime(
        folder / fmt::format("{}.{}.png", series.name, array.name), array.name, series.region, file.Times(),
        [&](std::size_t record) {
          return std::vector(std::from_range,
                             file.Read(index, record) | std::views::drop(first) | std::views::take(points));
        },
        series.range);
  }
}

}  // namespace

void WriteMembers(const Settings& settings, const io::Path& folder, const std::map<std::size_t, double>& stopped) {
  const std::vector<io::SeriesLayout::Array> columns = CoordinatesOfMembers(settings);
  std::string text =
      fmt::format("{},stopped_at\n", fmt::join(columns | std::views::transform(&io::SeriesLayout::Array::name), ","));
  for (std::size_t index = 0; index < settings.Turn().count; ++index) {
    for (const io::SeriesLayout::Array& column : columns) text += fmt::format("{},", column.values[index]);
    const auto stop = stopped.find(settings.Turn().first + index);
    text += fmt::format("{}\n", stop == stopped.end() ? NAN : stop->second);
  }
  io::WriteFile(folder / kMembersFile, text);
}

void DrawPlots(const Settings& settings, const io::Path& folder) {
  if (!settings.diagnostics.empty() && fs::exists(folder / kDiagnosticsFile)) {
    const std::vector<std::string> columns = DiagnosticsColumns(settings);
    if (settings.ensemble) {
      DrawEnsemble(settings, folder);
    } else if (settings.time) {
      io::SavePlot(folder / kPlotFile, io::ReadTable(folder / kDiagnosticsFile, 8192), "t",
                   {columns.begin() + 1, columns.end()});
    }
  }
  for (const SeriesSettings& series : settings.output) {
    if (!io::SeriesFile::Recognizes(folder / SeriesFileName(series))) continue;
    const io::SeriesFile file(folder / SeriesFileName(series));
    if (file.Times().empty()) continue;
    if (series.kind != Kind::kSnapshots && series.kind != Kind::kPictures) {
      DrawAnalysis(series, file, folder / (series.name + ".png"));
    } else if (series.region.FreeAxes().size() == 1 && file.Times().size() > 2) {
      DrawSpaceTime(settings, series, file, folder);
    }
  }
}

void Export(const Settings& settings, const std::vector<SeriesValues>& values, const io::Path& folder) {
  for (const auto& [series, own] : std::views::zip(settings.output, values)) {
    for (std::size_t value = 0; series.makes_film && value < series.values.size(); ++value) {
      std::vector<io::Path> frames;
      while (fs::exists(folder / FileName(series, value, std::ssize(frames))))
        frames.push_back(folder / FileName(series, value, std::ssize(frames)));
      io::SaveFilm(folder / fmt::format("{}.{}.film.png", series.name, series.values[value].name.text), frames);
    }
    if (!series.exports_well || !fs::exists(folder / SeriesFileName(series))) continue;
    // Its reader takes every HDF5 file in a folder.
    const io::Path own_folder = folder / (series.name + ".well");
    fs::create_directory(own_folder);
    io::ExportToWell(io::SeriesFile(folder / SeriesFileName(series)), {series.region, own.variables},
                     own_folder / (series.name + ".hdf5"));
  }
}

}  // namespace nablacl::run
