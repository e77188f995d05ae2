#include <algorithm>

#include "spectral/fused_passes.hpp"
#include "spectral/gpu_shape.hpp"

namespace nablacl::spectral {
namespace {

std::string LineCode(const GroupShape& shape) {
  return fmt::format("((Line){{{}, {}, {}, {}, {}}})", shape.length, shape.line.threads, shape.interleave, shape.parts,
                     2 * shape.TilePairs());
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
                                      {"PARTS", shape.parts},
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

/// Appends a pass along y or z, and returns its launch for one plane or y row.
std::optional<Launch> AddColumns(RoundBuilder& builder, const FusedPasses& passes, int axis, bool is_inverse) {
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
  const std::size_t tiles = builder.setup.ModeLayout(builder.band).extents.cells / shape.lines;
  return Launch{.kernel = pass.prefix + "_columns",
                .groups = tiles * shape.split * (updates ? 1 : pass.fields),
                .width = shape.lines,
                .height = shape.line.threads,
                .may_be_done = is_last && is_inverse,
                .chaining_part = pass.next_fields > 0 ? std::optional(1) : std::nullopt};
}

std::size_t GroupsFor(const Band& band, int chunk, int lines) {
  return CeilDivide(std::size_t{1} * chunk * (band.dimensions == 3 ? band[1].points : 1), lines);
}

/// The launch is for a whole chunk.
Launch AddRows(RoundBuilder& builder, int chunk) {
  const GroupShape shape = ShapeRows(builder.setup, builder.band, std::max(builder.inverses, builder.forwards)).value();
  const auto batch_of = [&](int fields) {
    int batch = std::clamp(fields, 1, shape.batch);
    while (fields % batch != 0) --batch;
    return batch;
  };
  const int inverses = batch_of(builder.inverses), forwards = batch_of(builder.forwards);
  const std::size_t groups = GroupsFor(builder.band, chunk, shape.lines);
  KernelSource& source = builder.source;
  source.Include({"gpu_rows.cl"},
                 ShapeMacros(shape, {{"INVERSE", AppendTransform(source, "x_inverse_fft", shape, true, inverses)},
                                     {"FORWARD", AppendTransform(source, "x_forward_fft", shape, false, forwards)},
                                     {"PARTS", shape.parts},
                                     {"STASHES", shape.stashes},
                                     {"INVERSE_BATCH", inverses},
                                     {"FORWARD_BATCH", forwards},
                                     {"MODE_RADIX", shape.line.radices.front()},
                                     {"POINT_RADIX", shape.line.radices.back()},
                                     {"CHUNK_GROUPS", groups}}));
  return {.kernel = "x_rows", .groups = groups, .width = shape.line.threads, .height = shape.lines};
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
      chunk, HandsOver(builder, passes));
  builder.source.Include({"gpu_line.cl"});

  const auto add = [&](std::optional<Launch> launch, int part, std::size_t count) {
    if (!launch) return;
    launch->part = part;
    launch->groups *= count;
    builder.AddLaunch(*launch);
  };
  const std::size_t outer_rows = last == 2 ? setup.share.Indices(1, band[1].modes).size() : 1;
  if (last > 0) add(AddColumns(builder, passes, last, true), 0, outer_rows);
  const auto y_inverse = last == 2 ? AddColumns(builder, passes, 1, true) : std::nullopt;
  Launch x_rows = AddRows(builder, chunk);
  const auto y_forward = last == 2 ? AddColumns(builder, passes, 1, false) : std::nullopt;
  std::size_t jobs = 0;
  passes.AddChunks([&](int first, int count) {
    jobs += x_rows.groups = GroupsFor(band, count, x_rows.height);
    add(y_inverse, first, count);
    add(x_rows, first, 1);
    add(y_forward, first, count);
  });
  builder.FinishReductions(jobs);
  if (last > 0) add(AddColumns(builder, passes, last, false), 0, outer_rows);
  if (last == 0 && builder.forwards > 0 && !passes.RunsStages()) builder.SweepModes();
}

}  // namespace nablacl::spectral
