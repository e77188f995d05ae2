#pragma once

#include "spectral/emit/kernel_source.hpp"
#include "spectral/plan/round_work.hpp"

// This folder and the engines turn a plan into OpenCL C and commands. They only read the plan; to change what a round
// does, see plan/pass_plan.hpp.
namespace nablacl::spectral {

/// The program of one round while it is being written.
struct RoundCode {
  /// Starts with what every round has: its bands, its reductions and its kernels' parameters.
  RoundCode(const RoundContext& round_context, const RoundWork& round_work);

  const RoundContext& context;
  const RoundWork& work;
  KernelSource source;
};

}  // namespace nablacl::spectral
