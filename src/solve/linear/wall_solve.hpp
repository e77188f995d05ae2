#pragma once

#include "solve/model/system.hpp"

namespace nablacl::solve {

/// One implicit solve between Chebyshev walls, for all evolving fields. It finds the Z with
///
///     Z − γ dt L Z = R − ∇p,   conditions(Z) = g(t) + κ g(t₀)
///
/// and writes α Z + β X. All those numbers are parameters, so one program serves every solve of every step.
struct WallSolve {
  /// The state copies that its tasks name. R is spoilt. X and the result may be any copies, also R's or the same one.
  enum Copy { kState, kRight, kAdded, kResult, kWallValues };

  explicit WallSolve(const System& system);

  Term implicit_step, kappa, start_time, alpha, beta;
  /// If it is 1, the step is 0 and the result is R made to meet the conditions. Fields for which that has no meaning
  /// get X.
  Term only_adjusts;
  spectral::Task task;
  spectral::Task wall_values;  ///< transforms the g that vary along the walls; may be empty
};

}  // namespace nablacl::solve
