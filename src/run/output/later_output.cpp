#include "run/output/later_output.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <map>

#include "nablacl/io/series.hpp"
#include "nablacl/io/snapshot.hpp"
#include "nablacl/io/table.hpp"
#include "run/schedule.hpp"
#include "run/settings/identity.hpp"

namespace nablacl::run {
namespace {

namespace fs = std::filesystem;
using Kind = SeriesSettings::Kind;

/// The number, if `name` is one that the series gives to a file.
std::optional<std::int64_t> NumberOf(const SeriesSettings& series, const std::string& name) {
  std::int64_t number = 0;
  std::from_chars(&name[name.find_last_of("/_") + 1], name.data() + name.size(), number);
  for (std::size_t value = 0; value < series.values.size(); ++value) {
    if (name == FileName(series, value, number)) return number;
  }
  return std::nullopt;
}

/// In full, whereas the identity has only their names.
std::vector<io::Path> InitialFiles(const Settings& settings) {
  std::vector<io::Path> paths;
  for (const FieldSettings& field : settings.fields) {
    if (field.file) paths.insert(paths.end(), field.file->paths.begin(), field.file->paths.end());
  }
  return paths;
}

class Search {
 public:
  Search(const Settings& settings, const Folder& folder, const io::CheckpointHeader& checkpoint,
         const std::optional<Settings>& last)
      : settings_(settings), folder_(folder), checkpoint_(checkpoint), last_(last), course_(CourseOf(settings)) {}

  LaterOutput Run() && {
    // Rows and pictures do not say under which settings they were written, so those at both ends must agree.
    const std::optional<Settings> saved = TryParseSettings(checkpoint_.provenance.settings);
    found_.comes_again = saved && last_ && CourseOf(*saved) == course_ && CourseOf(*last_) == course_ &&
                         InitialFiles(*saved) == InitialFiles(*last_);
    found_.diagnostics =
        Rows(std::string(kDiagnosticsFile), DiagnosticsColumns(settings_), settings_.diagnostics_every);
    for (const SeriesSettings& series : settings_.output) {
      if (HasSnapshotFiles(settings_, series, folder_.GetPath())) AddSnapshots(series);
      if (series.kind == Kind::kPictures) AddPictures(series);
      if (HasTable(settings_, series))
        found_.series.push_back(Rows(JournalName(series), SpectraColumns(series), series.every));
      if (io::SeriesFile::Recognizes(folder_ / SeriesFileName(series))) AddRecords(series);
    }
    return std::move(found_);
  }

 private:
  bool HasSameCourse(const std::string& text) {
    const auto [known, is_new] = has_same_course_.try_emplace(text, false);
    if (!is_new) return known->second;
    const std::optional<Settings> other = TryParseSettings(text);
    return known->second = other && CourseOf(*other) == course_;
  }

  /// Notes one piece of output, of a series that the restart writes at intervals of `every`.
  void Note(std::optional<double> time, const std::optional<double>& every) {
    if (time) found_.last_time = std::max(found_.last_time, *time);
    if (!time || IsLater(*time, settings_.End()) || !IsDue(every, *time, settings_.End())) found_.comes_again = false;
  }

  void Count(std::size_t count, std::string_view thing, std::string_view place) {
    if (count > 0) found_.counts.push_back(fmt::format("{} {}{} {}", count, thing, count == 1 ? "" : "s", place));
  }

  LaterOutput::Lines Divide(const std::string& file, const io::Journal::Layout& layout, std::int64_t last_step) const {
    return {file, layout, last_step, io::Journal::Divide(folder_ / file, layout, last_step)};
  }

  LaterOutput::Lines Rows(const std::string& file, const std::vector<std::string>& columns,
                          const std::optional<double>& every) {
    LaterOutput::Lines lines = Divide(file, io::PresentLayout(folder_ / file, columns), LastStepOf(checkpoint_));
    std::size_t count = 0;
    for (std::string_view rest = lines.division.later; !rest.empty(); rest.remove_prefix(rest.find('\n') + 1), ++count)
      Note(TimeOfRow(rest), every);
    Count(count, "row", "of " + file);
    return lines;
  }

  /// Adds the series' files that the checkpoint does not count. Returns them by their place after it: 0, 1, ...
  std::multimap<std::int64_t, std::string> AddFiles(const SeriesSettings& series) {
    std::multimap<std::int64_t, std::string> files;
    if (!fs::exists(folder_ / series.name)) return files;
    const std::int64_t first = checkpoint_.written.contains(series.name) ? checkpoint_.written.at(series.name) : 0;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder_ / series.name)) {
      const io::Path name = series.name / entry.path().filename();
      const bool is_unfinished = name.extension() == io::PendingFile::kSuffix;
      const auto number = NumberOf(series, is_unfinished ? io::Path(name).replace_extension() : name);
      if (!number || *number < first) continue;
      (is_unfinished ? found_.unfinished : found_.files).push_back(name);
      if (!is_unfinished) files.emplace(*number - first, name);
    }
    Count(files.size(), "file", fmt::format("in {}/", series.name));
    return files;
  }

  void AddRecords(const SeriesSettings& series) {
    const std::string name = SeriesFileName(series);
    const io::SeriesFile file(folder_ / name);
    const std::size_t kept = file.RecordsUpTo(LastStepOf(checkpoint_));
    for (const double time : std::span(file.Times()).subspan(kept)) Note(time, series.every);
    found_.records.push_back({name, kept, file.Times().size() - kept});
    Count(found_.records.back().later, "time", "in " + name);
  }

  void AddSnapshots(const SeriesSettings& series) {
    std::int64_t last_step = LastStepOf(checkpoint_);
    for (const auto& [place, name] : AddFiles(series)) {
      const std::optional<io::SnapshotStamp> stamp = io::ReadSnapshotStamp(folder_ / name);
      const bool is_ours = stamp && stamp->step > LastStepOf(checkpoint_) && HasSameCourse(stamp->settings);
      if (!is_ours) found_.comes_again = false;
      if (!stamp) continue;
      Note(stamp->time, series.every);
      // A series that was left out for a while can hold files from before the checkpoint that this does not count.
      if (place == 0) last_step = std::min(last_step, stamp->step - 1);
    }
    found_.series.push_back(Divide(JournalName(series), io::XdmfLayout(), last_step));
  }

  /// A picture does not hold its time, which follows from its number and the settings that the run last had.
  void AddPictures(const SeriesSettings& series) {
    const SeriesSettings* const before = FindSeries(last_, series.name);
    std::optional<double> time = checkpoint_.clock.time;
    std::int64_t place_of_time = checkpoint_.started ? -1 : 0;
    for (const auto& [place, name] : AddFiles(series)) {
      for (; time && place_of_time < place; ++place_of_time) {
        if (!before || !IsLater(last_->End(), *time)) {
          time.reset();
        } else {
          time = before->every ? NextStop({*before->every}, *time, last_->End()) : last_->End();
        }
      }
      Note(time, series.every);
    }
  }

  const Settings& settings_;
  const Folder& folder_;
  const io::CheckpointHeader& checkpoint_;
  const std::optional<Settings>& last_;
  const Identity course_;
  std::map<std::string, bool> has_same_course_;  // by the text of the settings, which thousands of snapshots share
  LaterOutput found_;
};

}  // namespace

LaterOutput FindLaterOutput(const Settings& settings, const Folder& folder, const io::CheckpointHeader& checkpoint,
                            const std::optional<Settings>& last) {
  return Search(settings, folder, checkpoint, last).Run();
}

std::optional<double> TimeOfRow(std::string_view row) {
  double time = 0;
  const auto [after, error] = std::from_chars(row.data(), row.data() + row.size(), time);
  return error == std::errc() && row.substr(after - row.data()).starts_with(',') ? std::optional(time) : std::nullopt;
}

const SeriesSettings* FindSeries(const std::optional<Settings>& settings, const std::string& name) {
  if (!settings) return nullptr;
  const auto found = std::ranges::find(settings->output, name, &SeriesSettings::name);
  return found == settings->output.end() ? nullptr : &*found;
}

}  // namespace nablacl::run
