#pragma once

#include "spectral/emit/commands.hpp"
#include "spectral/emit/round_code.hpp"
#include "spectral/plan/cpu_passes.hpp"

// The kernels of the CPU shape, and the commands that run them.
namespace nablacl::spectral {

void AppendKernels(RoundCode& code, const CpuPasses& passes);
Commands CommandsOf(const RoundContext& context, const RoundWork& work, const CpuPasses& passes);

}  // namespace nablacl::spectral
