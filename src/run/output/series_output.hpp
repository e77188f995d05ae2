#pragma once

#include <memory>

#include "nablacl/io/checkpoint.hpp"
#include "nablacl/io/series.hpp"
#include "run/folder.hpp"
#include "run/model.hpp"
#include "run/output/downloader.hpp"

namespace nablacl::run {

/// What all series of a run share.
struct OutputContext {
  bool Writes() const { return bench.communicator.Rank() == 0; }

  const Settings& settings;
  const Folder& folder;
  Workbench& bench;
  Downloader& downloader;
  Writer& writer;
  io::CheckpointHeader& header;  ///< for the next checkpoint
  std::int64_t last_step;        ///< whose output a restart keeps, or -1
  /// For the writer thread: names a file that must be on the disk before the next checkpoint.
  std::function<void(const io::Path&)> note_written;
};

/// A checkpoint that the writer thread is filling.
using PendingCheckpoint = std::shared_ptr<std::optional<io::CheckpointWriter>>;

class TimeAverage;

/// One series of a run's output. All ranks call it alike.
class SeriesOutput {
 public:
  /// The references must outlive it.
  SeriesOutput(const OutputContext& context, const SeriesSettings& series, const SeriesValues& values);
  virtual ~SeriesOutput();

  /// For a series that averages over time: takes the present state in, unless it has done so.
  void Sample();
  /// Adds the present time. An average does so only from its start on.
  void Write();
  /// Null unless it averages over time.
  TimeAverage* Average() const { return average_.get(); }

  // These run on the writer thread, or once that is idle.
  /// Now and then, and at the end.
  virtual void Settle() {}
  virtual void Close();

 protected:
  virtual void AddSample() {}
  virtual void AddRecord() = 0;

  /// Goes on with the series' one file, or starts it. An ensemble's arrays gain the index of the member, unless they
  /// are averaged over it or `is_of_one_member`.
  void OpenFile(io::SeriesLayout layout, bool is_of_one_member = false);
  /// Keeps a file of that name under another, if the series is about to write over it.
  void SetOldFileAside() const;
  /// Posts the end of a record.
  void Commit();
  /// Each member's share in the mean over those that run.
  std::vector<double> SharesOfMembers() const;

  const OutputContext& context_;
  const SeriesSettings& series_;
  const SeriesValues& values_;
  std::unique_ptr<TimeAverage> average_;
  std::optional<io::SeriesFile> file_;  // on rank 0
};

std::unique_ptr<SeriesOutput> MakeSnapshotOutput(const OutputContext& context, const SeriesSettings& series,
                                                 const SeriesValues& values);
std::unique_ptr<SeriesOutput> MakePictureOutput(const OutputContext& context, const SeriesSettings& series,
                                                const SeriesValues& values);
/// For all other kinds.
std::unique_ptr<SeriesOutput> MakeAnalysisOutput(const OutputContext& context, const SeriesSettings& series,
                                                 const SeriesValues& values);

/// Renames a series' file to the first free one of NAME.earlier1.nc, NAME.earlier2.nc and so on.
io::Path SetSeriesAside(const SeriesSettings& series, const io::Path& folder);

/// The axes of a region, and an array over them for each real part of each value.
io::SeriesLayout LayoutAtPoints(const SeriesSettings& series, const SeriesValues& values);

/// The numbers of the members that run together, and then each parameter that differs between them.
std::vector<io::SeriesLayout::Array> CoordinatesOfMembers(const Settings& settings);

}  // namespace nablacl::run
