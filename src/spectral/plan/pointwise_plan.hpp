#pragma once

#include <string>
#include <vector>

#include "spectral/plan/arguments.hpp"

namespace nablacl::spectral {

/// How the work at the points reaches an array of values at the points.
struct ArrayAccess {
  enum class Way {
    kDirect,
    kTransposed,  ///< through a line of scratch; see kernels/spectral/cpu/arrays.cl
    kInPieces,    ///< see kernels/spectral/array_pieces.cl
  };
  std::string array;
  bool is_written = false;
  Way way = Way::kDirect;
  int line = 0;  ///< of scratch, if it is transposed
};

/// The work at one grid point.
struct PointwisePlan {
  struct Result {
    Term value;
    std::string array;
  };

  const ArrayAccess& AccessTo(const std::string& array, bool is_written) const;
  int TransposedLines() const;

  std::vector<Result> written;  ///< beside the inputs of the forward transforms and the terms of the reductions
  std::vector<ArrayAccess> accesses;
  bool is_short = false;  ///< whether it is a few sums and products
};

/// Adds what the work needs to `arguments`. With `transposes`, each array that lies in one piece is transposed.
PointwisePlan PlanPointwise(const RoundContext& context, bool transposes, KernelArguments& arguments);

}  // namespace nablacl::spectral
