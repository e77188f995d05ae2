#pragma once

#include <functional>
#include <string>

#include "line/hooks.hpp"
#include "line/line_source.hpp"
#include "line/radices.hpp"

// Transforms for a GPU: several work-items hold a line in their registers, and exchange it through local memory.
// The program must include kernels/line/gpu/shared_line.cl first.
namespace nablacl::line::gpu {

/// Gaps in local memory for one exchange: `size` elements after each `every`.
struct Padding {
  int every = 1;
  int size = 0;
};

/// A level writes runs of `span` elements, `span * radix` apart. These gaps move the runs onto different banks, if
/// `per_bank_row` elements of a line fill all banks once.
Padding SpreadOverBanks(int span, int radix, int per_bank_row);
/// The elements of local memory that a line takes with those gaps, in either direction.
int PaddedLength(int length, const std::vector<int>& radices, int per_bank_row);

/// How a work-group holds its lines. The defaults suit a line that lies whole in local memory, without gaps.
struct Shape {
  int length = 1;
  SharedLine line;
  int interleave = 1;  ///< lines that alternate in local memory
  int turns = 1;  ///< of an exchange: 2 if real and imaginary parts go one after the other; more if sections do too
  int local_pairs = length;  ///< the local memory of `interleave` lines, in complex numbers
  int teams =
      1;  ///< of work-items, which act as one in the last level of an inverse transform, and the first of a forward one
  int team_stride = 0;  ///< the reals from one team's local memory to the next
  /// For the exchange after a level that has joined `radix` transforms of length `span`.
  std::function<Padding(int span, int radix)> padding = [](int span, int radix) { return Padding{span * radix, 0}; };

  /// As a `Line` of kernels/line/gpu/shared_line.cl.
  std::string Code() const;
};

/// Appends `void NAME(hook parameters, local real* local_line, uint t, global const pair* tables)`, a whole transform
/// by one team.
void AppendTransform(LineSource& source, const std::string& name, const Shape& shape, Direction direction,
                     const Hooks& hooks);

/// The part of that between the hooks, from registers to registers, for `batch` lines at once. Its arithmetic is always
/// that of a forward transform. The direction only orders the radices, so that one direction ends with each element in
/// the seat in which the other starts.
void AppendLevels(LineSource& source, const std::string& name, const Shape& shape, Direction direction, int batch = 1);

}  // namespace nablacl::line::gpu
