#pragma once

#include <span>
#include <string>
#include <vector>

#include "nablacl/backend/opencl_backend.hpp"
#include "nablacl/spectral/buffer_list.hpp"
#include "spectral/plan/setup.hpp"

// Arrays of reals that are double on the host and of the problem's precision on the device.
namespace nablacl::spectral {

DeviceMemory AllocateZeros(const OpenclBackend& backend, const std::string& label, std::size_t bytes);
DeviceMemory UploadReals(const OpenclBackend& backend, Precision precision, const std::string& label,
                         std::span<const double> values);
void WriteReals(const OpenclBackend& backend, Precision precision, const DeviceMemory& memory,
                std::span<const double> values, std::size_t offset = 0);
std::vector<double> ReadReals(const OpenclBackend& backend, Precision precision, const DeviceMemory& memory,
                              std::size_t offset, std::size_t count);

/// Throws InputError unless the caller has given `count` buffers that each hold this rank's points, as reals of
/// the set-up's precision.
void CheckArrays(const OpenclBackend& backend, const Setup& setup, const BufferList& list, std::size_t count,
                 std::string_view role);

/// Sets a kernel's argument of type `real`.
inline void SetReal(const Kernel& kernel, unsigned index, Precision precision, double value) {
  precision == Precision::kDouble ? kernel.SetArgument(index, value)
                                  : kernel.SetArgument(index, static_cast<float>(value));
}

}  // namespace nablacl::spectral
