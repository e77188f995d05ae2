#pragma once

#include <vector>

#include "spectral/lower/task.hpp"

namespace nablacl::spectral {

/// The fields that an inverse pass along one axis has to carry. A factor that is constant along the axis can wait
/// until after the pass, so ∂x u and ∂y u need no z pass of their own.
struct Carry {
  std::vector<Term> carried;
  std::vector<int> odd;        ///< for each carried field, a mask that has this axis if the field is odd along it
  std::vector<Term> restored;  ///< each wanted field, in terms of Modes({FieldRef::kCarried, index})
};

/// The fewest fields from which the `wanted` ones can be restored after the pass; `odd` has the mask of each of those.
/// `start` fixes the order: it may list the carried fields of an earlier call, rearranged.
Carry CarryAlong(const std::vector<Term>& wanted, const std::vector<int>& odd, int axis, const Carry& start = {});

}  // namespace nablacl::spectral
