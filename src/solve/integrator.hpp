#pragma once

#include <optional>
#include <vector>

#include "nablacl/solve/stepping.hpp"
#include "solve/scheme.hpp"
#include "solve/step_control.hpp"
#include "spectral/compiled_task.hpp"
#include "spectral/state_modes.hpp"

namespace nablacl::solve {

/// A stepper and its step control, planned for one system. Making one needs no device.
struct StepPlan {
  StepPlan(const System& system, Stepping settings, const FusedTuning& tuning);

  /// Whether one of the scheme's registers needs memory.
  bool Stores(int index) const { return index != scheme.task.scratch || stage.UsesRegister(index); }

  Stepping stepping;
  Scheme scheme;
  std::optional<Term> speed;  ///< before lowering
  spectral::TaskPlan stage;
};

/// Advances a state on the device.
class Integrator {
 public:
  /// All references must outlive it.
  Integrator(const OpenclBackend& backend, const System& system, const StepPlan& plan, spectral::Workspace& workspace,
             const spectral::Register& state);

  /// May hold the step back, to launch it with later ones.
  void Step(Clock& clock, double limit);
  /// Only the stages of one step, with no control of its size. It may hold them back too.
  void RunStages(const Clock& clock, double start, double step);
  /// Launches what has been held back.
  void Flush() { stage_.Flush(); }
  const spectral::Register& History() const { return registers_.at(1); }

 private:
  double RunWithEstimate(const Clock& clock, double step);
  double RunWithinTolerance(Clock& clock, Landing& landing, double limit);
  double FirstStep(Clock& clock, double limit);
  double MeasureSpeed(double time);
  double LargestStep();
  void CopyState(const spectral::Register& from, const spectral::Register& to) const;
  void Settle(const Clock& clock, bool has_arrived);

  OpenclBackend backend_;
  const System& system_;
  const StepPlan& plan_;
  spectral::Workspace& workspace_;
  std::vector<spectral::Register> registers_;
  spectral::CompiledTask stage_;
  std::optional<spectral::Symmetrizer> symmetrize_;
  std::optional<spectral::CompiledTask> speed_, error_, tables_;
  expr::Evaluator eigenvalues_;
  cl::Event earlier_work_;
};

}  // namespace nablacl::solve
