#pragma once

#include "solve/control/step_bounds.hpp"
#include "solve/model/watch.hpp"

namespace nablacl::solve {

/// The likeliest cause of a blow-up, and what to do about it, in whole sentences.
std::string ExplainBlowUp(const System& system, const StepPlan& plan, StepBounds& bounds, const Watch& watch,
                          const Clock& clock);

}  // namespace nablacl::solve
