#include "spectral/plan/setup.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstdint>

#include "codegen/device_profile.hpp"
#include "line/radices.hpp"
#include "nablacl/core/error.hpp"
#include "parallel/shared_memory.hpp"
#include "spectral/plan/gpu_shape.hpp"

namespace nablacl::spectral {
namespace {

constexpr std::size_t kFewestPoints = 4, kMostPoints = 16384;
constexpr int kLineBytes = 128;  // of a GPU's cache

std::string WhyNotFused(const Setup& setup) {
  for (int axis = 0; axis < setup.grid.Dimensions(); ++axis) {
    const std::size_t points = setup.grid.Points(axis);
    if (points < kFewestPoints || points > kMostPoints) {
      return fmt::format("it takes {} to {} points on an axis, and {} has {}", kFewestPoints, kMostPoints,
                         AxisName(axis), points);
    }
    if (line::IsSmooth(static_cast<int>(points))) continue;
    int below = static_cast<int>(points), above = below;
    while (!line::IsSmooth(below)) --below;
    while (!line::IsSmooth(above)) ++above;
    return fmt::format("the {} points along {} have a prime factor above 13; the nearest fast sizes are {} and {}",
                       points, AxisName(axis), below, above);
  }
  return setup.shape == Shape::kGpu ? WhyNotOnGpu(setup, setup.state) : "";
}

int LanesOf(const Setup& setup) {
  if (setup.grid.IsChebyshev(0)) return 1;  // a column cannot lie across the lanes
  const DeviceInfo& device = setup.device;
  const std::size_t native =
      setup.precision == Precision::kDouble ? device.double_vector_width : device.float_vector_width;
  const std::size_t wanted = setup.tuning.lanes > 0 ? setup.tuning.lanes : native;
  int lanes = static_cast<int>(std::bit_floor(std::clamp<std::size_t>(wanted, 1, setup.split.WidestTile())));
  // In 1-D the lanes share one row, of half the length, and half of them at least must find work.
  const int length = setup.state[0].length;
  while (setup.grid.Dimensions() == 1 && lanes > 1 &&
         (length % (2 * lanes) != 0 || length < std::max(lanes, 4) * lanes))
    lanes /= 2;
  return lanes;
}

/// For the GPU shape: whole cache lines, unless padding the rows to those would cost more than they gain.
int TileOf(const Setup& setup) {
  const int cell = static_cast<int>(setup.CellBytes()), line = kLineBytes / cell, modes = setup.state[0].modes;
  if (setup.tuning.row_bytes > 0) return std::clamp(setup.tuning.row_bytes / cell, 1, setup.split.WidestTile());
  const double most_growth = setup.grid.Dimensions() == 3 ? 1.1 : 1.03;
  return RoundUp(modes, line) > most_growth * RoundUp(modes, line / 2) ? line / 2 : line;
}

/// A description of a device may leave a limit out.
std::size_t LimitOf(std::size_t tuned, std::size_t reported) {
  return tuned > 0 ? tuned : reported > 0 ? reported : PTRDIFF_MAX;
}

}  // namespace

Setup::Setup(Grid domain, const Degrees& dealiasing, const EngineOptions& options, DeviceInfo device_info,
             Truncation truncation)
    : grid(std::move(domain)),
      state(MakeBand(grid, Space::kGrid, dealiasing, truncation)),
      precision(options.precision),
      tuning(options.tuning),
      communicator(options.communicator),
      device(std::move(device_info)),
      members(options.members) {
  if (grid.Dimensions() == 0) throw InputError("the grid has no axes");
  if (precision == Precision::kHalf) throw InputError("equations run in single or double precision, not half");
  device.Require(precision);
  if (grid.HasChebyshevAxis()) tuning.chain = tuning.one_launch = false;  // work on the columns comes between stages
  if (tuning.max_work_group_size > 0) device.max_work_group_size = tuning.max_work_group_size;
  if (tuning.local_memory_bytes > 0) device.local_memory_bytes = tuning.local_memory_bytes;
  split = RankSplit(grid, precision, communicator.Rank(), communicator.Size());
  if (const std::size_t cores = communicator.Info().cores; cores > 0 && device.type == DeviceType::kCpu)
    device.compute_units = std::min(device.compute_units, cores);
  if (options.engine == Engine::kLibrary) return;

  const bool is_cpu = tuning.shape == FusedTuning::Shape::kAuto
                          ? device.type == DeviceType::kCpu && !codegen::ProfileOf(device).acts_as_gpu
                          : tuning.shape == FusedTuning::Shape::kCpu;
  shape = is_cpu ? Shape::kCpu : Shape::kGpu;
  const std::string reason = WhyNotFused(*this);
  if (!reason.empty()) {
    if (options.engine == Engine::kFused) throw InputError("the fused engine cannot serve this grid: " + reason);
    shape = Shape::kLibrary;
    fallback_reason = reason;
  } else if (is_cpu) {
    lanes = LanesOf(*this);
    if (!tuning.always_exchange && parallel::CanShareBuffers(communicator, device))
      split.link = RankSplit::Link::kSharedMemory;
  } else if (grid.Dimensions() > 1) {
    tile = TileOf(*this);
    constexpr std::size_t kMostInGroup = 8;
    if (members >= 4 * kMostInGroup || (members > 1 && tuning.group_items > 0)) member_multiple = kMostInGroup;
  }
}

Setup Setup::ForOneMember() const {
  Setup one = *this;
  one.members = one.member_multiple = 1;
  return one;
}

Setup Setup::Folded(AxisMask even) const {
  Setup folded = *this;
  for (int axis = 1; axis < state.dimensions; ++axis) {
    if ((even >> axis & 1) == 0) continue;
    folded.state.axes[axis].modes = state[axis].limit + 1;
    folded.state.axes[axis].basis = Basis::kCosine;
    if (axis == split.modes.axis) folded.split.modes.is_signed = false;
  }
  return folded;
}

std::size_t Setup::BufferLimit() const { return LimitOf(tuning.max_buffer_bytes, device.max_allocation_bytes); }
std::size_t Setup::ParameterLimit() const { return LimitOf(tuning.max_parameter_bytes, device.max_parameter_bytes); }

int Setup::CellsOf(const Band& band) const { return RoundUp(RoundUp(band[0].modes, lanes) / lanes, tile); }

Layout Setup::ModeLayout(const Band& band, int fields) const {
  using enum Layout::Index;
  // Tiles about as wide as the update's work-groups, which are the narrower the longer a column is. Walks along
  // Chebyshev columns gain more from whole cache lines.
  const int tile_bytes = band.dimensions < 3 ? 32 : band[2].length > 128 && !grid.HasChebyshevAxis() ? 64 : 128;
  const int cells_in_tile = std::clamp(tile_bytes / static_cast<int>(CellBytes()), 1, tile);
  const Layout::Extents extents =
      split.ModeShareOf({fields, CellsOf(band), band[1].modes, band[2].modes, cells_in_tile}, lanes);
  if (shape == Shape::kLibrary) return {extents, {kField, kZ, kY, kTile}};
  // In the order in which each shape visits the columns.
  if (band.dimensions == 3 && shape == Shape::kGpu) return {extents, {kField, kY, kTile, kZ}};
  return {extents, {kField, kTile, kY, kZ}};
}

}  // namespace nablacl::spectral
