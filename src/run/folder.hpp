#pragma once

#include <optional>

#include "nablacl/io/files.hpp"
#include "nablacl/run/settings.hpp"

namespace nablacl::run {

constexpr std::string_view kDiagnosticsFile = "diagnostics.csv";
constexpr std::string_view kPlotFile = "diagnostics.png";
constexpr std::string_view kMembersFile = "members.csv";
constexpr std::string_view kMembersPlotFile = "members.png";
constexpr std::string_view kTurnsFolder = "turns";
constexpr std::string_view kProfileFile = "profile.json";
constexpr std::string_view kSettingsFile = "settings.yaml";
constexpr std::string_view kChangesFile = "settings.changes.txt";
constexpr std::string_view kCheckpointFile = "checkpoint.h5";
constexpr std::string_view kPreviousCheckpointFile = "checkpoint.previous.h5";

/// A series' own file beside its folder: the XDMF index of snapshots, or the table of spectra.
std::string JournalName(const SeriesSettings& series);

/// The file that xarray opens: the whole series or, for snapshots in files of their own, their index.
inline std::string SeriesFileName(const SeriesSettings& series) { return series.name + ".nc"; }
/// Whether the series is one of snapshots with a file for each. One that has begun in `folder` keeps its layout.
bool HasSnapshotFiles(const Settings& settings, const SeriesSettings& series, const io::Path& folder);
/// Whether it has a table beside its file.
inline bool HasTable(const Settings& settings, const SeriesSettings& series) {
  return series.kind == SeriesSettings::Kind::kSpectra && !settings.ensemble;
}
/// A snapshot, or the picture of one of the series' values, relative to the run's folder.
std::string FileName(const SeriesSettings& series, std::size_t value, std::int64_t number);

/// Those of the series' plots and films that the folder has.
std::vector<std::string> PlotsIn(const io::Path& folder, const SeriesSettings& series);

/// The columns after t and step.
std::vector<std::string> DiagnosticsColumns(const Settings& settings);
std::vector<std::string> SpectraColumns(const SeriesSettings& series);

/// A run's output folder, locked against other runs for as long as this object lives.
class Folder {
 public:
  /// With an empty `path`, makes the first free one of runs/NAME, runs/NAME-2 and so on. Throws InputError if the
  /// folder is in use, if a new run would overwrite anything in it, or if a restart finds no run there.
  /// Rank 0 does all that, and the others learn the path.
  Folder(const Settings& settings, io::Path path, bool restart, const Communicator& communicator);
  /// Removes a folder that it made, if nothing was written.
  ~Folder();

  /// Whether it holds an ensemble that runs in turns, each of which has a folder of its own.
  bool HasTurns() const { return std::filesystem::exists(path_ / kTurnsFolder / kSettingsFile); }

  const io::Path& GetPath() const { return path_; }
  io::Path operator/(std::string_view name) const { return path_ / name; }

  /// A further line for an error about checkpoint.h5, or nothing if there is no spare to go back to.
  std::string AdviceOnPreviousCheckpoint() const;

 private:
  void Claim(const Settings& settings, bool restart);
  void Create(const Settings& settings);
  void Lock(bool waits);

  io::Path path_;
  bool created_ = false;
  std::optional<io::File> lock_;
};

}  // namespace nablacl::run
