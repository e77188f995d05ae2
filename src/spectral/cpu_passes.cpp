#include <algorithm>

#include "spectral/fused_passes.hpp"
#include "spectral/gpu_shape.hpp"

namespace nablacl::spectral {
namespace {

std::vector<int> RadicesOf(int length, FusedTuning::Pass wish) {
  constexpr int kLargestRadix = 8;
  return ChooseRadices(length, wish.elements > 0 ? wish.elements : kLargestRadix);
}

/// Appends an in-place transform: into digit-reversed order or, if `in_time`, out of it.
std::string AppendTransform(KernelSource& source, const std::string& name, int length, const std::vector<int>& radices,
                            bool in_time) {
  std::vector<std::string> calls;
  int span = length;
  for (const int radix : radices) {
    span /= radix;
    const std::string stage = fmt::format("{}{}", name, calls.size());
    source.IncludeButterfly(radix);
    source.Include({"cpu_stage.cl"}, {{"STAGE", stage},
                                      {"LENGTH", length},
                                      {"RADIX", radix},
                                      {"SPAN", span},
                                      {"TWIDDLES", source.Roots(span * radix, span * radix)},
                                      {"IN_TIME", in_time}});
    calls.push_back(fmt::format("  {}(line, tables);\n", stage));
  }
  if (in_time) std::ranges::reverse(calls);
  source.Append(fmt::format("INLINE void {}(global cplx* line, global const pair* tables) {{\n{}}}\n", name,
                            fmt::join(calls, "")));
  return name;
}

/// Appends the transform along an axis and the passes that use it. Along the last axis, that includes the kernel.
void AppendColumns(RoundBuilder& builder, int axis, int fields, int next_fields, int columns_per_job) {
  const int length = builder.band[axis].length;
  const std::vector<int> radices = RadicesOf(length, builder.setup.tuning.middle);
  const std::string name{AxisName(axis)}, positions = fmt::format("kPositions{}", axis);
  builder.source.DefineList(positions, DigitReversal(radices));
  const std::string transform = AppendTransform(builder.source, name + "_fft", length, radices, false);
  const auto include = [&](const std::string& prefix, bool has_kernel) {
    std::vector<Macro> macros = FusedPasses::ColumnMacros(axis, prefix);
    macros.insert(macros.end(), {{"FIELDS", fields},
                                 {"NEXT_FIELDS", next_fields},
                                 {"HAS_KERNEL", has_kernel},
                                 {"POSITIONS", positions},
                                 {"COLUMNS_PER_JOB", columns_per_job},
                                 {"TRANSFORM", transform}});
    builder.source.Include({"fused_column.cl", "cpu_columns.cl"}, macros);
  };
  if (next_fields > 0) include("next", false);
  include(name, axis == builder.band.dimensions - 1);
}

void AppendRows(RoundBuilder& builder, int pitch, int y_fields) {
  const int length = RowLength(builder.band);
  const std::vector<int> radices = RadicesOf(length, builder.setup.tuning.rows);
  builder.source.DefineList("kElements", DigitReversal({radices.rbegin(), radices.rend()}));
  const std::string inverse = AppendTransform(builder.source, "x_inverse_fft", length, radices, false);
  const std::string forward = AppendTransform(builder.source, "x_forward_fft", length, radices, true);
  builder.source.Include({"cpu_rows.cl"},
                         {{"INVERSE", inverse}, {"FORWARD", forward}, {"ROW_PITCH", pitch}, {"Y_FIELDS", y_fields}});
}

}  // namespace

void AddCpuPasses(RoundBuilder& builder) {
  using enum Layout::Index;
  const Setup& setup = builder.setup;
  const Band& band = builder.band;
  const int last = band.dimensions - 1, cells = setup.CellsOf(band);
  // Waking a core costs more than a small grid's whole pass.
  constexpr std::size_t kPointsPerWorker = 4096;
  const int workers =
      last == 0
          ? 1
          : static_cast<int>(std::min(setup.device.compute_units, CeilDivide(band.TotalLength(), kPointsPerWorker)));

  // Odd pitches keep neighbouring lines in different sets of the cache.
  const int row_pitch = std::max(RowLength(band) + 1, cells * setup.lanes) | 1;
  const int column_pitch = std::max(band[1].length, band[2].length) + 1;
  const int scratch = std::max(row_pitch * std::max({builder.inverses, builder.forwards, 1}),
                               column_pitch * std::max(builder.forwards, 1)) +
                      64;
  builder.source.Define({{"SCRATCH_CELLS", scratch}});
  builder.UseBuffer({BufferUse::Kind::kWork, "scratch", "cplx", 0, setup.CellBytes() * scratch * workers});
  builder.UseBuffer({BufferUse::Kind::kOwn, "counter", "int", 0, sizeof(int)});

  FusedPasses passes(builder);
  Layout::Extents planes = passes.PlanesExtents(), rows = passes.RowsExtents(last == 2 ? workers : 1);
  planes.z_block = std::max(setup.tuning.z_block, 1);
  planes.y |= 1;
  rows.y |= 1;
  passes.AppendShared(Layout(planes, {kField, kZBlock, kTile, kY, kZ}), Layout(rows, {kZ, kField, kTile, kY}));
  builder.source.Include({"cpu_jobs.cl"});
  const int columns = cells * (last == 2 ? band[1].modes : 1);
  // A round that follows itself needs no second copy of its inverse pass.
  const bool repeats = builder.successor == &builder.round;
  const int per_job = std::clamp(columns / (8 * workers), 1, 32);
  if (last == 2) AppendColumns(builder, 1, passes.Carried(1), 0, per_job);
  if (last > 0)
    AppendColumns(builder, last, builder.is_primed ? 0 : passes.Carried(last), repeats ? 0 : passes.CarriedNext(),
                  per_job);
  AppendRows(builder, row_pitch, passes.Carried(1));

  enum Part { kForward = 1, kInverse = 2, kNextInverse = 4 };
  const std::size_t groups = workers;
  if (last > 0 && builder.inverses > 0 && !builder.is_primed) {
    builder.AddLaunch({.kernel = "last_columns", .groups = groups, .part = kInverse, .may_be_done = true});
  }
  builder.AddLaunch({.kernel = last == 2 ? "xy_planes" : "x_rows", .groups = groups});
  builder.FinishReductions(CeilDivide(band[1].points, setup.lanes) * band[2].points);
  if (last > 0 && builder.forwards > 0) {
    Launch update{.kernel = "last_columns", .groups = groups, .part = kForward};
    if (passes.CarriedNext() > 0) update.chaining_part = kForward | (repeats ? kInverse : kNextInverse);
    builder.AddLaunch(update);
  }
  if (last == 0 && builder.forwards > 0 && !passes.RunsStages()) builder.SweepModes();
}

}  // namespace nablacl::spectral
