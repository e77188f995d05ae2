#pragma once

#include <memory>

#include "fft/providers/native/line_pass.hpp"

namespace nablacl::fft::native {

/// One axis of a pass, with strides in reals.
struct AxisLines {
  explicit AxisLines(const Geometry& pass);

  std::size_t length = 1;
  bool is_first = true;  ///< whether each line is contiguous
  Lines lines;
  std::array<Array, 2> arrays;  ///< by side
};

/// Contiguous lines that are too long for the cache, or too few to fill a vector, as matrices: a pass along the
/// columns, twiddle factors, and a pass along the rows (Bailey's four steps). Null if the lines are not of that sort,
/// or their length has no such factors.
std::unique_ptr<Transform> PlanLongLines(const OpenclBackend& backend, const Geometry& pass);

/// The program that turns a long complex transform of length `half` into a real one.
line::LineSource PairingSource(const line::Numbers& numbers, std::size_t half);

}  // namespace nablacl::fft::native
