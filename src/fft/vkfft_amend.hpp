#pragma once

#include "fft/recipe.hpp"

namespace nablacl::fft {

/// Gives VkFFT's kernels what they lack, at no cost in memory traffic: offsets, the scale factors, an untouched input,
/// and NumPy's disregard for the imaginary parts that the spectrum of a real line cannot have.
Recipe Amend(Recipe recipe, const Geometry& pass);

}  // namespace nablacl::fft
