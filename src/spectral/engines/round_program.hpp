#pragma once

#include <complex>
#include <string>
#include <vector>

#include "spectral/emit/commands.hpp"
#include "spectral/plan/pass_plan.hpp"

// From the plan of a round to what runs it, in whichever engine the plan names.
namespace nablacl::spectral {

struct RoundProgram {
  std::string source;                        ///< OpenCL C
  std::vector<std::complex<double>> tables;  ///< the roots of unity that its kernels read
};

RoundProgram EmitProgram(const RoundContext& context, const PassPlan& plan);
Commands ListCommands(const RoundContext& context, const PassPlan& plan);

}  // namespace nablacl::spectral
