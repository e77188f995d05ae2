#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "nablacl/backend/device_info.hpp"

// What the generator must know of a GPU that OpenCL does not report. docs/devices.md gives the sources of the numbers.
namespace nablacl::codegen {

/// One family of GPUs. A WAVE is the set of work-items that run in step (NVIDIA's warp, Intel's hardware thread), and a
/// SIMD is the part of a compute unit that runs waves: while one waits for memory, it runs another.
struct DeviceProfile {
  /// Published by the vendor.
  struct Hardware {
    int subgroup_size;                  ///< work-items in a wave
    int simds;                          ///< in a compute unit, which is all that shares one local memory
    std::size_t unit_local_bytes;       ///< the local memory of a compute unit, for all its work-groups together
    int bank_bytes;                     ///< what the banks of local memory serve at once
    std::size_t most_items = SIZE_MAX;  ///< in a work-group of a kernel that needs many registers
  };

  /// How much data a work-item may keep in registers. The compiler needs the rest for addresses and temporaries.
  struct Registers {
    int item_bytes;    ///< of one work-item
    int update_bytes;  ///< the same in the pass that updates the state, whose expressions need more temporaries
    int group_bytes;   ///< of all work-items of a work-group
    /// If above 0, a shape is passed over, for as long as there is another, if its data exceed their bytes or if its
    /// local memory leaves a SIMD fewer waves than this. It is for families whose shapes have not been timed.
    int least_waves = 0;
  };

  /// Thresholds from timing. The defaults were fitted on an H100.
  struct Fitted {
    /// Up to this many points a grid cannot fill the device.
    std::size_t small_points_3d = 1 << 18, small_points_2d = 1 << 17;
    std::size_t shared_launch_bytes =
        1 << 20;  ///< of a real field, up to which all passes are one launch, where they can be
    /// The contiguous bytes that neighbouring work-items should access: at least, in a pass that computes, and in a
    /// pass that only moves data.
    int least_access_bytes = 32, access_bytes = 64, stream_access_bytes = 128;
    /// In a pass that only moves data, a work-item takes on up to `stream_item_bytes` to keep its work-group within
    /// `stream_items`.
    int stream_item_bytes = 256, stream_items = 256;
    int column_items = 512;        ///< the most in a work-group along y or z that does not update the state
    int update_slot_bytes = 2048;  ///< for one that does: the most bytes in one slot of all its work-items
    int wide_update_items = 256;   ///< but it may have this many, if that is what accesses of `access_bytes` take
    int row_items = 64;            ///< short rows share a work-group until it has this many
    int twin_length = 1024;        ///< the longest rows that gain from sharing a transform in pairs
    /// The update goes on with the next inverse pass: in 3-D for up to this many fields and points along z, and in 2-D
    /// on up to this many points.
    int chain_fields = 6, chain_length = 1024;
    std::size_t chain_points_single = 1 << 20, chain_points_double = 1 << 18;
    /// The size of the z planes that go through y, x and y together. Fewer need less memory, but more launches.
    std::size_t chunk_bytes = std::size_t{320} << 20;
  };

  /// What a typical member reports of itself.
  struct Example {
    std::string_view vendor, name;
    std::size_t max_work_group_size, local_memory_bytes;
    bool fp64 = true;
  };

  /// How many waves each SIMD has, as far as local memory limits them, with work-groups of this size.
  double WavesPerSimd(int items, std::size_t local_bytes) const;
  /// The example, to plan for where there is no such device.
  DeviceInfo ExampleDevice() const;

  std::string_view name;
  /// A device belongs to the first family of its type with a word of `vendor` in its vendor and of `models` in its
  /// name. The words are in lower case and separated by '|'. Without `models`, any name will do.
  std::string_view vendor, models;
  DeviceType type = DeviceType::kGpu;
  /// Whether a CPU of this family runs the GPU shape of the passes. Any other does so only if FusedTuning asks for it.
  bool acts_as_gpu = false;
  Example example;
  Hardware hardware;
  Registers registers;
  Fitted fitted;
  /// Whether 1/x in double precision is Newton's iteration. NVIDIA's division has a branch that holds up loads.
  bool newton_reciprocal = false;
  /// Whether the generator unrolls the large loops itself, because the family's compiler would not.
  bool writes_loops_out = true;
  /// OpenCL C at the head of each program, which tells the family's compiler how to deal out registers.
  std::string_view preamble;
};

std::span<const DeviceProfile> AllProfiles();

/// A device of no known family gets NVIDIA's profile, the one that has been timed.
const DeviceProfile& ProfileOf(const DeviceInfo& device);

/// Throws an InputError that suggests a name, if there is no such profile.
const DeviceProfile& ProfileNamed(std::string_view name);

}  // namespace nablacl::codegen
