#pragma once

#include "fft/providers/provider.hpp"

namespace nablacl::fft {

/// clFFT compiles and launches its own kernels. It needs offsets that suit a sub-buffer.
const Provider& Clfft();

}  // namespace nablacl::fft
