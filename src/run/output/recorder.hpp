#pragma once

#include <memory>
#include <optional>

#include "nablacl/io/checkpoint.hpp"
#include "nablacl/io/table.hpp"
#include "run/folder.hpp"
#include "run/model.hpp"
#include "run/output/series_output.hpp"

namespace nablacl::run {

/// Writes everything in a run's folder. All ranks call it alike, and rank 0 writes.
class Recorder {
 public:
  /// Continues a folder that a Rewind has taken back to `resumed`. For a new run, first marks the folder as this run's.
  Recorder(const Settings& settings, const Folder& folder, const OpenclBackend& backend,
           const Communicator& communicator, Model& model, const std::optional<io::CheckpointHeader>& resumed);

  /// Those of each member in turn.
  void AddDiagnostics(const std::vector<double>& values);
  /// In the order of Settings::output.
  SeriesOutput& Series(std::size_t index) { return *series_[index]; }
  /// Takes note of the members that the simulation has stopped, and tells the log of the first few.
  void NoteStoppedMembers();
  const std::map<std::size_t, double>& StoppedMembers() const { return header_.stopped; }
  void SaveCheckpoint();
  void SavePlot();
  /// Draws the last plot, and returns once all files are written and closed.
  void Finish();

  Writer& GetWriter() { return writer_; }

 private:
  void SaveSettings();
  void RestoreAverages();
  // These run on the writer thread.
  void NoteWritten(const io::Path& path);
  void SyncOutput();
  void KeepPreviousCheckpoint() const;

  const Settings& settings_;
  const Folder& folder_;
  Communicator communicator_;
  Simulation& simulation_;
  io::CheckpointHeader header_;
  std::optional<io::TableWriter> diagnostics_;
  std::vector<io::Path> unsynced_;
  Workbench bench_;
  Downloader downloader_;
  OutputContext context_;
  std::vector<std::unique_ptr<SeriesOutput>> series_;
  Writer writer_;  // last, so that its jobs finish before anything they use is gone
};

}  // namespace nablacl::run
