#include <algorithm>

#include "spectral/engines/fused_passes.hpp"
#include "spectral/plan/gpu_shape.hpp"

namespace nablacl::spectral {
namespace {

constexpr int kLargestRadix = 8;  // 16 would need more vector registers than any processor has

/// At least two, since the first and the last stage have code of their own. The last is at most `last`.
std::vector<int> RadicesOf(int length, int last = kLargestRadix) {
  std::vector<int> radices = ChooseRadices(length, kLargestRadix);
  if (radices.size() > 1 && radices.back() <= last) return radices;
  while (length % last != 0 || last == length) --last;
  radices = ChooseRadices(length / last, kLargestRadix);
  radices.push_back(last);
  return radices;
}

int FetchesOf(const std::vector<int>& radices, std::size_t stage) { return stage < 2 ? (radices[stage] + 1) / 2 : 0; }

/// Appends all stages but that of the last radix, and returns their names, widest first.
std::vector<std::string> AppendStages(KernelSource& source, const std::string& name, int length,
                                      const std::vector<int>& radices, bool in_time) {
  std::vector<std::string> stages;
  for (const int radix : radices) source.IncludeButterfly(radix);
  int span = length;
  for (std::size_t stage = 0; stage + 1 < radices.size(); ++stage) {
    const int radix = radices[stage];
    span /= radix;
    stages.push_back(fmt::format("{}{}", name, stage));
    source.Include({"cpu_stage.cl"}, {{"STAGE", stages.back()},
                                      {"LENGTH", length},
                                      {"RADIX", radix},
                                      {"SPAN", span},
                                      {"TWIDDLES", source.Twiddles(span, radix)},
                                      {"FETCHES", in_time ? 0 : FetchesOf(radices, stage)},
                                      {"IN_TIME", in_time}});
  }
  return stages;
}

/// A macro that calls some stages in turn.
template <class Iterator>
Macro Sequence(const std::string& name, Iterator stage, Iterator end) {
  std::string calls;
  for (; stage != end; ++stage) calls += *stage + "(line, tables, ahead); ";
  return {name + "(line, tables, ahead)", calls};
}

/// Appends a transform by decimation in frequency, and returns the macros through which passes use it.
std::vector<Macro> AppendTransform(KernelSource& source, const std::string& name, int length,
                                   const std::vector<int>& radices) {
  const std::vector<std::string> stages = AppendStages(source, name, length, radices, false);
  return {{"FIRST_RADIX", radices.front()},
          {"FIRST_STAGE", stages.front() + "_butterfly"},
          Sequence("MIDDLE_STAGES", stages.begin() + 1, stages.end()),
          {"LAST_RADIX", radices.back()},
          {"LAST_FETCHES", FetchesOf(radices, radices.size() - 1)}};
}

/// Appends the transform along an axis and the passes that use it. Along the last axis, that includes the kernel.
void AppendColumns(RoundBuilder& builder, int axis, int fields, int next_fields, int columns_per_job) {
  const int length = builder.band[axis].length;
  // The first stage waits for memory, and does so best with few legs.
  std::vector<int> radices = RadicesOf(length);
  std::ranges::reverse(radices);
  const std::string name{AxisName(axis)}, positions = fmt::format("kPositions{}", axis);
  builder.source.DefineList(positions, DigitReversal(radices));
  const std::vector<Macro> transform = AppendTransform(builder.source, name + "_fft", length, radices);
  const auto include = [&](const std::string& prefix, int own_fields, bool has_kernel) {
    // A round that follows itself needs no second copy of its inverse pass.
    std::vector<Macro> macros =
        FusedPasses::ColumnMacros(axis, prefix, prefix == "next" || (has_kernel && builder.Repeats()));
    macros.insert(macros.end(), transform.begin(), transform.end());
    macros.insert(macros.end(), {{"FIELDS", own_fields},
                                 {"NEXT_FIELDS", next_fields},
                                 {"HAS_KERNEL", has_kernel},
                                 {"POSITIONS", positions},
                                 {"COLUMNS_PER_JOB", columns_per_job}});
    builder.source.Include({"fused_column.cl", "cpu_columns.cl"}, macros);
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
  const std::vector<int> radices = RadicesOf(cells);
  source.DefineList("kPositions", DigitReversal(radices));
  source.IncludeButterfly(lanes);
  std::vector<Macro> macros = AppendTransform(source, "x_fft", cells, radices);
  macros.insert(macros.end(), {{"NAME(suffix)", "x_##suffix"},
                               {"ALONG", 0},
                               {"FIELDS", 1},
                               {"HAS_KERNEL", false},
                               {"POSITIONS", "kPositions"},
                               {"ROW_PITCH", pitch},
                               {"LANE_ROOTS", source.LaneRoots(cells + 1, axis.length, mode)},
                               {"LANE_TWIDDLES", source.LaneRoots(cells, axis.length / 2, std::multiplies())},
                               {"LANE_PHASES", source.LaneRoots(axis.walls ? cells + 1 : 0, 2 * axis.length, mode)},
                               PointUnroll(builder)});
  source.Include({"cpu_line_ends.cl", "cpu_columns.cl", "cpu_line.cl", "cpu_row_kernels.cl"}, macros);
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
  const std::vector<int> radices =
      RadicesOf(length, std::clamp(16 / std::max({builder.inverses, builder.forwards, 1}), 2, kLargestRadix));
  builder.source.DefineList("kElements", DigitReversal({radices.rbegin(), radices.rend()}));
  std::vector<Macro> macros = AppendTransform(builder.source, "x_inverse_fft", length, radices);
  const std::vector<std::string> forward = AppendStages(builder.source, "x_forward_fft", length, radices, true);
  macros.insert(macros.end(), {Sequence("FORWARD_STAGES", forward.rbegin(), forward.rend()),
                               PointUnroll(builder),
                               MoveArrays(builder, false),
                               MoveArrays(builder, true),
                               {"ROW_PITCH", pitch},
                               {"Y_FIELDS", passes.Carried(1)},
                               {"Z_FIELDS", passes.Carried(2)}});
  builder.source.Include({"cpu_rows.cl", "cpu_row_kernels.cl"}, macros);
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
  builder.source.Include({"cpu_jobs.cl", "cpu_transpose.cl"});
  if (builder.stages_arrays) builder.source.Include({"cpu_arrays.cl"});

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
  builder.source.Include({"cpu_results.cl"});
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
