#pragma once

#include <string>
#include <vector>

#include "line/hooks.hpp"
#include "line/line_source.hpp"

// Transforms for a CPU: one core takes a line in each lane of its vectors, and works on them in place in its cache.
// The program must include kernels/line/cpu/cache.cl first, and Define() its parameter.
namespace nablacl::line::cpu {

constexpr int kLargestRadix = 8;  // 16 would need more vector registers than any processor has

/// At least two, since the first and the last level have code of their own. The last is at most `last`. The length must
/// be smooth, and above 1.
std::vector<int> RadicesOf(int length, int last = kLargestRadix);

/// The values of type `cplx` that a line takes in memory, with its gaps.
constexpr int RoomFor(int length) { return length + length / 32; }

/// Appends `void NAME(hook parameters, global cplx* line, global const pair* tables, Ahead ahead)`, a whole transform.
/// `line` has RoomFor() its length.
void AppendTransform(LineSource& source, const std::string& name, const std::vector<int>& radices, Direction direction,
                     const Hooks& hooks);

/// Appends `void NAME(global cplx* line, global const pair* tables, Ahead* ahead)`, a forward transform of a line that
/// is in the cache already. By decimation in frequency it leaves the results in the order of DigitReversal(); by
/// decimation in time it starts from that order. Any radices will do.
void AppendInPlace(LineSource& source, const std::string& name, std::vector<int> radices, bool in_time);
/// Where a line of this length keeps the element at a position; spaced() in OpenCL C.
constexpr int Spaced(int length, int position) {
  return length >= 256 && (length & (length - 1)) == 0 ? RoomFor(position) : position;
}

// The parts of a transform between hooks, for a template that runs the first and the last level itself.

/// Appends the levels of a transform by decimation in frequency, and returns FIRST_RADIX, FIRST_LEVEL, MIDDLE_LEVELS
/// and LAST_RADIX.
std::vector<codegen::Macro> AppendInFrequency(LineSource& source, const std::string& name,
                                              const std::vector<int>& radices);
/// The same, with all that kernels/line/cpu/hooks.cl needs but NAME and LENGTH.
std::vector<codegen::Macro> AppendForHooks(LineSource& source, const std::string& name,
                                           const std::vector<int>& radices);
/// Appends a transform by decimation in time, which starts from the order that the other leaves. Returns
/// FORWARD_LEVELS, which runs all levels after that of the last of `radices`.
codegen::Macro AppendInTime(LineSource& source, const std::string& name, const std::vector<int>& radices);

}  // namespace nablacl::line::cpu
