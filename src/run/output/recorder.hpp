#pragma once

#include <deque>
#include <memory>
#include <optional>

#include "nablacl/io/checkpoint.hpp"
#include "nablacl/io/table.hpp"
#include "run/folder.hpp"
#include "run/model.hpp"
#include "run/output/downloader.hpp"

namespace nablacl::run {

/// Writes everything in a run's folder. All ranks call it alike, and rank 0 writes.
class Recorder {
 public:
  /// Continues a folder that a Rewind has taken back to `resumed`. For a new run, first marks the folder as this run's.
  Recorder(const Settings& settings, const Folder& folder, const OpenclBackend& backend,
           const Communicator& communicator, Model& model, const std::optional<io::CheckpointHeader>& resumed);

  void AddDiagnostics(std::vector<double> values);
  void AddToSeries(std::size_t index);
  void SaveCheckpoint();
  void SavePlot();
  /// Draws the last plot, and returns once all files are written and closed.
  void Finish();

  Writer& GetWriter() { return writer_; }

 private:
  struct Series {
    const SeriesSettings& settings;
    const SeriesValues& values;
    // These are the writer thread's.
    std::unique_ptr<io::Journal> index;      ///< of snapshots
    std::unique_ptr<io::TableWriter> table;  ///< of spectra
  };

  void SaveSettings();
  void OpenSeries(Series& series, std::int64_t last_step);
  void AddSnapshot(Series& series, std::int64_t number);
  void AddPictures(const Series& series, std::int64_t number);
  void AddSpectra(Series& series);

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
  std::deque<Series> series_;
  std::vector<io::Path> unsynced_;
  Downloader downloader_;
  Writer writer_;  // last, so that its jobs finish before anything they use is gone
};

}  // namespace nablacl::run
