#pragma once

#include <cstddef>
#include <cstdint>

#include "nablacl/backend/buffer.hpp"

namespace nablacl {

/// Names the device memory of one array for the length of a call. It converts from any buffer, and owns nothing.
class FftBuffer {
 public:
  struct Part {
    cl_mem memory = nullptr;
    std::size_t offset_bytes = 0;
    ElementType type;  ///< Unknown for untyped memory.
  };

  // NOLINTBEGIN(google-explicit-constructor)
  FftBuffer(cl_mem memory, std::size_t offset_bytes = 0) : real_{memory, offset_bytes} {}
  FftBuffer(const cl::Buffer& buffer, std::size_t offset_bytes = 0) : real_{buffer(), offset_bytes} {}
  /// `offset` counts elements of T.
  template <class T>
  FftBuffer(const Buffer<T>& buffer, std::size_t offset = 0)
      : real_{buffer(), offset > SIZE_MAX / sizeof(T) ? SIZE_MAX : offset * sizeof(T), ElementTypeOf<T>()} {}
  // NOLINTEND(google-explicit-constructor)

  /// For a layout with `split` set.
  static FftBuffer Split(FftBuffer real, const FftBuffer& imaginary) {
    real.imaginary_ = imaginary.real_;
    return real;
  }

  /// The whole array, unless it is split.
  const Part& Real() const { return real_; }
  const Part& Imaginary() const { return imaginary_; }

 private:
  Part real_;
  Part imaginary_;
};

}  // namespace nablacl
