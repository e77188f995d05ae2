#pragma once

#include "solve/control/step_control.hpp"
#include "solve/control/step_plan.hpp"
#include "solve/control/time_dependence.hpp"
#include "solve/linear/linear_rates.hpp"

namespace nablacl::solve {

/// What limits an adaptive step whatever the state is: the user's bound, the explicit linear terms, and formulas in t.
class StepBounds {
 public:
  /// All references must outlive it. `state` is read only for the fields without an equation.
  StepBounds(const OpenclBackend& backend, const System& system, const StepPlan& plan, spectral::Workspace& workspace,
             const spectral::Register& state);

  /// The longest step for the linear terms as they are at `time`. It may be infinite.
  double Longest(double time);
  /// A step, or as much of it as resolves the formulas in t and suits the linear terms at its end.
  Landing Shortened(double start, Landing landing);
  /// After the fields without an equation have been replaced.
  void Forget() { extremes_.reset(); }

  /// The longest stable step for the linear part, if the scheme treats that explicitly, and for the other linear terms.
  double StableForLinearPart();
  double StableForExplicitTerms(double time);

 private:
  const std::vector<double>& Extremes(double time);

  OpenclBackend backend_;
  const System& system_;
  const StepPlan& plan_;
  spectral::Workspace& workspace_;
  spectral::Register state_;
  LinearRates linear_part_, explicit_terms_;
  std::optional<TimeDependence> formulas_;
  std::optional<spectral::CompiledTask> find_extremes_;
  std::optional<std::vector<double>> extremes_;
};

}  // namespace nablacl::solve
