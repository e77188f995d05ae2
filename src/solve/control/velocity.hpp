#pragma once

#include "nablacl/solve/stepping.hpp"
#include "solve/linear/linearization.hpp"

namespace nablacl::solve {

/// For each axis, the speed at which the equations move things along it: a lowered term at the points, not negative.
///
/// That is the user's `velocity` if there is one. Otherwise it is read from the first derivatives. If the rate of f
/// holds a·∂f/∂x, then f is carried at the speed |a|. If it holds b·∂g/∂x while the rate of g holds c·∂f/∂x, they form
/// a wave of speed √|b·c|, as in sound, shallow water or along a magnetic field. The result is the fastest of the first
/// kind plus the fastest of the second.
///
/// Throws ProblemError if there is none, unless the equations are linear and the explicit terms bound the step.
std::vector<Term> CflVelocity(const System& system, const Stepping& stepping, const std::vector<Coupling>& couplings);

/// max Σ velocity_i / spacing_i
Term LargestSpeed(const System& system, const std::vector<Term>& velocity);

}  // namespace nablacl::solve
