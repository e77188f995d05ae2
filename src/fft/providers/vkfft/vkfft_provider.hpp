#pragma once

#include "fft/providers/provider.hpp"

namespace nablacl::fft {

/// VkFFT generates the kernels' source, which we amend, compile, launch and keep in the disk cache.
const Provider& Vkfft();

}  // namespace nablacl::fft
