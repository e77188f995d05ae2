#pragma once

#include <string>

#include "nablacl/core/precision.hpp"

namespace nablacl::line {

/// OpenCL C for `void dftRADIX(cplx* v)`, a forward transform in place.
std::string ButterflyCode(int radix, Precision precision);

}  // namespace nablacl::line
