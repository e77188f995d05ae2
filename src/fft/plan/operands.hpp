#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string_view>

#include "fft/plan/copy.hpp"
#include "nablacl/fft/fft_buffer.hpp"

namespace nablacl::fft {

/// Checks the buffers of one call, and throws an InputError that names the array.
class MemoryCheck {
 public:
  explicit MemoryCheck(cl_context context) : context_(context) {}

  Span Check(std::string_view name, const Location& location, std::size_t bytes, std::size_t element_bytes,
             bool written);

 private:
  cl_context context_;
  // Of the buffer last checked, as asking the driver twice shows in the time of a small transform.
  cl_mem memory_ = nullptr;
  cl_mem_flags flags_ = 0;
  Span whole_;
};

/// Throws an InputError unless the type is unknown or that of these numbers. Empty `is_complex` allows both.
void CheckElements(std::string_view name, ElementType type, Precision precision, std::optional<bool> is_complex);

/// What a plan asks of the buffers of a call. The checks throw an InputError.
class OperandRules {
 public:
  OperandRules(const FftSpec& spec, cl_context context);

  std::size_t Bytes(Side side) const { return bytes_[side]; }
  const Geometry& GetGeometry() const { return geometry_; }
  /// Whether one array can be both input and output.
  bool MayShare() const { return may_share_; }

  /// `workspace` may be null.
  void Check(Side from, const FftBuffer& input, const FftBuffer& output, cl_mem workspace,
             std::size_t workspace_bytes) const;
  void CheckType(Side side, ElementType type) const;

 private:
  using Spans = std::array<Span, 2>;  // the second is empty unless the side is split

  Spans CheckArray(Side side, const FftBuffer& buffer, bool written, MemoryCheck& memory) const;

  Geometry geometry_;
  cl_context context_;
  std::array<std::size_t, 2> bytes_;
  bool in_place_;
  bool keep_input_;
  bool may_share_;
};

}  // namespace nablacl::fft
