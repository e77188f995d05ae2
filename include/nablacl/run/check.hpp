#pragma once

#include <string>
#include <vector>

#include "nablacl/run/settings.hpp"

namespace nablacl {

struct CheckReport {
  /// For people: the device, the engine, the kept modes, each equation's two parts, the transforms and the memory.
  std::string text;
  /// The OpenCL C of each program that a step runs.
  std::vector<std::string> kernels;
};

/// Plans the run without starting it or writing anything. Throws the InputError that Run would.
CheckReport Check(const Settings& settings, const Communicator& communicator = {});

}  // namespace nablacl
