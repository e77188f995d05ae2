#pragma once

#include <string>
#include <vector>

#include "nablacl/backend/device_info.hpp"
#include "nablacl/run/settings.hpp"
#include "nablacl/solve/simulation.hpp"

namespace nablacl::run {

/// The lines that both a run and a check open with.
std::vector<std::string> DescribeSetup(const Settings& settings, const DeviceInfo& device,
                                       const SimulationSummary& summary, const Communicator& communicator);

}  // namespace nablacl::run
