#pragma once

#include <optional>
#include <vector>

#include "solve/control/error_measure.hpp"
#include "solve/control/step_bounds.hpp"
#include "solve/control/step_control.hpp"
#include "spectral/runtime/state_modes.hpp"

namespace nablacl::solve {

/// Advances a state on the device.
class Integrator {
 public:
  /// All references must outlive it.
  Integrator(const OpenclBackend& backend, const System& system, const StepPlan& plan, spectral::Workspace& workspace,
             const spectral::StateCopy& state);

  /// May hold the step back, to launch it with later ones.
  void Step(Clock& clock, double limit);
  /// Only the stages of one step, with no control of its size. It may hold them back too.
  void RunStages(const Clock& clock, double start, double step);
  /// Launches what has been held back.
  void Flush() { stage_.Flush(); }
  /// Between Chebyshev walls, makes a state that has been given meet the conditions.
  void MeetConditions(double time) {
    if (walls_) walls_->Adjust(copies_, time);
  }
  const spectral::StateCopy& History() const { return copies_.at(1); }
  StepBounds& Bounds() { return bounds_; }

 private:
  Landing AdaptiveLanding(Clock& clock, double limit);
  StepErrors RunWithEstimate(const Clock& clock, double step);
  double RunWithinTolerance(Clock& clock, Landing& landing, double limit);
  double FirstStep(Clock& clock, double limit);
  double MeasureSpeed(double time);
  double LargestSpeed(const std::vector<double>& scalars) const;
  double StepForSpeed(Clock& clock);
  void GiveUp(std::size_t member, double time, std::string_view cause);
  void CopyState(const spectral::StateCopy& from, const spectral::StateCopy& to) const;
  void Settle(const Clock& clock, bool has_arrived);

  OpenclBackend backend_;
  const System& system_;
  const StepPlan& plan_;
  spectral::Workspace& workspace_;
  std::vector<spectral::StateCopy> copies_;
  spectral::CompiledTask stage_;
  std::optional<spectral::Symmetrizer> symmetrize_;
  std::optional<spectral::CompiledTask> tables_, block_tables_, project_;
  std::optional<WallSolver> walls_;
  std::optional<ErrorMeasure> error_;
  StepBounds bounds_;
  expr::ParameterWatch speed_parameters_;
  cl::Event earlier_work_;
};

}  // namespace nablacl::solve
