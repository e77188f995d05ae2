#pragma once

#include <map>
#include <optional>
#include <string>

#include "nablacl/backend/opencl_backend.hpp"
#include "nablacl/fft/fft_workspace.hpp"
#include "parallel/exchange.hpp"
#include "parallel/shared_memory.hpp"
#include "spectral/runtime/state_copy.hpp"

namespace nablacl::spectral {

/// Work buffers that several tasks share. Each grows to the largest request.
class Workspace {
 public:
  /// The reference stays valid, and follows the buffer when it grows.
  const DeviceMemory& Reserve(const OpenclBackend& backend, const std::string& name, std::size_t bytes);
  /// The same for a buffer with `bytes` for each rank, which all ranks see.
  const cl::Buffer& ReserveShared(const OpenclBackend& backend, const Communicator& communicator,
                                  const std::string& name, std::size_t bytes);
  /// And for FieldRef::kColumns.
  const StateCopy& ReserveColumns(const OpenclBackend& backend, const Setup& setup, int fields);
  parallel::Exchange& GetExchange(const OpenclBackend& backend, const Communicator& communicator);
  const FftWorkspace& ForPlans() const { return for_plans_; }

 private:
  std::map<std::string, DeviceMemory> buffers_;
  std::map<std::string, parallel::SharedBuffer> shared_;
  std::optional<parallel::Exchange> exchange_;
  FftWorkspace for_plans_;
  StateCopy columns_;
  int column_fields_ = 0;
};

}  // namespace nablacl::spectral
