#pragma once

#include <optional>
#include <string>
#include <vector>

#include "nablacl/run/run.hpp"
#include "run/output/later_output.hpp"

namespace nablacl::run {

/// Takes a folder back to its checkpoint. It removes only output that the restart will compute again. All else that is
/// in the restart's way goes to a new subfolder, set_aside.1, set_aside.2 and so on, under the same names.
class Rewind {
 public:
  /// Only reads. Throws InputError if the folder's output is not that of the checkpoint's run, if a new series is named
  /// after something in the folder or, without `options.allow_changes`, if there is output beyond `time.end`.
  Rewind(const Settings& settings, const RunOptions& options, const Folder& folder,
         const io::CheckpointHeader& checkpoint);

  /// Tells `log` what it removes and what it sets aside.
  void Apply(const LogSink& log) const;

 private:
  void CheckNewSeries() const;
  void CheckOutputIsOfThisRun() const;
  void CheckEnd() const;
  /// The files beside the output that the restart would write over, and that hold something of their own.
  std::vector<std::string> DisplacedFiles(bool profiles) const;
  void SetAside(const LogSink& log) const;

  const Settings& settings_;
  const Folder& folder_;
  const io::CheckpointHeader& checkpoint_;
  // As the folder has them. The texts are empty if the files are missing.
  std::string settings_text_;
  std::string changes_text_;
  std::optional<Settings> last_settings_;
  LaterOutput later_;
  std::vector<std::string> displaced_;
};

}  // namespace nablacl::run
