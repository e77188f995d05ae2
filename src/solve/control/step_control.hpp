#pragma once

#include "nablacl/solve/stepping.hpp"

// The arithmetic of step sizes, apart from any device.
namespace nablacl::solve {

struct Landing {
  double step;
  bool arrives;
  bool crosses_jump = false;  ///< of a formula in t
};

/// The step to take towards `limit`, given the size that is `wanted`. Adaptive runs share the last stretch between
/// two steps, so that none is tiny.
Landing Land(const Clock& clock, double wanted, double limit, bool is_adaptive);

/// Counts a step that has been taken.
void Tick(Clock& clock, Landing landing, double limit);

/// A flow that is speeding up must not outrun its step, so the speed may grow only this much in one.
inline constexpr double kMostSpeedGain = 0.2;

/// The next step from a CFL number, given the speed after the step that the clock has just counted.
double StepForCfl(const Clock& clock, double cfl, double speed);

/// The step that would have met the tolerance, given that `step` made `error` times it and that errors go as dt^power.
double StepForError(double step, double error, int power, double most_growth);

/// Throws InputError for settings that cannot work.
void CheckStepping(const Stepping& stepping, bool is_double);

}  // namespace nablacl::solve
