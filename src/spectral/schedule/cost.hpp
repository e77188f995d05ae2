#pragma once

#include "spectral/schedule/schedule.hpp"

namespace nablacl::spectral {

/// About what the fused passes of a schedule cost, in moves of one real field through memory. It knows no device, so
/// that all devices compute an equation in the same way.
double CostOf(const Schedule& schedule, const Band& state);

}  // namespace nablacl::spectral
