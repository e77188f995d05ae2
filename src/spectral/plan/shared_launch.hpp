#pragma once

#include <optional>

#include "spectral/plan/gpu_passes.hpp"

namespace nablacl::spectral {

/// Whether all passes of the round should be one launch, and with which work-groups. That takes a device whose groups
/// can wait for each other, and passes whose groups fill one size evenly; to that end it may change the lines of the
/// pass along x.
std::optional<GpuPasses::SharedLaunch> PlanSharedLaunch(const RoundContext& context, GpuPasses& passes);

}  // namespace nablacl::spectral
