#pragma once

#include "solve/model/system.hpp"

// The parts of an equation or an initial value that are given as formulas, and whether the grid can hold them.
namespace nablacl::solve {

/// The forcings in a rate as the user wrote it: formulas that are added, also under a multiplier such as `project`.
/// Those that follow different functions of time come apart, without those functions, since any may be 0 at first.
std::vector<Term> ForcingsOf(Term rate);

/// Looks for waves such as cos(40*x) that are too short for the grid, whose samples would pass for a longer wave.
/// Throws InputError if they make up almost all of the formula's variation, and else returns a remark if they matter.
/// `what` names the formula.
std::optional<std::string> CheckSampling(Term formula, const expr::Values& values, const std::string& what);

}  // namespace nablacl::solve
