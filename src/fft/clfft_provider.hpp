#pragma once

#include <memory>
#include <string>

#include "fft/transform.hpp"

namespace nablacl::fft {

std::string ClfftVersion();

/// An unscaled complex transform in place on a dense array whose transformed axes come first. It needs offsets that
/// suit a sub-buffer. Throws a Refusal.
std::unique_ptr<Transform> PlanClfft(const OpenclBackend& backend, const Geometry& geometry);

}  // namespace nablacl::fft
