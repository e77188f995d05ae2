#pragma once

#include <cstddef>
#include <memory>
#include <string>

#include "nablacl/backend/opencl_backend.hpp"
#include "nablacl/parallel/communicator.hpp"

// Memory that all ranks see, where they run on one machine. All ranks make each call.
namespace nablacl::parallel {

/// Null on every rank if any cannot reach it, as when each has a container of its own.
std::shared_ptr<void> AttachSharedMemory(const Communicator& communicator, std::size_t bytes);

/// Whether the ranks' kernels can work on such memory in place. OpenCL leaves that open, and PoCL's CPU device does so.
inline bool CanShareBuffers(const Communicator& communicator, const DeviceInfo& device) {
  return communicator.SharesMemory() && device.type == DeviceType::kCpu && device.IsPocl();
}

struct SharedBuffer {
  SharedBuffer() = default;
  /// It has `bytes` for each rank, in their order.
  SharedBuffer(const OpenclBackend& backend, const Communicator& communicator, const std::string& label,
               std::size_t bytes);

  cl::Buffer whole;
  DeviceMemory own_part;  ///< only to stand in the backend's account
};

}  // namespace nablacl::parallel
