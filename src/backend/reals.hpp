#pragma once

#include <span>
#include <string>
#include <vector>

#include "nablacl/backend/opencl_backend.hpp"

// Reals that are double on the host and of some precision on the device.
namespace nablacl {

DeviceMemory UploadReals(const OpenclBackend& backend, Precision precision, const std::string& label,
                         std::span<const double> values);
void WriteReals(const OpenclBackend& backend, Precision precision, const DeviceMemory& memory,
                std::span<const double> values, std::size_t offset = 0);
std::vector<double> ReadReals(const OpenclBackend& backend, Precision precision, const DeviceMemory& memory,
                              std::size_t offset, std::size_t count);

/// Sets a kernel's argument of type `real`.
inline void SetReal(const Kernel& kernel, unsigned index, Precision precision, double value) {
  precision == Precision::kDouble ? kernel.SetArgument(index, value)
                                  : kernel.SetArgument(index, static_cast<float>(value));
}

}  // namespace nablacl
