#pragma once

#include "solve/control/integrator.hpp"

namespace nablacl::solve {

/// The fastest shapes that it finds for the stages of `plan` on this device, within what the system's tuning leaves
/// open. The result is kept in the disk cache. Only the GPU shape on one rank has anything to tune.
FusedTuning TuneStages(const OpenclBackend& backend, const System& system, const StepPlan& plan);

}  // namespace nablacl::solve
