#pragma once

#include <array>
#include <vector>

#include "spectral/plan/fused_passes.hpp"

namespace nablacl::spectral {

/// The CPU shape of a round. Each core transforms as many lines at once as a vector has lanes, in its own scratch.
struct CpuPasses {
  /// One core's scratch. All are in cells.
  struct Scratch {
    int row_pitch = 0;    ///< from one field's line along x to the next
    int array_start = 0;  ///< of the lines that arrays are transposed into
    int array_pitch = 0;
    int size = 0;
  };

  FusedPasses fused;
  int workers = 1;  ///< the cores that share each launch
  int lanes = 1;
  bool spreads_row = false;        ///< whether the lanes share the one row of a 1-D grid
  bool transposes_arrays = false;  ///< whether they hold neighbouring rows, which lie apart in arrays at the points
  std::array<std::vector<int>, 3> radices;  ///< of the levels of the transform along each axis
  int columns_per_job = 1;                  ///< that a core takes at a time
  Scratch scratch;
};

CpuPasses PlanCpuPasses(const RoundContext& context, bool inherits_first_pass, RoundWork& work);

}  // namespace nablacl::spectral
