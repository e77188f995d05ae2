#include "run/loop/rewind.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>

#include "nablacl/io/series.hpp"
#include "run/schedule.hpp"
#include "run/settings/identity.hpp"

namespace nablacl::run {
namespace {

namespace fs = std::filesystem;

std::string ReadIfThere(const io::Path& path) {
  return fs::exists(path) ? io::ReadFile(path, fs::file_size(path)) : "";
}

/// The series' folder or its table or index, whichever is there and not empty.
std::optional<std::string> TakenName(const Folder& folder, const SeriesSettings& series) {
  using Kind = SeriesSettings::Kind;
  const auto is_taken = [&](const std::string& name) {
    const io::Path path = folder / name;
    return fs::exists(fs::symlink_status(path)) && !(fs::is_directory(path) && fs::is_empty(path));
  };
  if (series.kind <= Kind::kPictures && is_taken(series.name)) return series.name;
  if (series.kind != Kind::kPictures && is_taken(JournalName(series))) return JournalName(series);
  if (is_taken(SeriesFileName(series))) return SeriesFileName(series);
  return std::nullopt;
}

/// Whether the rows of the diagnostics lead up to the checkpoint, and on from it.
bool PassThrough(const io::Journal::Division& rows, const io::CheckpointHeader& checkpoint) {
  const double time = checkpoint.clock.time;
  if (const auto next = TimeOfRow(rows.later); next && checkpoint.started && !IsLater(*next, time)) return false;
  if (rows.last_kept.empty()) return true;
  // Columns may have been added since.
  if (!checkpoint.last_row.empty()) return (rows.last_kept + ',').starts_with(checkpoint.last_row + ',');
  const double last = TimeOfRow(rows.last_kept).value_or(0);
  const bool is_same_step =
      rows.last_kept.substr(rows.last_kept.find(',')).starts_with(fmt::format(",{},", checkpoint.clock.steps));
  return is_same_step ? SameTime(last, time) : IsLater(time, last);
}

std::vector<const LaterOutput::Lines*> LinesToCut(const LaterOutput& later) {
  std::vector all = {&later.diagnostics};
  for (const LaterOutput::Lines& lines : later.series) all.push_back(&lines);
  std::erase_if(all, [](const LaterOutput::Lines* lines) { return lines->division.later.empty(); });
  return all;
}

}  // namespace

Rewind::Rewind(const Settings& settings, const RunOptions& options, const Folder& folder,
               const io::CheckpointHeader& checkpoint)
    : settings_(settings),
      folder_(folder),
      checkpoint_(checkpoint),
      settings_text_(ReadIfThere(folder / kSettingsFile)),
      changes_text_(ReadIfThere(folder / kChangesFile)),
      last_settings_(TryParseSettings(settings_text_)) {
  CheckNewSeries();
  later_ = FindLaterOutput(settings, folder, checkpoint, last_settings_);
  CheckOutputIsOfThisRun();
  if (!options.allow_changes) CheckEnd();
  displaced_ = DisplacedFiles(options.profile);
}

void Rewind::CheckNewSeries() const {
  const std::optional<Settings> saved = TryParseSettings(checkpoint_.provenance.settings);
  for (const SeriesSettings& series : settings_.output) {
    const std::string& name = series.name;
    if (checkpoint_.written.contains(name) || FindSeries(saved, name) || FindSeries(last_settings_, name)) continue;
    if (const std::optional<std::string> taken = TakenName(folder_, series)) {
      throw InputError(
          fmt::format("the series '{}' is new to this run, but {} exists; move that away, or give the "
                      "series another 'name'",
                      name, (folder_ / *taken).native()));
    }
  }
}

void Rewind::CheckOutputIsOfThisRun() const {
  const auto refuse = [&](std::string_view evidence, std::string_view file) {
    throw InputError(fmt::format(
        "{} is from another run than the output beside it: {}\nTo continue from it, copy it into an empty folder and "
        "restart there. If it is this run's, and you have edited {}, move that file away.",
        (folder_ / kCheckpointFile).native(), evidence, file));
  };
  const bool has_output = last_settings_ && (fs::exists(folder_ / kDiagnosticsFile) ||
                                             std::ranges::any_of(last_settings_->output, [&](const auto& series) {
                                               return TakenName(folder_, series).has_value();
                                             }));
  // In these two cases settings.yaml rightly differs from the checkpoint.
  std::error_code ignored;
  const bool is_run_file = fs::equivalent(settings_.file, folder_ / kSettingsFile, ignored);
  const bool has_changed_since = changes_text_.starts_with(checkpoint_.changes) && changes_text_ != checkpoint_.changes;
  if (has_output && !is_run_file && !has_changed_since) {
    const auto differences = Differences(checkpoint_.identity, IdentityOf(*last_settings_));
    if (!differences.empty())
      refuse(fmt::format("its {} in {}", differences.begin()->second, kSettingsFile), kSettingsFile);
  }
  if (!PassThrough(later_.diagnostics.division, checkpoint_)) {
    refuse(fmt::format("the rows of {} do not lead to its t = {:g}, step {}", kDiagnosticsFile, checkpoint_.clock.time,
                       checkpoint_.clock.steps),
           kDiagnosticsFile);
  }
}

void Rewind::CheckEnd() const {
  if (!IsLater(later_.last_time, settings_.End())) return;
  throw InputError(fmt::format(
      "time.end is {}, but {} already holds output up to t = {}, which this restart would not compute again.\nTo "
      "continue that run, add --set time.end={}. To end earlier all the same, add --allow-changes, which sets aside "
      "what came after the checkpoint at t = {:g}: {}.",
      settings_.End(), folder_.GetPath().native(), later_.last_time,
      std::max(later_.last_time, last_settings_ ? last_settings_->End() : 0), checkpoint_.clock.time,
      fmt::join(later_.counts, ", ")));
}

std::vector<std::string> Rewind::DisplacedFiles(bool profiles) const {
  const bool is_edited = !last_settings_ || (settings_text_ != last_settings_->resolved &&
                                             settings_text_ != checkpoint_.provenance.settings);
  const bool keeps_later_output = !later_.comes_again && !later_.counts.empty();
  std::vector<std::string> names;
  const auto add = [&](std::string_view name, bool is_displaced) {
    if (is_displaced && fs::exists(folder_ / name)) names.emplace_back(name);
  };
  add(kSettingsFile, is_edited || keeps_later_output || CourseOf(*last_settings_) != CourseOf(settings_));
  add(kChangesFile, changes_text_ != checkpoint_.changes);
  add(kPlotFile, keeps_later_output || !fs::exists(folder_ / kDiagnosticsFile));
  add(kProfileFile, profiles);
  add(kMembersPlotFile, keeps_later_output && settings_.ensemble);
  for (const SeriesSettings& series : settings_.output) {
    // Without the series' own file, what has these names is the user's.
    const io::Path file = folder_ / SeriesFileName(series);
    const bool is_own = io::SeriesFile::Recognizes(file) || (fs::exists(file) && io::IsSnapshotIndex(file));
    add(SeriesFileName(series), !is_own);
    for (const std::string& plot : PlotsIn(folder_.GetPath(), series))
      add(plot, keeps_later_output || (!is_own && !series.makes_film));
  }
  return names;
}

void Rewind::SetAside(const LogSink& log) const {
  std::vector<std::string> listed = later_.comes_again ? std::vector<std::string>() : later_.counts;
  const bool takes_output = !listed.empty();
  listed.insert(listed.end(), displaced_.begin(), displaced_.end());
  if (listed.empty()) return;
  io::Path aside;
  for (int number = 1; aside.empty() || fs::exists(fs::symlink_status(aside)); ++number)
    aside = folder_ / fmt::format("set_aside.{}", number);
  log(fmt::format("keeping in {} what this run replaces: {}", aside.native(), fmt::join(listed, ", ")));
  fs::create_directory(aside);
  if (takes_output) {
    for (const LaterOutput::Lines* lines : LinesToCut(later_))
      io::WriteFile(aside / lines->file, lines->layout.header + lines->division.later + lines->layout.footer);
    for (const LaterOutput::Records& records : later_.records) {
      if (records.later > 0) fs::copy_file(folder_ / records.file, aside / records.file);
    }
    for (const std::string& name : later_.files) {
      fs::create_directories((aside / name).parent_path());
      io::MoveFile(folder_ / name, aside / name);
    }
  }
  for (const std::string& name : displaced_) {
    // The folder is never without its settings, which may be the very run file.
    name == kSettingsFile ? io::WriteFile(aside / name, settings_text_) : io::MoveFile(folder_ / name, aside / name);
  }
  // The copies must be on the disk before their originals go.
  io::File(aside, O_RDONLY).SyncFileSystem();
}

void Rewind::Apply(const LogSink& log) const {
  for (const std::string& name : later_.unfinished) fs::remove(folder_ / name);
  SetAside(log);
  if (later_.comes_again && !later_.counts.empty()) {
    log(fmt::format("removing what came after that, to compute it again: {}", fmt::join(later_.counts, ", ")));
    for (const std::string& name : later_.files) fs::remove(folder_ / name);
  }
  for (const LaterOutput::Lines* lines : LinesToCut(later_))
    io::Journal(folder_ / lines->file, lines->layout, lines->last_kept_step).Close();
  for (const LaterOutput::Records& records : later_.records) {
    io::SeriesFile file(folder_ / records.file);
    file.Keep(records.kept);
    file.Close();
  }
}

}  // namespace nablacl::run
