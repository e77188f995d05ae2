#pragma once

#include <vector>

#include "spectral/runtime/state_copy.hpp"

namespace nablacl::spectral {

/// Sums over shells of |k| on the device, in a fixed order; see kernels/spectral/shells.cl.
class ShellSums {
 public:
  /// `setup` must outlive it.
  ShellSums(const OpenclBackend& backend, const Setup& setup);

  /// For each shell, the sum of the squares of the first field's real parts, over the modes of all ranks.
  std::vector<double> operator()(const StateCopy& sizes) const;

 private:
  OpenclBackend backend_;
  const Setup& setup_;
  int shells_ = 1, runs_ = 1;
  Kernel kernel_;
  DeviceMemory sums_;
};

}  // namespace nablacl::spectral
