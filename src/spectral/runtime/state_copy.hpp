#pragma once

#include <span>
#include <string>
#include <vector>

#include "nablacl/backend/opencl_backend.hpp"
#include "spectral/plan/pieces.hpp"
#include "spectral/plan/setup.hpp"

namespace nablacl::spectral {

/// A state copy: the kept modes of some fields on the device, be they the state or what a stepper keeps beside it.
/// The members of an ensemble lie one after another. It is a handle, so two objects may stand for the same memory.
class StateCopy {
 public:
  StateCopy() = default;
  /// It starts as zeros.
  StateCopy(const OpenclBackend& backend, const Setup& setup, const std::string& label, int fields);

  void Clear(const OpenclBackend& backend) const;
  /// Copies the first `fields`.
  void CopyTo(const OpenclBackend& backend, const StateCopy& target, int fields) const;
  /// Makes every number of one member a NaN.
  void Spoil(const OpenclBackend& backend, std::size_t member) const;
  /// One field's real numbers, as they lie in memory, for each member in turn.
  std::vector<double> ReadField(const OpenclBackend& backend, int field) const;
  void WriteField(const OpenclBackend& backend, int field, std::span<const double> reals) const;

  /// The bytes from one member to the next; 0 if all share it.
  std::size_t MemberStep() const { return members_ > 1 ? pieces_.bytes : 0; }
  /// One for each piece.
  const std::vector<DeviceMemory>& Buffers() const { return buffers_; }

 private:
  Precision precision_ = Precision::kDouble;
  std::size_t field_bytes_ = 0, members_ = 1, room_ = 1;
  Pieces pieces_;
  std::vector<DeviceMemory> buffers_;
};

}  // namespace nablacl::spectral
