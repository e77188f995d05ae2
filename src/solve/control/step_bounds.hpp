#pragma once

#include <span>

#include "solve/control/step_control.hpp"
#include "solve/control/step_plan.hpp"
#include "solve/control/time_dependence.hpp"
#include "solve/linear/linear_rates.hpp"

namespace nablacl::solve {

/// What limits an adaptive step beside the speed and the error: the user's bound, the explicit linear terms, and
/// formulas in t.
class StepBounds {
 public:
  /// All references must outlive it. `state` is read only for the fields without an equation.
  StepBounds(const OpenclBackend& backend, const System& system, const StepPlan& plan, spectral::Workspace& workspace,
             const spectral::StateCopy& state);

  /// The longest step for the linear terms as they are at `time`. It may be infinite.
  double Longest(double time);
  /// The same for small changes about the plan's means, given the values of its CflScalars().
  double LongestAboutMean(double time, const std::vector<double>& scalars);
  /// A step, or as much of it as resolves the formulas in t and suits the linear terms at its end.
  Landing Shortened(double start, Landing landing);
  /// After the fields without an equation have been replaced.
  void Forget() {
    explicit_terms_.extremes.reset();
    about_mean_.extremes.reset();
  }

  /// The longest stable step for the linear part, if the scheme treats that explicitly, and for the other linear terms.
  double StableForLinearPart(double time) { return Stable(linear_part_, time); }
  double StableForExplicitTerms(double time) { return Stable(explicit_terms_, time); }

 private:
  /// Linear terms, with the means to find the extremes of their varying coefficients.
  struct Terms {
    LinearRates rates;
    std::optional<spectral::CompiledTask> find_extremes;
    std::optional<std::vector<double>> extremes;
  };

  double LongestFor(Terms& terms, double time, PhaseLimit waves, PhaseLimit damping);
  double LongestForExactTerms(double time);
  double Stable(Terms& terms, double time);
  double Accurate(Terms& terms, double time, bool limits_short_waves);

  OpenclBackend backend_;
  const System& system_;
  const StepPlan& plan_;
  spectral::Workspace& workspace_;
  spectral::StateCopy state_;
  Terms linear_part_, explicit_terms_, about_mean_, exact_terms_;
  std::optional<TimeDependence> formulas_;
};

}  // namespace nablacl::solve
