#pragma once

#include <string>
#include <vector>

#include "spectral/emit/round_code.hpp"
#include "spectral/plan/fused_passes.hpp"

// The code that the CPU and GPU shapes share: all that happens at the ends of their transforms.
namespace nablacl::spectral {

/// Appends the work arrays, the sources of the inverse passes, the work at the points and the update.
void AppendFusedWork(RoundCode& code, const FusedPasses& passes);

/// The macros of kernels/spectral/fused/column.cl, for functions whose names start with `prefix`. An inverse pass takes
/// this round's fields, or those `of_successor`.
std::vector<Macro> ColumnMacros(int axis, const std::string& prefix, bool of_successor);

}  // namespace nablacl::spectral
