#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "nablacl/core/precision.hpp"
#include "nablacl/parallel/communicator.hpp"

namespace nablacl {

enum class Engine {
  kAuto,     ///< fused where it serves the grid, else library
  kFused,    ///< generated passes that move only the kept modes; an error on a grid that they cannot serve
  kLibrary,  ///< generated pointwise kernels between ordinary FFT plans; any size
};

/// "auto", "fused" or "library".
constexpr std::string_view NameOf(Engine engine) {
  return engine == Engine::kFused ? "fused" : engine == Engine::kLibrary ? "library" : "auto";
}

/// Overrides for the fused engine's passes, for tests and tuning. Zero leaves the choice to the engine.
struct FusedTuning {
  enum class Shape { kAuto, kGpu, kCpu };
  struct Pass {
    int elements = 0;  ///< the most complex numbers of one line that a work-item holds
    int lines = 0;     ///< in a work-group
    int split = 0;     ///< work-groups that share a column; for rows, fields that are transformed together
  };

  Shape shape = Shape::kAuto;
  std::size_t max_work_group_size = 0;  ///< in place of the device's limit
  std::size_t local_memory_bytes = 0;   ///< in place of the device's limit
  int lanes = 0;                        ///< lines in a vector register, for the CPU shape
  int row_bytes = 0;                    ///< what the rows of the GPU shape's arrays are a multiple of
  int slabs = 0;                        ///< z planes that go through y, x and y together; rows, for ranks in 2-D
  std::optional<bool> chain;            ///< whether the last forward pass goes on with the next inverse pass
  bool always_exchange = false;         ///< even between CPU ranks that could read each other's memory
  Pass first_inverse, middle, rows, last_forward;
  std::optional<bool> twins;  ///< whether two rows of a field share a transform along x, in 3-D and in the GPU shape
  int teams = 0;              ///< sets of work-items that share the fields of a row

  // In place of the device's limits, for either engine.
  std::size_t max_buffer_bytes = 0;
  std::size_t max_parameter_bytes = 0;  ///< of all arguments of a kernel

  // For the GPU shape.
  std::optional<bool> streams;     ///< whether the pass along x takes its fields one by one
  std::optional<bool> one_launch;  ///< whether one launch runs all passes of several stages, where the round allows it

  // For ensembles.
  int members = 0;      ///< that go through a step together
  int group_items = 0;  ///< up to which a work-group of columns takes in more members, in the GPU shape
};

struct EngineOptions {
  Precision precision = Precision::kDouble;
  Engine engine = Engine::kAuto;
  FusedTuning tuning;
  Communicator communicator;  ///< whose ranks share the grid
  std::size_t members = 1;    ///< of an ensemble
};

}  // namespace nablacl
