#pragma once

#include <array>
#include <vector>

#include "nablacl/fft/pruned_fft_plan.hpp"

// A pruned transform goes along z through the sticks, which are the lines that hold a mode; then along y through the
// columns that meet a stick; then along x through all rows. See kernels/fft/pruned/lines.cl.
namespace nablacl::fft::pruned {

enum AxisIndex { kZ, kY, kX };

/// `Extents` of the kernels. The modes lie in a stretch of each axis, which may wrap around.
struct Extents {
  cl_int modes = 0;
  cl_int sticks = 0, stick_pitch = 0;
  cl_int x_first = 0, x_count = 0, x_pitch = 0;
  cl_int z_first = 0, z_count = 0;
};

struct ModeMap {
  /// Checks `spec`, and throws an InputError. `for_cores` chooses the order and the pitches that suit a CPU.
  ModeMap(const PrunedFftSpec& spec, bool for_cores);

  std::array<int, 3> lengths = {1, 1, 1};
  Extents extents;
  /// The entry of each stick at each z of the stretch, then the stick of each column at each y. None is −1.
  std::vector<cl_int> tables;
};

}  // namespace nablacl::fft::pruned
