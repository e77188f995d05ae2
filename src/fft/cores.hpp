#pragma once

#include <cstddef>
#include <string_view>

#include "fft/chain.hpp"
#include "fft/location.hpp"

// The host's side of kernels/fft/jobs.cl.
namespace nablacl::fft {

/// The room of the counter in a workspace, after which vectors are still aligned.
constexpr std::size_t kCounterBytes = 256;

/// Whether the device runs transforms with a line in each lane of its vectors, rather than as a GPU does.
bool HasCores(const DeviceInfo& device);

/// The lines in a vector.
int LanesOf(const DeviceInfo& device, Precision precision);

/// How many cores are worth waking for some jobs that move so many numbers together.
std::size_t CoresFor(const DeviceInfo& device, std::size_t jobs, std::size_t numbers);

void LaunchOnCores(Chain& chain, std::string_view name, const Kernel& kernel, std::size_t cores,
                   const Location& counter);

}  // namespace nablacl::fft
