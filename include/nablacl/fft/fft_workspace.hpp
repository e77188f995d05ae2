#pragma once

#include <cstddef>
#include <memory>

#include "nablacl/backend/opencl.hpp"

namespace nablacl {

namespace fft {
class WorkspaceLease;
}

/// Scratch memory for FFT plans. Copies share it. Transforms that use it run one after another, on whichever queues.
class FftWorkspace {
 public:
  /// Allocates at first use, and grows to the largest need.
  FftWorkspace();
  /// Uses the caller's memory, and never more.
  explicit FftWorkspace(const cl::Buffer& memory);

  // Declared so that a move copies, and no handle is ever empty.
  FftWorkspace(const FftWorkspace&) = default;
  FftWorkspace& operator=(const FftWorkspace&) = default;

  /// What it holds now.
  std::size_t Bytes() const;

 private:
  friend fft::WorkspaceLease;
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace nablacl
