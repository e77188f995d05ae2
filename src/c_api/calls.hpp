#pragma once

#include <fmt/format.h>

#include <string_view>
#include <vector>

#include "nablacl/backend/opencl_backend.hpp"
#include "nablacl/fft/fft_c.h"

// What all functions of the C interface share.
namespace nablacl::c_api {

/// Keeps the message for nablacl_last_error(), and returns the status.
int Fail(int status, const char* message) noexcept;

template <class Action>
int Guard(const Action& action) noexcept {
  try {
    action();
    return NABLACL_SUCCESS;
  } catch (const InputError& error) {
    return Fail(NABLACL_BAD_INPUT, error.what());
  } catch (const std::exception& error) {
    return Fail(NABLACL_FAILURE, error.what());
  } catch (...) {
    return Fail(NABLACL_FAILURE, "unknown failure");
  }
}

template <class T>
T* NotNull(T* pointer, std::string_view name) {
  if (pointer == nullptr) throw InputError(fmt::format("`{}` is NULL", name));
  return pointer;
}

int InRange(int value, int last, std::string_view name);
Precision PrecisionOf(int value);
std::vector<std::size_t> WithoutFinalZeros(const std::size_t (&values)[3]);

}  // namespace nablacl::c_api
