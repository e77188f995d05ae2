#include "spectral/plan/gpu_passes.hpp"

#include <algorithm>

#include <bit>
#include "codegen/device_profile.hpp"
#include "expr/graph/algebra.hpp"
#include "spectral/plan/shared_launch.hpp"
#include "spectral/plan/workload.hpp"

namespace nablacl::spectral {
namespace {

/// The largest divisor of `number` that is at most `most`, or 1.
int DivisorUpTo(int number, int most) {
  int divisor = std::clamp(number, 1, most);
  while (number % divisor != 0) --divisor;
  return divisor;
}

/// For one rank. Few planes at a time keep `rows` small, but each further launch costs about 10 µs.
int ChunkSize(const RoundContext& context, const CarriedFields& fields) {
  if (context.last_axis < 2) return context.band[1].points;
  const std::size_t chunk_bytes = codegen::ProfileOf(context.setup.device).fitted.chunk_bytes;
  constexpr int kMostChunks = 8;
  const Layout::Extents plane = RowsExtents(context, fields, 1);
  const std::size_t plane_bytes = std::max(plane.fields, 1) * context.setup.CellBytes() * plane.cells * plane.y;
  const int planes = context.band[2].points, wish = context.setup.tuning.slabs;
  return DivisorUpTo(
      planes, wish > 0 ? wish : std::max({static_cast<int>(chunk_bytes / plane_bytes), planes / kMostChunks, 1}));
}

FusedArrays ArrangeArrays(const RoundContext& context, const CarriedFields& fields, KernelArguments& arguments) {
  using enum Layout::Index;
  const RankSplit& split = context.setup.split;
  const int chunk_size = ExchangedChunkSize(context, fields, 1).value_or(ChunkSize(context, fields));
  const bool has_planes = context.last_axis == 2;
  const Layout::Order row_order = {kZ, kField, kY, kTile};
  const Layout planes(PlanesExtents(context, fields), split.BlockOrder({kField, kZ, kY, kTile}, kZ));
  const Layout rows(RowsExtents(context, fields, has_planes ? chunk_size : 1),
                    has_planes ? row_order : split.BlockOrder(row_order, kY));
  return PlanFusedArrays(context, fields, planes, rows, chunk_size, arguments);
}

std::optional<GpuPasses::Columns> PlanColumns(const RoundContext& context, int axis, bool is_inverse, int fields) {
  if (fields == 0) return std::nullopt;
  const FusedTuning& tuning = context.setup.tuning;
  const FusedTuning::Pass wish = axis == context.last_axis ? tuning.first_inverse : tuning.middle;
  return GpuPasses::Columns{axis, is_inverse, fields, ShapeColumns(context.setup, context.band, axis, 0, wish).value()};
}

RowWork RowWorkOf(const RoundContext& context) {
  const auto is_long = [](const Term& node) {
    return IsOneOf(
        node, {"sin", "cos", "tan", "exp", "expm1", "log", "log1p", "pow", "tanh", "sinh", "cosh", "atan2", "erf"});
  };
  return {context.inverses, context.forwards,
          std::ranges::any_of(WorkloadOf(context, OperandsOf(context.round.forwards)).operations, is_long)};
}

/// Without steps, unless the fields are too many to be held at once.
RowStream PlanStream(const RoundContext& context, CarriedFields& fields) {
  const bool can_stream = context.last_axis > 0 && context.inverses > 0 && context.round.outputs.empty();
  if (!can_stream || !StreamsRows(context.setup, context.band, RowWorkOf(context))) return {};
  return PlanRowStream(context, fields);
}

GpuPasses::Rows PlanRows(const RoundContext& context, const RowStream& stream) {
  if (!stream.steps.empty()) return {ShapeStream(context.setup, context.band, stream.slots).value()};
  const GroupShape shape = ShapeRows(context.setup, context.band, RowWorkOf(context)).value();
  const auto batch_of = [&](int fields) {
    return DivisorUpTo(static_cast<int>(CeilDivide(fields, shape.teams)), shape.batch);
  };
  return {shape, batch_of(context.inverses), batch_of(context.forwards)};
}

GroupShape UpdateShape(const RoundContext& context, const Clusters& clusters) {
  return ShapeColumns(context.setup, context.band, context.last_axis, clusters.Most(clusters.of_forward),
                      context.setup.tuning.last_forward)
      .value();
}

Chaining ChooseChaining(const RoundContext& context, const Clusters& clusters, const GroupShape& update_shape) {
  // The inverse pass needs a whole column, not one work-group's part of it.
  if (clusters.of_next.empty() || update_shape.column_parts > 1) return Chaining::kNone;
  // Without walls, a work-item ends the forward transform with just the modes that it starts the inverse one with.
  const bool can_hand_over = !context.band[context.last_axis].HasWalls();
  if (can_hand_over && context.only_feeds_successor) return Chaining::kHandOver;
  if (!ChainsOnGpu(context.setup, context.band, clusters.Most(clusters.of_next))) return Chaining::kNone;
  return can_hand_over && context.Repeats() ? Chaining::kHandOver : Chaining::kThroughMemory;
}

std::vector<GpuPasses::Cluster> PlanUpdates(const RoundContext& context, const GpuPasses& passes, int most_reads) {
  const Clusters& clusters = passes.fused.fields.clusters;
  std::vector<GpuPasses::Cluster> updates(clusters.count);
  for (int index = 0; index < clusters.count; ++index) {
    GpuPasses::Cluster& update = updates[index];
    update.forwards = MembersOf(clusters.of_forward, index);
    if (passes.fused.chaining != Chaining::kNone) update.next_fields = MembersOf(clusters.of_next, index);
    update.reads_ahead = ReadsAhead(context.setup, passes.update_shape, static_cast<int>(update.forwards.size()),
                                    most_reads / clusters.count);
  }
  return updates;
}

}  // namespace

GpuPasses PlanGpuPasses(const RoundContext& context, bool inherits_first_pass, RoundWork& work) {
  const int last = context.last_axis;
  CarriedFields fields = PlanCarriedFields(context, /*may_cluster=*/true);
  const RowStream stream = PlanStream(context, fields);
  GpuPasses passes{.fused = {.fields = fields,
                             .arrays = ArrangeArrays(context, fields, work.arguments),
                             .inherits_first_pass = inherits_first_pass,
                             .runs_stages = CanRunStages(context),
                             .traffic = TrafficOf(context, fields, 1),
                             .stream = stream},
                   .rows = PlanRows(context, stream)};
  if (!inherits_first_pass) passes.first_inverse = PlanColumns(context, last, true, fields.Along(last));
  if (last == 2) {
    passes.y_inverse = PlanColumns(context, 1, true, fields.Along(1));
    passes.y_forward = PlanColumns(context, 1, false, context.forwards);
  }
  const bool has_update_pass = last > 0 && context.forwards > 0;
  if (has_update_pass) {
    passes.update_shape = UpdateShape(context, fields.clusters);
    passes.fused.chaining = ChooseChaining(context, fields.clusters, passes.update_shape);
    passes.updates.resize(fields.clusters.count);
    passes.shared_launch = PlanSharedLaunch(context, passes);
    passes.fused.runs_stages = passes.shared_launch.has_value();
    // In 2-D the few groups of the update take longer over the next fields than a pass of their own does.
    if (passes.shared_launch && last == 1 && !context.setup.tuning.chain) passes.fused.chaining = Chaining::kNone;
  }
  if (passes.shared_launch) work.arguments.Add({BufferUse::Kind::kOwn, "counter", "uint", 0, {256}});
  PlanFusedWork(context, passes.fused, /*transposes=*/false, work);
  if (has_update_pass) passes.updates = PlanUpdates(context, passes, work.update.MostReads());
  for (const Chunk& chunk : passes.fused.arrays.chunks)
    work.partials += RowGroups(context, passes.rows.shape, chunk.count);
  return passes;
}

std::vector<GpuPasses::Pass> ListPasses(const RoundContext& context, const GpuPasses& passes,
                                        std::optional<int> count) {
  const int across = count.value_or(context.setup.split.PointShare(context.band));
  std::vector<GpuPasses::Pass> list;
  const auto add = [&](const std::optional<GpuPasses::Columns>& pass, std::size_t cluster = 0) {
    if (!pass) return;
    const std::size_t strips = context.setup.ModeLayout(context.band).extents.cells / pass->shape.lines;
    const std::size_t planes = pass->axis == context.last_axis ? context.setup.split.OwnRows(context.band) : across;
    list.push_back({pass->axis, pass->is_inverse, cluster, pass->shape,
                    strips * pass->shape.column_parts * pass->fields * planes});
  };
  add(passes.first_inverse);
  add(passes.y_inverse);
  list.push_back({.shape = passes.rows.shape, .groups = RowGroups(context, passes.rows.shape, across)});
  add(passes.y_forward);
  for (std::size_t cluster = 0; cluster < passes.updates.size(); ++cluster)
    add(GpuPasses::Columns{context.last_axis, false, 1, passes.update_shape}, cluster);
  return list;
}

std::size_t RowGroups(const RoundContext& context, const GroupShape& shape, int count) {
  const std::size_t rows = std::size_t{1} * count * (context.last_axis == 2 ? context.band[1].points : 1);
  return CeilDivide(HasTwins(context.setup, context.band) ? rows / 2 : rows, shape.lines / shape.teams);
}

int GroupDepth(const Setup& setup, const GroupShape& shape) {
  const std::size_t wanted =
      setup.tuning.group_items > 0 ? setup.tuning.group_items : codegen::ProfileOf(setup.device).hardware.subgroup_size;
  const std::size_t fitting =
      std::min({setup.member_multiple, std::min(wanted, setup.device.max_work_group_size) / shape.Items(),
                setup.device.max_work_item_sizes[2],
                (setup.device.local_memory_bytes - kCompilerLocalBytes) / shape.LocalBytes()});
  return static_cast<int>(std::bit_floor(std::max<std::size_t>(fitting, 1)));
}

// PoCL runs a work-item twice in a group of width 1, before a loop with barriers.
int GroupWidth(const GroupShape& shape) { return shape.lines > 1 ? shape.lines : shape.line.threads; }

}  // namespace nablacl::spectral
