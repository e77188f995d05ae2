#pragma once

#include <optional>

#include "fft/providers/vkfft/recipe.hpp"

namespace nablacl::fft {

/// A scaled real pass made of VkFFT's complex kernels of half the length, in one launch each way. VkFFT's own real
/// kernels do twice the work unless they mix two lines. Empty if the pass does not suit.
std::optional<Recipe> GenerateAtHalfLength(const OpenclBackend& backend, const Geometry& pass,
                                           const VkfftSettings& settings);

}  // namespace nablacl::fft
