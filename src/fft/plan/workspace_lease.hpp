#pragma once

#include <cstddef>
#include <mutex>

#include "fft/chain.hpp"
#include "nablacl/fft/fft_workspace.hpp"

namespace nablacl::fft {

/// The use of a workspace by one transform, which it orders after the one before.
class WorkspaceLease {
 public:
  /// Grows the library's own memory to `bytes`. The size of the caller's is checked with the other buffers.
  WorkspaceLease(const FftWorkspace& workspace, const OpenclBackend& backend, std::size_t bytes, Chain& chain);
  ~WorkspaceLease();

  cl_mem Memory() const;

 private:
  FftWorkspace::State& state_;
  std::lock_guard<std::mutex> lock_;
  Chain& chain_;
};

}  // namespace nablacl::fft
