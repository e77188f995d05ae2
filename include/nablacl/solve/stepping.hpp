#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "nablacl/core/error.hpp"
#include "nablacl/core/grid.hpp"
#include "nablacl/expr/expr.hpp"

namespace nablacl {

/// How to advance in time. Give `step`, `cfl` or `tolerance`; with several, the smallest step wins.
struct Stepping {
  std::string stepper;  ///< one of StepperNames(); by default the first
  std::optional<double> step;
  /// Keeps dt · max Σ |velocity_i| / spacing_i at this number, or lower where explicit linear terms need that.
  std::optional<double> cfl;
  /// For `cfl`. By default it is found in the equations.
  std::optional<Expr> velocity;
  /// The largest error of one step, relative to each field's variation.
  std::optional<double> tolerance;
  /// White noise is drawn by number, one for each step from this one on. To go on from another simulation's fields with
  /// fresh noise, give the sum of its own and its steps.
  std::int64_t first_draw = 0;
  /// Whether the exponential steppers also integrate the linear terms that couple fields exactly.
  bool exact_coupling = true;
};

/// Those that suit the grid, the default first.
std::vector<std::string> StepperNames(const Grid& grid = {});

/// Step control finds no step to go on with, mostly because the solution is blowing up.
class StepError : public Error {
 public:
  using Error::Error;
};

/// A member of an ensemble that has blown up. From then on it holds NaNs, and has no say in the size of a step.
struct StoppedMember {
  std::size_t member = 0;
  double time = 0;  ///< at which that was found
  std::string cause;
};

/// Where a simulation stands in time. With the stored modes, it is all that the next step depends on.
struct Clock {
  double time = 0;
  double time_residual = 0;  ///< what rounding has dropped from `time`
  std::int64_t steps = 0;
  double last_step = 0;  ///< the size of the step just taken; 0 before the first
  double next_step = 0;  ///< the size that the next step would have if no output time came first; 0 if not yet known
  double speed = 0;      ///< with `cfl`, the last max Σ |velocity_i| / spacing_i
};

}  // namespace nablacl
