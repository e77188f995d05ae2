#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <map>
#include "nablacl/backend/profile.hpp"
#include "nablacl/core/log.hpp"
#include "nablacl/io/table.hpp"
#include "nablacl/run/settings.hpp"

namespace nablacl {

/// Where a run stands. A restart counts `steps_taken` and `seconds` anew.
struct Progress {
  double start_time = 0;  ///< 0, or the checkpoint's
  double time = 0;
  double end = 0;
  double step_size = 0;
  std::int64_t step = 0;
  std::int64_t steps_taken = 0;
  double seconds = 0;  ///< of wall time, since the first step began
};

enum class Request {
  kNone,
  kCheckpoint,  ///< and go on
  kStop,        ///< after a checkpoint
};

/// The functions are optional, and are called on the caller's thread; only the line about a slow start comes from
/// another.
struct RunOptions {
  io::Path output;  ///< by default, a new folder under runs/
  bool restart = false;
  bool profile = false;  ///< fills RunResult::profile, and writes profile.json
  LogSink log;
  std::function<void(const Progress&)> progress;  ///< after the first step, then about ten times a second
  std::function<Request()> poll;                  ///< before each step
  /// All its ranks call Run alike. Only rank 0 writes, logs and shows progress. A request on any rank holds for all,
  /// and an error on any is thrown on all.
  Communicator communicator;
  /// Lets a restart change parameters and diagnostics, or end before output that the folder already holds.
  bool allow_changes = false;
};

struct RunResult {
  enum class Ending { kFinished, kWallLimit, kStopped };

  Ending ending = Ending::kFinished;
  io::Path folder;
  Progress progress;
  double device_seconds = 0;  ///< to find the device and make its context
  double total_seconds = 0;
  std::size_t peak_device_bytes = 0;     ///< the most of any rank
  std::vector<double> last_diagnostics;  ///< for each member in turn; empty if this call wrote no row, or ran in turns
  std::map<std::size_t, double> stopped_members;  ///< of an ensemble, with the time at which each was stopped
  std::optional<Profile> profile;

  /// All rows of diagnostics.csv.
  io::Table Diagnostics() const;
};

/// Runs to `time.end`, the wall-time limit or a request to stop. Throws InputError for bad input, and Error for any
/// other failure, such as a state that is no longer finite; the last checkpoint is then intact.
RunResult Run(const Settings& settings, const RunOptions& options = {});

/// Runs a file for its diagnostics alone, and leaves no files: `Diagnose("flow.yaml",
/// {"time.end=1"}).Column("energy")`.
io::Table Diagnose(const io::Path& file, const std::vector<std::string>& overrides = {});

}  // namespace nablacl
