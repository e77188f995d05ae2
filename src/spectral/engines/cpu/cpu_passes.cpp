#include <algorithm>

#include "line/cpu/cpu_transform.hpp"
#include "spectral/engines/fused_passes.hpp"
#include "spectral/engines/gpu/gpu_shape.hpp"

namespace nablacl::spectral {
namespace {

/// Appends the transform along an axis and the passes that use it. Along the last axis, that includes the kernel.
void AppendColumns(RoundBuilder& builder, int axis, int fields, int next_fields, int columns_per_job) {
  const int length = builder.band[axis].length;
  // The first level waits for memory, and does so best with few legs.
  std::vector<int> radices = line::cpu::RadicesOf(length);
  std::ranges::reverse(radices);
  const std::string name{AxisName(axis)};
  const std::vector<Macro> transform = line::cpu::AppendForHooks(builder.source, name + "_fft", radices);
  const auto include = [&](const std::string& prefix, int own_fields, bool has_kernel) {
    // A round that follows itself needs no second copy of its inverse pass.
    std::vector<Macro> macros =
        FusedPasses::ColumnMacros(axis, prefix, prefix == "next" || (has_kernel && builder.Repeats()));
    macros.insert(macros.end(), transform.begin(), transform.end());
    macros.insert(macros.end(), {{"FIELDS", own_fields},
                                 {"NEXT_FIELDS", next_fields},
                                 {"HAS_KERNEL", has_kernel},
                                 {"LENGTH", "AXIS.length"},
                                 {"COLUMNS_PER_JOB", columns_per_job}});
    builder.source.Include({"spectral/fused/column.cl", "line/cpu/hooks.cl", "spectral/cpu/columns.cl"}, macros);
  };
  if (next_fields > 0) include("next", next_fields, false);
  include(name, fields, axis == builder.band.dimensions - 1);
}

// Copies of long pointwise code would gain little, and take long to compile.
Macro PointUnroll(const RoundBuilder& builder) {
  return {"POINT_UNROLL", builder.HasShortPointwise() ? "UNROLL" : "NO_UNROLL"};
}

/// The one row of a 1-D problem, spread over the lanes.
void AppendLine(RoundBuilder& builder, int pitch) {
  KernelSource& source = builder.source;
  const BandAxis& axis = builder.band[0];
  const int lanes = builder.setup.lanes, cells = axis.length / 2 / lanes;
  const auto mode = [lanes](int cell, int lane) { return cell * lanes + lane; };
  const std::vector<int> radices = line::cpu::RadicesOf(cells);
  source.IncludeButterfly(lanes);
  std::vector<Macro> macros = line::cpu::AppendForHooks(source, "x_fft", radices);
  macros.insert(macros.end(), {{"NAME(suffix)", "x_##suffix"},
                               {"ALONG", 0},
                               {"FIELDS", 1},
                               {"HAS_KERNEL", false},
                               {"AXIS", "CELL_AXIS"},
                               {"LENGTH", "AXIS.length"},
                               {"ROW_PITCH", pitch},
                               {"LANE_ROOTS", source.LaneRoots(cells + 1, axis.length, mode)},
                               {"LANE_TWIDDLES", source.LaneRoots(cells, axis.length / 2, std::multiplies())},
                               {"LANE_PHASES", source.LaneRoots(axis.walls ? cells + 1 : 0, 2 * axis.length, mode)},
                               PointUnroll(builder)});
  source.Include({"spectral/cpu/line_ends.cl", "line/cpu/hooks.cl", "spectral/cpu/columns.cl", "spectral/cpu/line.cl",
                  "spectral/cpu/row_kernels.cl"},
                 macros);
}

Macro MoveArrays(const RoundBuilder& builder, bool written) {
  std::string calls;
  int number = 0;
  for (const auto& [name, is_written] : builder.StagedArrays()) {
    if (is_written == written) calls += fmt::format("move_rows(ARGUMENTS, {}, {}, y, z, {}); ", name, number, written);
    ++number;
  }
  return {written ? "WRITE_ARRAYS(y, z)" : "READ_ARRAYS(y, z)", calls};
}

void AppendRows(RoundBuilder& builder, int pitch, const FusedPasses& passes) {
  const int length = RowLength(builder.setup, builder.band);
  // The pointwise work holds one butterfly of every field in registers.
  const std::vector<int> radices = line::cpu::RadicesOf(
      length, std::clamp(16 / std::max({builder.inverses, builder.forwards, 1}), 2, line::cpu::kLargestRadix));
  builder.source.DefineList("kElements", line::DigitReversal({radices.rbegin(), radices.rend()}));
  std::vector<Macro> macros = line::cpu::AppendInFrequency(builder.source, "x_inverse_fft", radices);
  macros.insert(macros.end(), {line::cpu::AppendInTime(builder.source, "x_forward_fft", radices),
                               PointUnroll(builder),
                               MoveArrays(builder, false),
                               MoveArrays(builder, true),
                               {"ROW_PITCH", pitch},
                               {"Y_FIELDS", passes.Carried(1)},
                               {"Z_FIELDS", passes.Carried(2)}});
  builder.source.Include({"spectral/cpu/rows.cl", "spectral/cpu/row_kernels.cl"}, macros);
}

/// Gives each core room for its lines, and returns the pitch of those along x.
int UseScratch(RoundBuilder& builder, int workers, bool is_line) {
  const Band& band = builder.band;
  const int lanes = builder.setup.lanes, row_cells = RowLength(builder.setup, band) / (is_line ? lanes : 1);
  // Odd pitches keep neighbouring lines in different sets of the cache.
  const int row_pitch =
      std::max(row_cells + row_cells / 32 + 1, is_line ? row_cells + lanes : builder.setup.CellsOf(band) * lanes) | 1;
  const int column_pitch = std::max(band[1].length, band[2].length) * 33 / 32 + 2,
            array_pitch = (band[0].points / 2 + 1) | 1;
  const int array_lines = row_pitch * (2 + std::max(builder.inverses, builder.forwards));
  const int arrays = static_cast<int>(builder.StagedArrays().size());
  const int scratch =
      std::max(array_lines + arrays * array_pitch, column_pitch * (1 + std::max(builder.forwards, builder.Handed()))) +
      64;
  builder.source.Define({{"SCRATCH_CELLS", scratch}, {"ARRAY_LINES", array_lines}, {"ARRAY_PITCH", array_pitch}});
  builder.UseBuffer({BufferUse::Kind::kWork, "scratch", "cplx", 0, {builder.setup.CellBytes() * scratch * workers}});
  builder.UseBuffer({BufferUse::Kind::kOwn, "counter", "int", 0, {sizeof(int)}});
  return row_pitch;
}

void AddLaunches(RoundBuilder& builder, FusedPasses& passes, std::size_t groups) {
  const Setup& setup = builder.setup;
  const Band& band = builder.band;
  const int last = band.dimensions - 1, share = setup.PointShare(band);
  enum Part { kForward = 1, kInverse = 2, kNextInverse = 4 };
  if (last > 0 && builder.inverses > 0 && !builder.is_primed) {
    builder.AddLaunch({.kernel = "last_columns",
                       .groups = groups,
                       .part = kInverse,
                       .awaits_ranks = setup.shares_blocks,
                       .may_be_done = true});
  }
  passes.AddChunks([&](int first, int) {
    builder.AddLaunch({.kernel = last == 2 ? "xy_planes" : "x_rows",
                       .groups = groups,
                       .part = first,
                       .awaits_ranks = setup.shares_blocks});
  });
  builder.FinishReductions(last == 2 ? CeilDivide(band[1].points, setup.lanes) * share
                                     : CeilDivide(share, setup.lanes));
  if (last > 0 && builder.forwards > 0) {
    Launch update{.kernel = "last_columns", .groups = groups, .part = kForward, .awaits_ranks = setup.shares_blocks};
    if (passes.CarriedNext() > 0) update.chaining_part = kForward | (builder.Repeats() ? kInverse : kNextInverse);
    builder.AddLaunch(update);
  }
  if (last == 0 && builder.forwards > 0 && !passes.RunsStages()) builder.SweepModes();
}

}  // namespace

void AddCpuPasses(RoundBuilder& builder) {
  using enum Layout::Index;
  const Setup& setup = builder.setup;
  const Band& band = builder.band;
  const int last = band.dimensions - 1;
  // Waking a core costs more than a small grid's whole pass.
  constexpr std::size_t kPointsPerWorker = 4096;
  const int workers =
      last == 0
          ? 1
          : static_cast<int>(std::min(setup.device.compute_units, CeilDivide(band.TotalLength(), kPointsPerWorker)));

  const bool is_line = last == 0 && setup.lanes > 1;
  builder.stages_arrays = last > 0 && setup.lanes > 1;
  builder.source.Include({"line/cpu/cache.cl", "spectral/cpu/jobs.cl", "line/cpu/transpose.cl"});
  if (builder.stages_arrays) builder.source.Include({"spectral/cpu/arrays.cl"});

  FusedPasses passes(builder);
  Layout::Extents planes = passes.PlanesExtents(), rows = passes.RowsExtents(last == 2 ? workers : 1);
  // An exchange takes a chunk's planes in runs, and would have to take any padding with them.
  if (!setup.Exchanges()) planes.y |= 1;
  rows.y |= 1;
  const int share = setup.PointShare(band);
  passes.AppendShared(
      setup.IsSplit() ? Layout(planes, {kZ, kField, kTile, kY}) : Layout(planes, {kField, kZ, kTile, kY}),
      Layout(rows, {kZ, kField, kTile, kY}),
      setup.Exchanges() ? passes.ExchangedChunk(workers * (last == 2 ? 1 : setup.lanes)) : share,
      (builder.only_feeds_successor || builder.Repeats()) && passes.CarriedNext() > 0);
  builder.source.Include({"spectral/cpu/results.cl"});
  const int row_pitch = UseScratch(builder, workers, is_line);
  const int columns = static_cast<int>(setup.ModeLayout(band).size / band[last].modes);
  const int per_job = std::clamp(columns / (8 * workers), 1, 32);
  if (last == 2) AppendColumns(builder, 1, passes.Carried(1), 0, per_job);
  if (last > 0)
    AppendColumns(builder, last, builder.is_primed ? 0 : passes.Carried(last),
                  builder.Repeats() ? 0 : passes.CarriedNext(), per_job);
  is_line ? AppendLine(builder, row_pitch) : AppendRows(builder, row_pitch, passes);
  AddLaunches(builder, passes, workers);
}

}  // namespace nablacl::spectral
