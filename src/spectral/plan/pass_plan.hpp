#pragma once

#include <variant>
#include <vector>

#include "spectral/plan/column_plan.hpp"
#include "spectral/plan/cpu_passes.hpp"
#include "spectral/plan/gpu_passes.hpp"
#include "spectral/plan/library_passes.hpp"
#include "spectral/plan/round_work.hpp"

// Every decision on how a round runs is made in this folder, and none of them needs a device or writes code.
//
//   Which engine, how many lanes, how wide a tile                    setup
//   Who holds which points and modes                                 rank_split
//   Which fields go through each inverse pass                        carried_fields
//   Chunks of planes, and what the ranks send                        fused_arrays
//   Radices, work-groups, memory order, whether passes are chained   cpu_passes, gpu_passes, gpu_shape
//   Batches and bundles of the library engine                        library_passes
//   What is stored and what is only handed over                      update_plan
//   The kernels' arguments                                           arguments
namespace nablacl::spectral {

/// The passes of a round that only sweeps over the modes.
struct NoTransforms {};

/// How one round runs, as plain data.
struct PassPlan {
  /// What the CPU and GPU shapes share, or null.
  const FusedPasses* Fused() const;

  RoundWork work;
  std::variant<NoTransforms, ColumnPlan, CpuPasses, GpuPasses, LibraryPasses> passes;
};

/// One plan for each round. Throws InputError if a round needs more kernel arguments than the device allows.
std::vector<PassPlan> PlanPasses(const Setup& setup, const Schedule& schedule);

}  // namespace nablacl::spectral
