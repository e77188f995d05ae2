#pragma once

#include <span>
#include <string_view>

#include "solve/steppers/four_stages.hpp"

namespace nablacl::solve {

/// A scheme for du/dt = L u + N(u, t). It has either a tableau or stages of its own; Strang splitting has neither.
struct Stepper {
  std::string_view name;
  int order = 0;
  double stability_radius = 0;  ///< of a half disc in the left half plane; for order 2, growth near its edge is slow
  bool is_explicit = false;     ///< whether it treats L like N, and not exactly
  bool is_multistep = false;
  Tableau (*tableau)(const StageWriter&) = nullptr;
  /// `with_error` also leaves in copy 1 how far the result lies from that of a scheme of one order less.
  void (*stages)(StageWriter&, bool with_error) = nullptr;
  /// What a step makes of a constant forcing, as a multiple of dt times the forcing.
  LinearOperator (*response)(const StageWriter&) = nullptr;
};

std::span<const Stepper> Steppers();

/// What any exponential scheme comes to without N.
void WriteExactStep(StageWriter& step);

}  // namespace nablacl::solve
