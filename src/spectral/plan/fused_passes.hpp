#pragma once

#include <cstddef>

#include "spectral/plan/carried_fields.hpp"
#include "spectral/plan/fused_arrays.hpp"
#include "spectral/plan/round_work.hpp"
#include "spectral/plan/row_stream.hpp"

namespace nablacl::spectral {

/// Whether the last forward pass goes on, in the same launch, with the first inverse pass of the round's successor.
enum class Chaining {
  kNone,
  kThroughMemory,  ///< the update stores its results, and the inverse pass finds them in the cache
  kHandOver,       ///< the inverse pass takes them straight from the update
};

/// What the CPU and GPU shapes of the fused engine both decide.
struct FusedPasses {
  CarriedFields fields;
  FusedArrays arrays;
  Chaining chaining = Chaining::kNone;
  bool inherits_first_pass = false;  ///< whether the round before always does this one's first inverse pass
  bool runs_stages = false;          ///< whether one launch does the whole round, and for many stages
  std::size_t traffic = 0;           ///< the bytes that go from pass to pass through device memory
  RowStream stream;

  /// What an inverse pass along y or z has to load in this round's own kernels.
  std::vector<Term> SourcesAlong(const RoundContext& context, int axis) const;
};

/// Whether one work-group can do the round in one launch: in 1-D, or where it `has_whole_grid` anyway.
bool CanRunStages(const RoundContext& context, bool has_whole_grid = false);

/// Whether a 1-D round has nothing to update, so that its pass can write each row to where it waits for a later round.
bool StoresRowsAsTheyAre(const RoundContext& context);

/// Plans the work at the ends of the transforms. `transposes` is as for PlanPointwise.
void PlanFusedWork(const RoundContext& context, const FusedPasses& passes, bool transposes, RoundWork& work);

/// The bytes that the passes move through device memory, if that is where those from `first_axis` up leave their
/// results.
std::size_t TrafficOf(const RoundContext& context, const CarriedFields& fields, int first_axis);

}  // namespace nablacl::spectral
