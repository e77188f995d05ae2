#pragma once

#include <utility>
#include <vector>

#include "spectral/plan/carried_fields.hpp"

namespace nablacl::spectral {

/// Terms to compute at a point, each with the index of the value, the reduction or the written array that it gives.
struct PointWork {
  std::vector<std::pair<std::size_t, Term>> values, reductions, written;
};

/// A pass along x that takes its fields one by one, since a GPU's registers cannot hold them all. Each is folded into
/// the sums as soon as it is at the points, and each sum is transformed as soon as it is complete.
struct RowStream {
  /// Its work is in terms of Op::kSlot. Slot 0 holds the result of its inverse transform, and then the input of its
  /// forward transform. The other slots keep their values from step to step.
  struct Step {
    int inverse = -1, forward = -1;  ///< the fields, or -1 for none
    PointWork work;
  };

  std::vector<Step> steps;  ///< none if the pass is no stream
  int slots = 1;
};

/// Finds an order that keeps few values waiting. A forward transform overwrites the carried field of the same number,
/// so in 3-D this renumbers those to suit the order. The round must have no outputs, which may overwrite its inputs.
RowStream PlanRowStream(const RoundContext& context, CarriedFields& fields);

}  // namespace nablacl::spectral
