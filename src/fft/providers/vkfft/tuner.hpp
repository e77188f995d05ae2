#pragma once

#include "fft/providers/vkfft/recipe.hpp"

namespace nablacl::fft {

/// The fastest settings found for a pass that a TestBed can afford. They agree with what is set in `given`. `start` is
/// built from `recipe`, and wins unless others are clearly faster.
VkfftSettings Tune(const OpenclBackend& backend, const Geometry& pass, const VkfftSettings& given, const Recipe& recipe,
                   const Transform& start);

}  // namespace nablacl::fft
