#pragma once

#include <vector>

// How the transform of a line is cut into levels. A level consists of butterflies: small transforms, whose length is
// the radix of that level.
namespace nablacl::line {

/// Whether a length has no prime factor above 13.
bool IsSmooth(int length);

/// Radices up to `most` whose product is the smooth `length`: the fewest, then the most even; the largest first.
std::vector<int> ChooseRadices(int length, int most);

/// A line that several work-items share.
struct SharedLine {
  std::vector<int> radices;
  int threads = 1;  ///< the work-items
  int seats = 1;    ///< the complex numbers that each holds
};

/// Work-items hold up to `elements` numbers each, or one butterfly if that is more. Each of several `teams` gets an
/// equal share of the last level's butterflies; if no radices allow that, there are none.
SharedLine ShareLine(int length, int elements, int teams = 1);

/// Where an in-place transform by decimation in frequency leaves each result.
std::vector<int> DigitReversal(const std::vector<int>& radices);

}  // namespace nablacl::line
