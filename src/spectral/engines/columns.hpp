#pragma once

#include "spectral/emit/commands.hpp"
#include "spectral/emit/round_code.hpp"
#include "spectral/plan/column_plan.hpp"

// The round of a ColumnProgram, which is the same for all engines.
namespace nablacl::spectral {

void AppendKernels(RoundCode& code, const ColumnPlan& plan);
Commands CommandsOf(const RoundContext& context, const RoundWork& work, const ColumnPlan& plan);

}  // namespace nablacl::spectral
