#include "spectral/plan/setup.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstdint>

#include "codegen/device_profile.hpp"
#include "nablacl/core/error.hpp"
#include "nablacl/fft/fft_spec.hpp"
#include "parallel/shared_memory.hpp"
#include "spectral/engines/gpu/gpu_shape.hpp"
#include "spectral/line_plan.hpp"

namespace nablacl::spectral {
namespace {

constexpr std::size_t kFewestPoints = 4, kMostPoints = 16384;
constexpr int kLineBytes = 128;

std::string WhyNotFused(const Setup& setup) {
  for (int axis = 0; axis < setup.grid.Dimensions(); ++axis) {
    const std::size_t points = setup.grid.Points(axis);
    if (points < kFewestPoints || points > kMostPoints) {
      return fmt::format("it takes {} to {} points on an axis, and {} has {}", kFewestPoints, kMostPoints,
                         AxisName(axis), points);
    }
    if (IsSmooth(static_cast<int>(points))) continue;
    std::size_t below = points;
    while (!IsSmooth(static_cast<int>(below))) --below;
    return fmt::format("the {} points along {} have a prime factor above 7; the nearest fast sizes are {} and {}",
                       points, AxisName(axis), below, NextFastSize(points));
  }
  return setup.shape == Shape::kGpu ? WhyNotOnGpu(setup, setup.state) : "";
}

/// In modes.
int WidestCellOrTile(const Setup& setup) { return setup.IsSplit() && setup.share.axis == 0 ? setup.share.run : 16; }

int LanesOf(const Setup& setup) {
  const DeviceInfo& device = setup.device;
  const std::size_t native =
      setup.precision == Precision::kDouble ? device.double_vector_width : device.float_vector_width;
  const std::size_t wanted = setup.tuning.lanes > 0 ? setup.tuning.lanes : native;
  int lanes = static_cast<int>(std::bit_floor(std::clamp<std::size_t>(wanted, 1, WidestCellOrTile(setup))));
  // In 1-D the lanes share one row, of half the length, and half of them at least must find work.
  const int length = setup.state[0].length;
  while (setup.grid.Dimensions() == 1 && lanes > 1 &&
         (length % (2 * lanes) != 0 || length < std::max(lanes, 4) * lanes))
    lanes /= 2;
  return lanes;
}

/// It depends on neither the engine nor the number of points, so that all spectra of a box are split alike.
ModeShare ShareModes(const Setup& setup) {
  const int ranks = setup.communicator.Size(), axis = setup.grid.Dimensions() - 2;
  if (ranks == 1) return {};
  if (axis < 0) throw InputError(fmt::format("a 1-D grid runs on one rank, not on {}", ranks));
  return {.axis = axis,
          .is_signed = axis == 1 && !setup.grid.HasWalls(axis),
          .run = axis == 0 ? kLineBytes / static_cast<int>(2 * setup.RealBytes()) : 1,
          .rank = setup.communicator.Rank(),
          .ranks = ranks};
}

/// A description of a device may leave a limit out.
std::size_t LimitOf(std::size_t tuned, std::size_t reported) {
  return tuned > 0 ? tuned : reported > 0 ? reported : PTRDIFF_MAX;
}

}  // namespace

Setup::Setup(Grid domain, double dealias_degree, const EngineOptions& options, DeviceInfo device_info)
    : grid(std::move(domain)),
      state(MakeBand(grid, Space::kGrid, dealias_degree)),
      precision(options.precision),
      tuning(options.tuning),
      communicator(options.communicator),
      device(std::move(device_info)) {
  if (grid.Dimensions() == 0) throw InputError("the grid has no axes");
  if (precision == Precision::kHalf) throw InputError("equations run in single or double precision, not half");
  device.Require(precision);
  if (tuning.max_work_group_size > 0) device.max_work_group_size = tuning.max_work_group_size;
  if (tuning.local_memory_bytes > 0) device.local_memory_bytes = tuning.local_memory_bytes;
  share = ShareModes(*this);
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
    shares_blocks = !tuning.always_exchange && parallel::CanShareBuffers(communicator, device);
  } else if (grid.Dimensions() > 1) {
    // Whole cache lines, unless their padding would cost more than they gain.
    const int line = kLineBytes / static_cast<int>(CellBytes());
    tile = RoundUp(state[0].modes, line) > (grid.Dimensions() == 3 ? 1.1 : 1.03) * RoundUp(state[0].modes, line / 2)
               ? line / 2
               : line;
    if (tuning.row_bytes > 0)
      tile = std::clamp(tuning.row_bytes / static_cast<int>(CellBytes()), 1, WidestCellOrTile(*this));
  }
}

std::size_t Setup::BufferLimit() const { return LimitOf(tuning.max_buffer_bytes, device.max_allocation_bytes); }
std::size_t Setup::ParameterLimit() const { return LimitOf(tuning.max_parameter_bytes, device.max_parameter_bytes); }

int Setup::CellsOf(const Band& band) const { return RoundUp(RoundUp(band[0].modes, lanes) / lanes, tile); }

int Setup::PointShare(const Band& band) const {
  return band.dimensions == 1 ? 1 : static_cast<int>(communicator.ShareOf(band[band.dimensions - 1].points));
}

Layout Setup::ModeLayout(const Band& band, int fields) const {
  using enum Layout::Index;
  // Tiles about as wide as the update's work-groups, which are the narrower the longer a column is.
  const int tile_bytes = band.dimensions < 3 ? 32 : band[2].length > 128 ? 64 : 128;
  Layout::Extents extents{fields, CellsOf(band), band[1].modes, band[2].modes,
                          std::clamp(tile_bytes / static_cast<int>(CellBytes()), 1, tile)};
  if (IsSplit() && band.dimensions == 2) {
    extents.cells = RoundUp(static_cast<int>(CeilDivide(extents.cells, share.ranks)), share.run / lanes);
  } else if (IsSplit()) {
    // Rank 0 comes first, but has only one sign of its first mode.
    ModeShare first = share, second = share;
    first.rank = 0;
    second.rank = 1;
    extents.y = static_cast<int>(std::max(first.Indices(1, extents.y).size(), second.Indices(1, extents.y).size()));
  }
  if (shape == Shape::kLibrary) return {extents, {kField, kZ, kY, kTile}};
  // In the order in which each shape visits the columns.
  if (band.dimensions == 3 && shape == Shape::kGpu) return {extents, {kField, kY, kTile, kZ}};
  return {extents, {kField, kTile, kY, kZ}};
}

}  // namespace nablacl::spectral
