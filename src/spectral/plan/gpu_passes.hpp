#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "spectral/plan/fused_passes.hpp"
#include "spectral/plan/gpu_shape.hpp"

namespace nablacl::spectral {

/// The GPU shape of a round: a launch for each pass. They are listed in the order in which they run.
struct GpuPasses {
  /// A pass along y or z, in which each field has work-groups of its own.
  struct Columns {
    int axis = 1;
    bool is_inverse = true;
    int fields = 0;
    GroupShape shape;
  };
  /// The pass along x: inverse transforms, the work at the points, and forward transforms.
  struct Rows {
    GroupShape shape;
    int inverse_batch = 1, forward_batch = 1;  ///< the fields that go through each level together
  };
  /// A kernel of the last forward pass. A work-group holds all fields of one cluster, and updates their modes.
  struct Cluster {
    std::vector<int> forwards;
    std::vector<int> next_fields;  ///< that it goes on with, of the chained inverse pass
    int reads_ahead = 0;           ///< for how many of its modes a work-item loads the state in advance
  };
  /// One launch for all passes; see kernels/spectral/gpu/shared_launch.cl.
  struct SharedLaunch {
    int items = 1;  ///< in a work-group
    std::size_t groups = 1, local_bytes = 0;
  };
  /// Any of the passes, for some planes or rows.
  struct Pass {
    int axis = 0;
    bool is_inverse = false;
    std::size_t cluster = 0;
    GroupShape shape;
    std::size_t groups = 0;
  };

  FusedPasses fused;
  std::optional<Columns> first_inverse;  ///< along the last axis
  std::optional<Columns> y_inverse;      ///< in 3-D
  Rows rows;
  std::optional<Columns> y_forward;  ///< in 3-D
  GroupShape update_shape;
  std::vector<Cluster> updates;  ///< along the last axis
  std::optional<SharedLaunch> shared_launch;
};

GpuPasses PlanGpuPasses(const RoundContext& context, bool inherits_first_pass, RoundWork& work);

/// The passes in the order in which they run. Those across the last axis take `count` planes, or rows in 2-D, or else
/// all.
std::vector<GpuPasses::Pass> ListPasses(const RoundContext& context, const GpuPasses& passes,
                                        std::optional<int> count = {});

/// The work-groups that take `count` planes, or rows in 2-D, through the pass along x.
std::size_t RowGroups(const RoundContext& context, const GroupShape& shape, int count);

/// The members of an ensemble that share a work-group of columns, where one member's would be too small for the device.
int GroupDepth(const Setup& setup, const GroupShape& shape);

/// The work-items along the first axis of a work-group of columns.
int GroupWidth(const GroupShape& shape);

}  // namespace nablacl::spectral
