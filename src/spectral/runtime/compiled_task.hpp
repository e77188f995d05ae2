#pragma once

#include <vector>

#include "spectral/runtime/compiled_round.hpp"
#include "spectral/runtime/point_array.hpp"

namespace nablacl::spectral {

/// A TaskPlan on a device. Running it allocates nothing, and waits only for other ranks.
class CompiledTask {
 public:
  /// Each run takes the parameters and the time from `values`. That and `workspace` must outlive the task.
  /// There is room for runs on up to `members` of a batch. For an ensemble the plan decides that.
  CompiledTask(const OpenclBackend& backend, const TaskPlan& plan, const expr::Values& values, Workspace& workspace,
               std::size_t members = 0);

  /// An ensemble's members in the groups that go through the passes together. For one run or a batch, one entry.
  const std::vector<Slab>& Groups() const { return groups_; }

  /// For all members of an ensemble.
  void Run(RunArguments arguments);
  /// Runs a stage, or holds it back to launch it with the following ones. The stages of a step must come in turn, with
  /// no other task between them; the buffers must stay alive until Flush().
  void Queue(const RunArguments& arguments);
  void Flush();
  /// Whether it has yet to run with the parameters as they are now.
  bool IsOutdated();
  /// Makes the next run compute the spectra of its kernels anew.
  void ForgetKernels();
  /// Waits for the last run, and gives its scalars: in an ensemble, those of each member in turn.
  const std::vector<double>& ReadScalars();

 private:
  void QueueRounds(const RunArguments& arguments);
  void Execute(const CompiledRound& round, const RunArguments& arguments, int stages);

  OpenclBackend backend_;
  Precision precision_;
  const expr::Values* values_;
  std::size_t members_, scalar_step_;  // of an ensemble, and the reals from one member's scalars to the next
  std::vector<Slab> groups_;
  std::vector<double> results_;
  OwnBuffers own_;
  std::vector<CompiledTask> earlier_;
  const StateCopy* columns_ = nullptr;
  std::vector<CompiledRound> rounds_;
  TermMap<int> scalar_indices_;
  expr::Evaluator scalars_;
  std::vector<int> inputs_;
  bool has_first_pass_ = false;  // whether the last launch has done the next round's first inverse pass
  RunArguments first_held_;      // of the stages that are held back
  int held_ = 0;
};

}  // namespace nablacl::spectral
