#pragma once

#include <array>
#include <vector>

#include "spectral/plan/round_context.hpp"
#include "spectral/schedule/carry.hpp"
#include "spectral/schedule/clusters.hpp"

namespace nablacl::spectral {

/// The fields that each inverse pass of the fused engine transforms.
struct CarriedFields {
  /// How many the pass along y or z carries; 0 if there is no such axis.
  int Along(int axis) const { return static_cast<int>(passes[axis].carried.size()); }
  /// The same for the successor's first pass; 0 if it cannot be chained to this round.
  int Next() const { return static_cast<int>(next.carried.size()); }

  std::array<Carry, 3> passes;  ///< by axis; that along x is empty
  std::vector<Term> along_x;    ///< the modes of each inverse transform, in terms of what the pass before carried
  Carry next;
  Clusters clusters;  ///< of the update, which fix the order of `next`
  int room = 0;       ///< how many fields the array beside the pass along the last axis has room for
};

/// Without `may_cluster`, the update is a single cluster.
CarriedFields PlanCarriedFields(const RoundContext& context, bool may_cluster);

}  // namespace nablacl::spectral
