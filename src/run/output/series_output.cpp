#include "run/output/series_output.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "run/analysis/analysis.hpp"
#include "run/output/time_average.hpp"
#include "run/schedule.hpp"

namespace nablacl::run {

SeriesOutput::SeriesOutput(const OutputContext& context, const SeriesSettings& series, const SeriesValues& values)
    : context_(context), series_(series), values_(values) {
  if (series.average_from) average_ = std::make_unique<TimeAverage>(context, series);
}

SeriesOutput::~SeriesOutput() = default;

void SeriesOutput::Sample() {
  const double time = context_.bench.simulation.Time();
  if (average_ && !IsLater(*series_.average_from, time) && average_->Advance(time)) AddSample();
}

void SeriesOutput::Write() {
  if (average_ && IsLater(*series_.average_from, context_.bench.simulation.Time())) return;
  Sample();
  AddRecord();
}

void SeriesOutput::Close() {
  if (file_) file_->Close();
}

void SeriesOutput::SetOldFileAside() const {
  if (!std::filesystem::exists(context_.folder / SeriesFileName(series_))) return;
  const io::Path aside = SetSeriesAside(series_, context_.folder.GetPath());
  context_.bench.backend.Log(
      fmt::format("restart: '{}' has changed, so its earlier times are now in {}", series_.name, aside.native()));
}

void SeriesOutput::OpenFile(io::SeriesLayout layout, bool is_of_one_member) {
  if (!context_.Writes()) return;
  context_.header.written.try_emplace(series_.name, 0);  // so that a later restart knows the file as this run's
  if (series_.averages_members) {
    layout.arrays.push_back({.name = "members", .meaning = "the number of members in the mean"});
  } else if (context_.settings.ensemble && !is_of_one_member) {
    for (io::SeriesLayout::Array& array : layout.arrays) array.dimensions.insert(array.dimensions.begin(), "member");
    layout.dimensions["member"] = context_.settings.Turn().count;
    layout.coordinates.append_range(CoordinatesOfMembers(context_.settings));
  }
  const io::Path path = context_.folder / SeriesFileName(series_);
  if (io::SeriesFile::Recognizes(path) && file_.emplace(path).Layout() == layout) return;
  if (!file_ || !file_->Times().empty()) SetOldFileAside();
  io::SeriesFile::Create(path, layout, context_.header.provenance, series_.region.grid);
  file_.emplace(path);
}

std::vector<double> SeriesOutput::SharesOfMembers() const {
  const auto [first, count] = context_.settings.Turn();
  std::vector<double> shares(std::max(count, 1UZ),
                             1 / static_cast<double>(std::max(count - context_.header.stopped.size(), 1UZ)));
  for (const std::size_t member : context_.header.stopped | std::views::keys) shares.at(member - first) = 0;
  return shares;
}

void SeriesOutput::Commit() {
  const auto members = static_cast<double>(context_.settings.Turn().count - context_.header.stopped.size());
  context_.writer.Post(0, [this, members, clock = context_.bench.simulation.GetClock()] {
    if (series_.averages_members) file_->Write(file_->Layout().arrays.size() - 1, 0, std::array{members});
    file_->Commit(clock.time, clock.steps);
  });
}

io::Path SetSeriesAside(const SeriesSettings& series, const io::Path& folder) {
  io::Path aside;
  for (int number = 1; aside.empty() || std::filesystem::exists(aside); ++number)
    aside = folder / fmt::format("{}.earlier{}.nc", series.name, number);
  io::MoveFile(folder / SeriesFileName(series), aside);
  return aside;
}

io::SeriesLayout LayoutAtPoints(const SeriesSettings& series, const SeriesValues& values) {
  io::SeriesLayout layout;
  std::vector<std::string> dimensions;
  for (int axis = series.region.grid.Dimensions() - 1; axis >= 0; --axis) {
    if (series.region.held.at(axis)) {
      layout.coordinates.push_back({{AxisName(axis)}, {}, series.region.Coordinates(axis)});
    } else {
      layout.AddAxis(dimensions.emplace_back(1, AxisName(axis)), series.region.Coordinates(axis));
    }
  }
  layout.arrays = ArraysOf(series, values, dimensions);
  return layout;
}

std::vector<io::SeriesLayout::Array> CoordinatesOfMembers(const Settings& settings) {
  const auto [first, count] = settings.Turn();
  std::vector<io::SeriesLayout::Array> coordinates = {
      {"member", {"member"}, {std::from_range, std::views::iota(first, first + count)}}};
  for (const ParameterSettings& parameter : settings.parameters) {
    if (parameter.of_members.empty()) continue;
    std::string name = parameter.name.text;
    if (std::ranges::contains(std::array{"member", "members", "step", "bin", "probe", "stopped_at"}, name))
      name += ".parameter";
    std::vector<double> real, imaginary;
    for (const std::complex<double> value : parameter.of_members) {
      real.push_back(value.real());
      imaginary.push_back(value.imag());
    }
    coordinates.push_back({parameter.is_complex ? name + ".re" : name, {"member"}, real});
    if (parameter.is_complex) coordinates.push_back({name + ".im", {"member"}, imaginary});
  }
  return coordinates;
}

}  // namespace nablacl::run
