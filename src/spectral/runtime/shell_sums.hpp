#pragma once

#include <vector>

#include "spectral/runtime/state_copy.hpp"

namespace nablacl::spectral {

/// Up to the corner of the kept modes or, for a sphere, to its surface; or else along one axis `only`.
int CountShells(const Setup& setup, std::optional<int> only);

/// Sums over shells of |k| on the device, in a fixed order; see kernels/spectral/shells.cl.
class ShellSums {
 public:
  /// `setup` must outlive it. With `only`, the wavenumber along that axis alone counts. Throws InputError if it has
  /// none.
  ShellSums(const OpenclBackend& backend, const Setup& setup, std::optional<int> only = {});

  /// For each member and shell, the sum of s·|s| for the first field's real parts s, over the modes of all ranks.
  std::vector<double> operator()(const StateCopy& sizes) const;

 private:
  OpenclBackend backend_;
  const Setup& setup_;
  int shells_ = 1, runs_ = 1;
  Kernel kernel_;
  DeviceMemory sums_;
};

}  // namespace nablacl::spectral
