#pragma once

#include <string>

namespace nablacl::spectral {

/// `program` with the first iterations of its large unrolled loops written out, one after another. It computes the
/// same. AMD's and Intel's compilers ignore `#pragma unroll` on a large loop. The arrays that its counter indexes then
/// lie in memory, not in registers.
std::string WithLoopsWrittenOut(const std::string& program);

}  // namespace nablacl::spectral
