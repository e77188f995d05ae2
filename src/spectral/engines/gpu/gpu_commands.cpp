#include "spectral/emit/shared_commands.hpp"
#include "spectral/engines/gpu/gpu_engine.hpp"

namespace nablacl::spectral {
namespace {

/// The launch of a pass along y or z for `count` z planes or y modes.
LaunchKernel ColumnLaunch(const RoundContext& context, const GpuPasses::Columns& pass, std::size_t count,
                          std::size_t cluster = 0) {
  const GroupShape& shape = pass.shape;
  const std::size_t groups_along_x = context.setup.ModeLayout(context.band).extents.cells / shape.lines;
  return {.name = PrefixOf(pass.axis, pass.is_inverse, cluster) + "_columns",
          .groups = groups_along_x * shape.column_parts * pass.fields * count,
          .width = GroupWidth(shape),
          .height = shape.lines * shape.line.threads / GroupWidth(shape),
          .skips_state_copies = pass.axis != context.last_axis,
          .skipped_buffer = pass.axis == 2 ? "rows" : ""};
}

LaunchKernel RowLaunch(const RoundContext& context, const GroupShape& shape, int count) {
  return {.name = "x_rows",
          .groups = RowGroups(context, shape, count),
          .width = shape.line.threads,
          .height = shape.lines,
          .skips_state_copies = context.last_axis > 0,
          .skipped_buffer = "planes"};
}

}  // namespace

Commands CommandsOf(const RoundContext& context, const RoundWork& work, const GpuPasses& passes) {
  const std::size_t own_rows = context.setup.split.OwnRows(context.band);
  Commands commands;
  if (passes.first_inverse) {
    LaunchKernel launch = ColumnLaunch(context, *passes.first_inverse, own_rows);
    launch.scope = FirstInversePass{};
    commands.emplace_back(launch);
  }
  const auto add_chunk = [&](const Chunk& chunk) {
    const auto add = [&](const LaunchKernel& launch) { commands.emplace_back(ForChunk(launch, passes.fused, chunk)); };
    if (passes.y_inverse) add(ColumnLaunch(context, *passes.y_inverse, chunk.count));
    add(RowLaunch(context, passes.rows.shape, chunk.count));
    if (passes.y_forward) add(ColumnLaunch(context, *passes.y_forward, chunk.count));
  };
  AddChunks(context, passes.fused.arrays, add_chunk, commands);
  AddReductions(context, work, commands);
  // The selector says whether to go on; see kernels/spectral/gpu/update.cl.
  const LastForwardPass last{0, passes.fused.chaining != Chaining::kNone ? std::optional(1) : std::nullopt};
  for (std::size_t cluster = 0; cluster < passes.updates.size(); ++cluster) {
    LaunchKernel launch = ColumnLaunch(context, {context.last_axis, false, 1, passes.update_shape}, own_rows, cluster);
    launch.scope = last;
    commands.emplace_back(launch);
  }
  return commands;
}

}  // namespace nablacl::spectral
