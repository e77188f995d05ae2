#pragma once

#include <optional>
#include <string>

#include "spectral/runtime/ports.hpp"

namespace nablacl::spectral {

/// The caller's values of a convolution's kernel, kept over the separations of Space::kDoubled.
class KernelArray {
 public:
  KernelArray(std::string name, Port port) : name_(std::move(name)), port_(port) {}

  const std::string& Name() const { return name_; }

  /// Finds the convolutions that use it. Throws InputError if anything else does, or if they differ in their open axes.
  std::optional<AxisMask> OpenAxesIn(const std::vector<Term>& values) const;
  /// Forgets the values if the axes change.
  void SetOpenAxes(std::optional<AxisMask> open);

  void Set(const OpenclBackend& backend, const Setup& setup, const View& values, std::vector<std::size_t> centre);
  /// Throws InputError if it is needed and has no values.
  void BindTo(BoundArrays& arrays) const;

 private:
  std::string name_;
  Port port_;
  std::optional<AxisMask> open_;
  DeviceMemory memory_;
  ArrayView view_;
};

}  // namespace nablacl::spectral
