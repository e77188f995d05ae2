#pragma once

#include <string>
#include <string_view>
#include <utility>

#include "nablacl/core/error.hpp"

namespace nablacl {

/// A call into the OpenCL driver failed.
class OpenclError : public Error {
 public:
  /// The message reads "`action` failed: CL_INVALID_VALUE (-30)", followed by `details` on a new line.
  OpenclError(int code, std::string_view action, std::string_view details = {});
  int Code() const { return code_; }

 private:
  int code_;
};

/// A program did not compile. The message ends with the compiler's log.
class BuildError : public OpenclError {
 public:
  BuildError(int code, std::string_view action, std::string log)
      : OpenclError(code, action, log), log_(std::move(log)) {}
  const std::string& Log() const { return log_; }

 private:
  std::string log_;
};

/// No device matches the request, or the device lacks a capability.
class DeviceError : public InputError {
 public:
  using InputError::InputError;
};

/// The request does not fit the device. The message lists what holds the memory.
class OutOfMemoryError : public InputError {
 public:
  using InputError::InputError;
};

/// Throws an OpenclError unless `status` is CL_SUCCESS.
inline void CheckOpencl(int status, std::string_view action) {
  if (status != 0) throw OpenclError(status, action);
}

}  // namespace nablacl
