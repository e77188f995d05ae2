#pragma once

#include "spectral/emit/commands.hpp"
#include "spectral/emit/round_code.hpp"
#include "spectral/plan/library_passes.hpp"

// The kernels of the library engine, and the commands that run them and its FFT plans.
namespace nablacl::spectral {

void AppendKernels(RoundCode& code, const LibraryPasses& passes);
Commands CommandsOf(const RoundContext& context, const RoundWork& work, const LibraryPasses& passes);

}  // namespace nablacl::spectral
