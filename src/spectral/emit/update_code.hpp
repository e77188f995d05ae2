#pragma once

#include "spectral/emit/round_code.hpp"
#include "spectral/schedule/clusters.hpp"

namespace nablacl::spectral {

/// Appends the update of one mode: read_modes(), write_modes() and update(); see kernels/spectral/update.cl.
void AppendUpdate(RoundCode& code, const Clusters& clusters = Clusters());

}  // namespace nablacl::spectral
