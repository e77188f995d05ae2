#pragma once

#include <array>
#include <optional>
#include <vector>

#include "nablacl/backend/opencl_backend.hpp"

namespace nablacl::spectral {

/// A round's uniform terms in one buffer, where they are too many to be kernel arguments.
class PackedUniforms {
 public:
  PackedUniforms(const OpenclBackend& backend, Precision precision, std::size_t count);

  /// For the kernels that are queued from now on. It does not wait for the device.
  void Set(const std::vector<double>& values);
  const DeviceMemory& Memory() const { return memory_; }

 private:
  /// The longest pattern of a fill. Unlike a write that does not wait, a fill keeps its own copy of the values.
  using Block = std::array<unsigned char, 128>;

  OpenclBackend backend_;
  Precision precision_;
  std::vector<std::optional<Block>> on_device_;
  Buffer<Block> memory_;
};

}  // namespace nablacl::spectral
