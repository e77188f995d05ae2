#pragma once

#include <vector>

#include "solve/system.hpp"
#include "spectral/compiled_task.hpp"

namespace nablacl::solve {

/// Sets register 0 from the fields' initial values, at t = 0. Its scalars are each field's mean square before the cut.
spectral::Task InitialTask(const System& system);

/// Runs that task in work buffers of its own, and returns its scalars.
std::vector<double> SetInitialState(const OpenclBackend& backend, const spectral::TaskPlan& plan,
                                    const std::vector<std::vector<double>>& samples, const spectral::Register& state);

}  // namespace nablacl::solve
