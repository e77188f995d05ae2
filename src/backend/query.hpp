#pragma once

#include <cstring>
#include <string>

#include "nablacl/backend/errors.hpp"
#include "nablacl/backend/opencl.hpp"

// The library calls OpenCL's C functions and uses the C++ bindings only to own handles, so that every failure becomes a
// nablacl::Error that says what was being done.

namespace nablacl::detail {

/// Calls one of the clGet...Info functions: `Query<cl_uint>(clGetDeviceInfo, device, CL_DEVICE_VENDOR_ID)`.
template <class T, class Getter, class... Keys>
T Query(Getter getter, Keys... keys) {
  T value{};
  // NOLINTNEXTLINE(bugprone-sizeof-expression): handles are pointers
  CheckOpencl(getter(keys..., sizeof(T), &value, nullptr), "asking the driver about an object");
  return value;
}

template <class Getter, class... Keys>
std::string QueryText(Getter getter, Keys... keys) {
  std::size_t size = 0;
  CheckOpencl(getter(keys..., 0, nullptr, &size), "asking the driver for a text");
  std::string text(size, '\0');
  if (size > 0) CheckOpencl(getter(keys..., size, text.data(), nullptr), "asking the driver for a text");
  text.resize(std::strlen(text.c_str()));
  text.erase(text.find_last_not_of(" \n") + 1);
  return text;
}

/// Calls one of the clCreate... functions, which take their status last, and owns the result.
template <class Owner, class Creator, class... Arguments>
Owner Create(std::string_view action, Creator creator, Arguments... arguments) {
  cl_int status = CL_SUCCESS;
  const auto handle = creator(arguments..., &status);
  CheckOpencl(status, action);
  Owner owner;
  owner() = handle;
  return owner;
}

}  // namespace nablacl::detail
