#pragma once

#include <cstddef>

#include "spectral/plan/arguments.hpp"
#include "spectral/plan/pointwise_plan.hpp"
#include "spectral/plan/update_plan.hpp"

namespace nablacl::spectral {

/// A sweep is a kernel that visits each element of an array once, in the order of memory.
struct SweepShape {
  std::size_t GroupsFor(std::size_t elements) const { return CeilDivide(elements, span); }

  int group = 1;  ///< work-items in a work-group
  int span = 1;   ///< the elements that a work-group visits
};

/// The part of a round's plan that has the same form in every engine: all but the transforms.
struct RoundWork {
  KernelArguments arguments;
  PointwisePlan pointwise;
  UpdatePlan update;
  SweepShape sweep;
  bool sweeps_modes = false;  ///< whether the update is a sweep of its own, not the end of a pass
  std::size_t partials = 0;   ///< the partial results of each reduction, which a last kernel joins
};

}  // namespace nablacl::spectral
