#pragma once

#include "nablacl/solve/simulation.hpp"
#include "solve/control/step_plan.hpp"

namespace nablacl::solve {

struct MemoryNeed {
  std::size_t total = 0;
  std::size_t largest_buffer = 0;
};

/// The more of what the start and the steps take. `steps` may be null.
MemoryNeed MemoryNeedOf(const System& system, const spectral::TaskPlan& initial, const StepPlan* steps,
                        std::size_t samples);

SimulationSummary Summarize(const System& system, const StepPlan* steps, const MemoryNeed& memory);

}  // namespace nablacl::solve
