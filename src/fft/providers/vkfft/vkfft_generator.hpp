#pragma once

#include <string>

#include "fft/providers/vkfft/recipe.hpp"

namespace nablacl::fft {

/// "1.3.4". Throws a Refusal in a build without VkFFT.
std::string VkfftVersion();

/// VkFFT's kernels, not yet amended, for a pass with one transformed axis. The axes must be in the order of their
/// strides, the first with stride 1 and a halved one first. Throws a Refusal.
Recipe GenerateWithVkfft(const OpenclBackend& backend, const Geometry& pass, const VkfftSettings& settings);

}  // namespace nablacl::fft
