#pragma once

#include <string>
#include <vector>

#include "fft/geometry.hpp"
#include "nablacl/backend/device_info.hpp"

namespace nablacl::fft {

/// Throws an InputError for values that would make VkFFT divide by zero, or that do not suit the transform.
void CheckSettings(const FftSpec& spec);

/// `settings`, with each zero taken from `fallback`.
VkfftSettings FillIn(VkfftSettings settings, const VkfftSettings& fallback);

/// "aim_threads=256 use_lut=1": all that is not at its default.
std::string Describe(const VkfftSettings& settings);

VkfftSettings DefaultSettings(const DeviceInfo& device, const Geometry& pass);

/// Groups of alternatives for the tuner.
std::vector<std::vector<VkfftSettings>> SearchSpace(const Geometry& pass);

}  // namespace nablacl::fft
