#pragma once

#include "solve/linear/wall_solve.hpp"
#include "solve/steppers/scheme.hpp"
#include "spectral/runtime/compiled_task.hpp"

namespace nablacl::solve {

/// A WallSolve, planned.
struct WallPlan {
  explicit WallPlan(const System& system);

  int WallValueFields() const { return wall_values ? static_cast<int>(solve.wall_values.variants[0].size()) : 0; }

  WallSolve solve;
  spectral::TaskPlan columns;
  std::optional<spectral::TaskPlan> wall_values;
};

/// Runs the implicit solves between Chebyshev walls.
class WallSolver {
 public:
  /// All references must outlive it.
  WallSolver(const OpenclBackend& backend, const System& system, const WallPlan& plan, spectral::Workspace& workspace);

  /// One solve of a step from `start` on. `copies` are the scheme's.
  void operator()(const std::vector<spectral::StateCopy>& copies, const ImplicitSolve& solve, double start, double step,
                  double implicit_share);
  /// Makes the state meet the conditions, by a change next to the walls, and takes the gradient part from flows.
  void Adjust(const std::vector<spectral::StateCopy>& copies, double time);
  /// Whether a parameter in the conditions has changed since the last call.
  bool HasNewConditions() { return parameters_.HasChanged(); }

 private:
  OpenclBackend backend_;
  const System& system_;
  const WallSolve& numbers_;
  spectral::CompiledTask columns_;
  std::optional<spectral::CompiledTask> find_wall_values_;
  spectral::StateCopy wall_values_;
  expr::ParameterWatch parameters_;
};

}  // namespace nablacl::solve
