#pragma once

#include <memory>

#include "fft/transform.hpp"

namespace nablacl::fft {

/// A checked transform for a pass as GenerateWithVkfft takes it, from the disk cache if it is there. Throws a Refusal.
std::unique_ptr<Transform> PlanVkfft(const OpenclBackend& backend, const Geometry& pass, const VkfftSettings& settings,
                                     bool tune);

}  // namespace nablacl::fft
