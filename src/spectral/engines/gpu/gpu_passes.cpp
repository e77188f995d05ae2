#include <algorithm>

#include "codegen/device_profile.hpp"
#include "spectral/engines/fused_passes.hpp"
#include "spectral/engines/gpu/gpu_columns.hpp"
#include "spectral/engines/gpu/gpu_transform.hpp"

namespace nablacl::spectral {
namespace {

std::size_t GroupsFor(const RoundBuilder& builder, const GroupShape& shape, int chunk) {
  const Band& band = builder.band;
  const std::size_t rows = std::size_t{1} * chunk * (band.dimensions == 3 ? band[1].points : 1);
  return CeilDivide(HasTwins(builder.setup, band) ? rows / 2 : rows, shape.lines / shape.teams);
}

/// The launch is for a whole chunk.
Launch AddRows(RoundBuilder& builder, const GroupShape& shape, int chunk) {
  const auto batch_of = [&](int all_fields) {
    const int fields = static_cast<int>(CeilDivide(all_fields, shape.teams));
    int batch = std::clamp(fields, 1, shape.batch);
    while (fields % batch != 0) --batch;
    return batch;
  };
  const int inverses = batch_of(builder.inverses), forwards = batch_of(builder.forwards);
  const std::size_t groups = GroupsFor(builder, shape, chunk);
  KernelSource& source = builder.source;
  source.Include({"gpu_row_slots.cl", HasTwins(builder.setup, builder.band) ? "gpu_twin_rows.cl" : "gpu_single_row.cl",
                  "gpu_rows.cl"},
                 ShapeMacros(shape, {{"INVERSE", AppendTransform(source, "x_inverse_fft", shape, true, inverses)},
                                     {"FORWARD", AppendTransform(source, "x_forward_fft", shape, false, forwards)},
                                     {"PARTS", shape.parts},
                                     {"TEAMS", shape.teams},
                                     {"STASHES", static_cast<int>(shape.stash)},
                                     {"INVERSE_BATCH", inverses},
                                     {"FORWARD_BATCH", forwards},
                                     {"MODE_RADIX", shape.line.radices.front()},
                                     {"POINT_RADIX", shape.line.radices.back()},
                                     {"CHUNK_GROUPS", groups}}));
  return {.kernel = "x_rows",
          .groups = groups,
          .width = shape.line.threads,
          .height = shape.lines,
          .skips_registers = builder.band.dimensions > 1,
          .skipped_buffer = "planes"};
}

/// Few planes at a time keep `rows` small, and each further launch costs about 10 µs.
int SlabsOf(const RoundBuilder& builder, const Layout::Extents& plane) {
  const std::size_t chunk_bytes = codegen::ProfileOf(builder.setup.device).fitted.chunk_bytes;
  const std::size_t plane_bytes = std::max(plane.fields, 1) * builder.setup.CellBytes() * plane.cells * plane.y;
  const int planes = builder.band[2].points, wish = builder.setup.tuning.slabs;
  int slabs =
      std::clamp(wish > 0 ? wish : std::max(static_cast<int>(chunk_bytes / plane_bytes), planes / 8), 1, planes);
  while (planes % slabs != 0) --slabs;
  return slabs;
}

}  // namespace

void AddGpuPasses(RoundBuilder& builder) {
  using enum Layout::Index;
  const Band& band = builder.band;
  FusedPasses passes(builder);
  const Setup& setup = builder.setup;
  const int last = band.dimensions - 1;
  const int chunk = setup.IsSplit() ? passes.ExchangedChunk(1)
                    : last == 2     ? SlabsOf(builder, passes.RowsExtents(1))
                                    : band[1].points;
  const Layout::Extents planes = passes.PlanesExtents(), rows = passes.RowsExtents(last == 2 ? chunk : 1);
  // An exchange takes whole planes, or rows, in runs.
  passes.AppendShared(
      setup.IsSplit() ? Layout(planes, {kZ, kField, kY, kTile}) : Layout(planes, {kField, kZ, kY, kTile}),
      setup.IsSplit() && last == 1 ? Layout(rows, {kZ, kY, kField, kTile}) : Layout(rows, {kZ, kField, kY, kTile}),
      chunk, HandsOver(builder));
  builder.source.Include({"gpu_line.cl"});

  const auto add = [&](std::optional<Launch> launch, int part, std::size_t count) {
    if (!launch) return;
    launch->part = part;
    launch->groups *= count;
    builder.AddLaunch(*launch);
  };
  const std::size_t outer_rows = last == 2 ? setup.share.Indices(1, band[1].modes).size() : 1;
  if (last > 0) add(AddColumns(builder, last, true, passes.Carried(last)), 0, outer_rows);
  const auto y_inverse = last == 2 ? AddColumns(builder, 1, true, passes.Carried(1)) : std::nullopt;
  const GroupShape row_shape = ShapeRows(setup, band, std::max(builder.inverses, builder.forwards)).value();
  Launch x_rows = AddRows(builder, row_shape, chunk);
  const auto y_forward = last == 2 ? AddColumns(builder, 1, false, builder.forwards) : std::nullopt;
  std::size_t jobs = 0;
  passes.AddChunks([&](int first, int count) {
    jobs += x_rows.groups = GroupsFor(builder, row_shape, count);
    add(y_inverse, first, count);
    add(x_rows, first, 1);
    add(y_forward, first, count);
  });
  builder.FinishReductions(jobs);
  if (builder.forwards == 0) return;
  if (last == 0 && !passes.RunsStages()) builder.SweepModes();
  for (const Launch& launch : last > 0 ? AddUpdate(builder) : std::vector<Launch>()) add(launch, 0, outer_rows);
}

}  // namespace nablacl::spectral
