#include "c_api/calls.hpp"

#include <array>
#include <cstring>

namespace nablacl::c_api {
namespace {

// Of fixed size, so that recording an error cannot throw.
thread_local std::array<char, 4096> last_error = {};

}  // namespace

int Fail(int status, const char* message) noexcept {
  std::strncpy(last_error.data(), message, last_error.size() - 1);
  return status;
}

int InRange(int value, int last, std::string_view name) {
  if (value < 0 || value > last) throw InputError(fmt::format("`{}` must be from 0 to {}, not {}", name, last, value));
  return value;
}

std::vector<std::size_t> WithoutFinalZeros(const std::size_t (&values)[3]) {
  std::vector<std::size_t> result(values, values + 3);
  while (!result.empty() && result.back() == 0) result.pop_back();
  return result;
}

Precision PrecisionOf(int value) {
  return std::array{Precision::kDouble, Precision::kSingle, Precision::kHalf}.at(
      InRange(value, NABLACL_FFT_HALF, "precision"));
}

}  // namespace nablacl::c_api

const char* nablacl_last_error() { return nablacl::c_api::last_error.data(); }

const char* nablacl_version() { return NABLACL_VERSION; }
