#pragma once

#include <memory>
#include <optional>

#include "nablacl/run/run.hpp"
#include "nablacl/solve/simulation.hpp"
#include "run/loop/changes.hpp"
#include "run/loop/rewind.hpp"
#include "run/model.hpp"

namespace nablacl::run {

/// Continues a run from the checkpoint in its folder. All ranks call it alike.
class Restart {
 public:
  /// Only reads. Throws InputError if the checkpoint is damaged, or does not fit the settings or the folder.
  Restart(const Settings& settings, const RunOptions& options, const Folder& folder);

  /// The checkpoint's, with this restart's changes added to its record.
  io::CheckpointHeader Header() const;
  /// To parameters or diagnostics.
  bool HasChanges() const { return !changes_.lines.empty(); }

  /// For a checkpoint that holds a state. The model keeps the modes that it holds.
  Model BuildModel(const OpenclBackend& backend, const Communicator& communicator) const;
  void Restore(Simulation& simulation) const;
  /// Takes the folder back to the checkpoint, and tells `log` all that the restart does.
  void RewindFolder(const LogSink& log) const;

 private:
  Clock ResumedClock() const;

  const Settings& settings_;
  std::unique_ptr<io::CheckpointReader> checkpoint_;
  Changes changes_;
  std::optional<Rewind> rewind_;  // on rank 0
};

}  // namespace nablacl::run
