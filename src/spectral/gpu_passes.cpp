#include <algorithm>

#include "spectral/fused_passes.hpp"
#include "spectral/gpu_shape.hpp"

namespace nablacl::spectral {
namespace {

std::string LineCode(const GroupShape& shape) {
  return fmt::format("((Line){{{}, {}, {}, {}}})", shape.length, shape.line.threads, shape.interleave, shape.parts);
}

/// Appends a transform from the mode end to the point end, or back. Its last stage matches the other's first.
std::string AppendTransform(KernelSource& source, const std::string& name, const GroupShape& shape, bool is_inverse,
                            int batch = 1) {
  std::vector<int> radices = shape.line.radices;
  if (!is_inverse) std::ranges::reverse(radices);
  std::string calls;
  int span = 1;
  for (std::size_t stage = 0; stage < radices.size(); span *= radices[stage++]) {
    const int radix = radices[stage];
    const Padding padding = shape.PaddingOf(span, radix);
    source.IncludeButterfly(radix);
    source.Include({"gpu_stage.cl"}, {{"STAGE", fmt::format("{}{}", name, stage)},
                                      {"LINE", LineCode(shape)},
                                      {"SLOTS", shape.line.slots},
                                      {"BATCH", batch},
                                      {"RADIX", radix},
                                      {"SPAN", span},
                                      {"TWIDDLES", source.Roots(span * 4, span * radix)},
                                      {"NEXT_RADIX", stage + 1 < radices.size() ? radices[stage + 1] : 0},
                                      {"PAD_EVERY", padding.every},
                                      {"PAD", padding.size}});
    calls += fmt::format("  {}{}(v, tile, t, tables);\n", name, stage);
  }
  source.Append(
      fmt::format("INLINE void {}(cplx (*v)[{}], local real* tile, uint t, global const pair* tables) {{\n{}}}\n", name,
                  shape.line.slots, calls));
  return name;
}

std::vector<Macro> ShapeMacros(const GroupShape& shape, std::vector<Macro> others) {
  others.insert(others.end(), {{"LINE", LineCode(shape)},
                               {"THREADS", shape.line.threads},
                               {"LINES", shape.lines},
                               {"SLOTS", shape.line.slots},
                               {"TILE_PAIRS", shape.TilePairs()}});
  return others;
}

struct ColumnPass {
  std::string prefix;
  int axis;
  bool is_inverse;
  int fields;
  int next_fields = 0;
};

void AppendColumns(KernelSource& source, const ColumnPass& pass, const GroupShape& shape) {
  const std::vector<int>& radices = shape.line.radices;
  const int length = shape.length * shape.split;
  std::vector<Macro> macros = ShapeMacros(shape, FusedPasses::ColumnMacros(pass.axis, pass.prefix));
  macros.insert(macros.end(), {{"IS_INVERSE", pass.is_inverse},
                               {"FIELDS", pass.fields},
                               {"NEXT_FIELDS", pass.next_fields},
                               {"HAS_KERNEL", pass.prefix != "next"},
                               {"LINE_LENGTH", shape.length},
                               {"SPLIT", shape.split},
                               {"SPLIT_ROOTS", shape.split > 1 ? source.Roots(length, length) : 0},
                               {"ENTRY_RADIX", pass.is_inverse ? radices.front() : radices.back()},
                               {"EXIT_RADIX", pass.is_inverse ? radices.back() : radices.front()},
                               {"TRANSFORM", AppendTransform(source, pass.prefix + "_fft", shape, pass.is_inverse)}});
  source.Include({"fused_column.cl", "gpu_columns.cl"}, macros);
}

GroupShape UpdateShape(const RoundBuilder& builder) {
  return ShapeColumns(builder.setup, builder.band, builder.band.dimensions - 1, builder.forwards,
                      builder.setup.tuning.last_forward)
      .value();
}

/// Without walls, a work-item ends the forward transform with just the modes that it starts the inverse one with.
bool HandsOver(const RoundBuilder& builder, const FusedPasses& passes) {
  return builder.only_feeds_successor && passes.CarriedNext() > 0 && !builder.band[builder.band.dimensions - 1].walls &&
         UpdateShape(builder).split == 1;
}

/// Appends a pass along y or z, and returns its launch for `count` planes or y rows.
std::optional<Launch> AddColumns(RoundBuilder& builder, const FusedPasses& passes, int axis, bool is_inverse,
                                 int count) {
  const FusedTuning& tuning = builder.setup.tuning;
  const bool is_last = axis == builder.band.dimensions - 1, updates = is_last && !is_inverse;
  ColumnPass pass{fmt::format("{}_{}", AxisName(axis), is_inverse ? "inverse" : "forward"), axis, is_inverse,
                  is_inverse ? passes.Carried(axis) : builder.forwards};
  if (pass.fields == 0 || (is_last && is_inverse && builder.is_primed)) return std::nullopt;
  const GroupShape shape =
      updates
          ? UpdateShape(builder)
          : ShapeColumns(builder.setup, builder.band, axis, 0, is_last ? tuning.first_inverse : tuning.middle).value();
  if (updates && (HandsOver(builder, passes) ||
                  (shape.split == 1 && ChainsOnGpu(builder.setup, builder.band, passes.CarriedNext())))) {
    pass.next_fields = passes.CarriedNext();
  }
  if (pass.next_fields > 0) AppendColumns(builder.source, {"next", axis, true, pass.next_fields}, shape);
  AppendColumns(builder.source, pass, shape);
  const std::size_t tiles = builder.setup.CellsOf(builder.band) / shape.lines;
  return Launch{.kernel = pass.prefix + "_columns",
                .groups = tiles * count * shape.split * (updates ? 1 : pass.fields),
                .width = shape.lines,
                .height = shape.line.threads,
                .may_be_done = is_last && is_inverse,
                .chaining_part = pass.next_fields > 0 ? std::optional(1) : std::nullopt};
}

Launch AddRows(RoundBuilder& builder, int slabs) {
  const GroupShape shape = ShapeRows(builder.setup, builder.band, std::max(builder.inverses, builder.forwards)).value();
  const auto batch_of = [&](int fields) {
    int batch = std::clamp(fields, 1, shape.batch);
    while (fields % batch != 0) --batch;
    return batch;
  };
  const int inverses = batch_of(builder.inverses), forwards = batch_of(builder.forwards);
  KernelSource& source = builder.source;
  source.Include({"gpu_rows.cl"},
                 ShapeMacros(shape, {{"INVERSE", AppendTransform(source, "x_inverse_fft", shape, true, inverses)},
                                     {"FORWARD", AppendTransform(source, "x_forward_fft", shape, false, forwards)},
                                     {"STASHES", shape.stashes},
                                     {"INVERSE_BATCH", inverses},
                                     {"FORWARD_BATCH", forwards},
                                     {"MODE_RADIX", shape.line.radices.front()},
                                     {"POINT_RADIX", shape.line.radices.back()},
                                     {"SLABS", slabs}}));
  return {.kernel = "x_rows",
          .groups = CeilDivide(std::size_t{1} * slabs * builder.band[1].points, shape.lines),
          .width = shape.line.threads,
          .height = shape.lines};
}

/// Few planes at a time keep `rows` small, and each further launch costs about 10 µs.
int SlabsOf(const RoundBuilder& builder, const Layout::Extents& plane) {
  constexpr std::size_t kChunkBytes = std::size_t{320} << 20;
  const std::size_t plane_bytes = std::max(plane.fields, 1) * builder.setup.CellBytes() * plane.cells * plane.y;
  const int planes = builder.band[2].points, wish = builder.setup.tuning.slabs;
  int slabs =
      std::clamp(wish > 0 ? wish : std::max(static_cast<int>(kChunkBytes / plane_bytes), planes / 8), 1, planes);
  while (planes % slabs != 0) --slabs;
  return slabs;
}

}  // namespace

void AddGpuPasses(RoundBuilder& builder) {
  using enum Layout::Index;
  const Band& band = builder.band;
  FusedPasses passes(builder);
  const int slabs = SlabsOf(builder, passes.RowsExtents(1)), last = band.dimensions - 1;
  passes.AppendShared(Layout(passes.PlanesExtents(), {kField, kZ, kY, kTile}),
                      Layout(passes.RowsExtents(slabs), {kZ, kField, kY, kTile}), HandsOver(builder, passes));
  builder.source.Include({"gpu_line.cl"});

  const auto add = [&](std::optional<Launch> launch, int part) {
    if (!launch) return;
    launch->part = part;
    builder.AddLaunch(*launch);
  };
  const int outer_rows = last == 2 ? band[1].modes : 1;
  if (last > 0) add(AddColumns(builder, passes, last, true, outer_rows), 0);
  const auto y_inverse = last == 2 ? AddColumns(builder, passes, 1, true, slabs) : std::nullopt;
  const Launch rows = AddRows(builder, slabs);
  const auto y_forward = last == 2 ? AddColumns(builder, passes, 1, false, slabs) : std::nullopt;
  for (int plane = 0; plane < band[2].points; plane += slabs) {
    add(y_inverse, plane);
    add(rows, plane);
    add(y_forward, plane);
  }
  builder.FinishReductions(rows.groups * (band[2].points / slabs));
  if (last > 0) add(AddColumns(builder, passes, last, false, outer_rows), 0);
  if (last == 0 && builder.forwards > 0 && !passes.RunsStages()) builder.SweepModes();
}

}  // namespace nablacl::spectral
