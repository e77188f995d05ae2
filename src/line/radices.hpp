#pragma once

#include <string>
#include <vector>

#include "nablacl/core/precision.hpp"

// How one line of the fused engine is cut into butterflies.
namespace nablacl::spectral {

/// Whether a length has no prime factor above 7.
bool IsSmooth(int length);

/// Radices up to `most` whose product is the smooth `length`: the fewest, then the most even; the largest first.
std::vector<int> ChooseRadices(int length, int most);

/// A line that several work-items share.
struct SharedLine {
  std::vector<int> radices;
  int threads = 1;
  int slots = 1;  ///< the complex numbers that each holds
};

/// Work-items hold up to `elements` numbers each, or one butterfly if that is more. Each of several `teams` gets an
/// equal share of the last stage's butterflies; if no radices allow that, there are none.
SharedLine ShareLine(int length, int elements, int teams = 1);

/// Where an in-place transform by decimation in frequency leaves each result.
std::vector<int> DigitReversal(const std::vector<int>& radices);

/// OpenCL C for `void dftRADIX(cplx* v)`, a forward transform in place.
std::string ButterflyCode(int radix, Precision precision);

}  // namespace nablacl::spectral
