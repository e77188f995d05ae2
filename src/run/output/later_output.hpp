#pragma once

#include <optional>
#include <string>
#include <vector>

#include "nablacl/io/checkpoint.hpp"
#include "nablacl/io/journal.hpp"
#include "run/folder.hpp"

namespace nablacl::run {

/// The last step whose output a restart keeps; -1 if the run starts again from its initial values.
inline std::int64_t LastStepOf(const io::CheckpointHeader& checkpoint) {
  return checkpoint.started ? checkpoint.clock.steps : -1;
}

/// What a folder holds beyond its checkpoint, in the places where a restart is about to write. Paths are relative to
/// the folder.
struct LaterOutput {
  /// The end of a table, or of an index of snapshots.
  struct Lines {
    std::string file;
    io::Journal::Layout layout;
    std::int64_t last_kept_step = 0;
    io::Journal::Division division;
  };

  /// The end of a series in one file.
  struct Records {
    std::string file;
    std::size_t kept = 0, later = 0;
  };

  Lines diagnostics;
  std::vector<Records> records;
  std::vector<Lines> series;
  std::vector<std::string> files;       ///< snapshots, pictures, and whatever else has a name that one of them will get
  std::vector<std::string> unfinished;  ///< files that a kill cut short
  std::vector<std::string> counts;      ///< for the user: "12 rows of diagnostics.csv", "3 files in snapshots/"
  double last_time = 0;                 ///< the latest that any of it is known to belong to
  bool comes_again = true;              ///< whether the restart is known to compute all of it again
};

/// Only reads. `last` is the folder's settings.yaml, if that is valid. Throws InputError for a table or an index that
/// the run cannot continue.
LaterOutput FindLaterOutput(const Settings& settings, const Folder& folder, const io::CheckpointHeader& checkpoint,
                            const std::optional<Settings>& last);

/// The number that a row of a table starts with.
std::optional<double> TimeOfRow(std::string_view row);

/// Null if there is none of that name, or if there are no settings.
const SeriesSettings* FindSeries(const std::optional<Settings>& settings, const std::string& name);

}  // namespace nablacl::run
