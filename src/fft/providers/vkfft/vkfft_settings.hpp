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

/// What to try for the user's `given` settings, until one passes the known-answer check. The fastest comes first.
std::vector<VkfftSettings> SettingsInTurn(const DeviceInfo& device, const Geometry& pass, const VkfftSettings& given);

/// The tuner's first round, of whole settings, and its second, of changes to the winner.
std::vector<VkfftSettings> ShapesToTry(const DeviceInfo& device, const Geometry& pass);
std::vector<VkfftSettings> RefinementsToTry(const DeviceInfo& device);

}  // namespace nablacl::fft
