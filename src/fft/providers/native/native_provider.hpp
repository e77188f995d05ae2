#pragma once

#include "fft/providers/provider.hpp"

namespace nablacl::fft {

/// The project's own transforms for CPUs, with a line in each lane of a core's vectors.
const Provider& Native();

}  // namespace nablacl::fft
