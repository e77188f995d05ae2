#pragma once

#include "nablacl/solve/stepping.hpp"
#include "solve/control/wall_solver.hpp"
#include "solve/linear/linearization.hpp"
#include "solve/steppers/scheme.hpp"
#include "spectral/runtime/compiled_task.hpp"

namespace nablacl::solve {

/// For the array that holds a scheme's tables: what is the same for all members of an ensemble is stored once.
spectral::Setup SetupForTables(const spectral::Setup& setup, const std::vector<Term>& tables);

/// A stepper and its step control, planned for one system. Making one needs no device. Throws ProblemError.
struct StepPlan {
  StepPlan(const System& system, Stepping settings, const FusedTuning& tuning);

  /// Whether one of the scheme's state copies needs memory.
  bool Stores(int index) const { return index != scheme.task.scratch || stage.UsesStateCopy(index); }
  /// The speed, and then the means.
  std::vector<Term> CflScalars() const;
  bool Adapts() const { return stepping.cfl || stepping.tolerance; }

  Stepping stepping;
  Scheme scheme;
  std::vector<Coupling> couplings;
  std::vector<Coupling> explicit_linear;  ///< beside the linear part; none for splitting, whose potential is exact too
  std::vector<Term> velocity;             ///< for `cfl`, along each axis
  std::optional<Term> speed;              ///< max Σ velocity_i / spacing_i, which each stage finds for its input
  AboutMean about_mean;                   ///< for `cfl`; each stage finds the means too
  spectral::TaskPlan stage;
  std::optional<spectral::TaskPlan> block_tables;  ///< fills those of the scheme, as its state copy 0
  std::optional<WallPlan> walls;
};

}  // namespace nablacl::solve
