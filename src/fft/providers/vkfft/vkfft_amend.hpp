#pragma once

#include "fft/providers/vkfft/recipe.hpp"

namespace nablacl::fft {

/// VkFFT's kernels with what they lack, at no cost in memory traffic: offsets, the scale factors, an untouched input,
/// and NumPy's disregard for the imaginary parts that the spectrum of a real line cannot have.
Recipe GenerateAmended(const OpenclBackend& backend, const Geometry& pass, const VkfftSettings& settings);

}  // namespace nablacl::fft
