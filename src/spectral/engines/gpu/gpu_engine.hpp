#pragma once

#include <string>

#include "spectral/emit/commands.hpp"
#include "spectral/emit/round_code.hpp"
#include "spectral/plan/gpu_passes.hpp"

// The kernels of the GPU shape, and the commands that run them.
namespace nablacl::spectral {

void AppendKernels(RoundCode& code, const GpuPasses& passes);
Commands CommandsOf(const RoundContext& context, const RoundWork& work, const GpuPasses& passes);

/// What the names of a pass's functions start with: "z_inverse", or "z_forward2" for the second cluster of an update.
std::string PrefixOf(int axis, bool is_inverse, std::size_t cluster = 0);

}  // namespace nablacl::spectral
