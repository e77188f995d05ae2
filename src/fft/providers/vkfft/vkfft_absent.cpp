// Takes the place of vkfft_generator.cpp when configuring finds no VkFFT.

#include "fft/providers/vkfft/vkfft_generator.hpp"

namespace nablacl::fft {

std::string VkfftVersion() { throw Refusal("VkFFT is absent from this build"); }

Recipe GenerateWithVkfft(const OpenclBackend&, const Geometry&, const VkfftSettings&) { throw Refusal(VkfftVersion()); }

}  // namespace nablacl::fft
