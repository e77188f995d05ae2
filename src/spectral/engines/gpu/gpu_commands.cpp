#include "spectral/emit/shared_commands.hpp"
#include "spectral/engines/gpu/gpu_engine.hpp"

namespace nablacl::spectral {
namespace {

LaunchKernel LaunchOf(const RoundContext& context, const GpuPasses::Pass& pass) {
  const GroupShape& shape = pass.shape;
  const bool is_row = pass.axis == 0;
  const int width = is_row ? shape.line.threads : GroupWidth(shape);
  return {.name = is_row ? "x_rows" : PrefixOf(pass.axis, pass.is_inverse, pass.cluster) + "_columns",
          .groups = pass.groups,
          .width = width,
          .height = shape.Items() / width,
          .depth = is_row ? 1 : GroupDepth(context.setup, shape),
          .skips_state_copies = pass.axis != context.last_axis,
          .skipped_buffer = is_row           ? "planes"
                            : pass.axis == 2 ? "rows"
                                             : ""};
}

}  // namespace

Commands CommandsOf(const RoundContext& context, const RoundWork& work, const GpuPasses& passes) {
  Commands commands;
  if (const auto& shared = passes.shared_launch) {
    commands.emplace_back(
        LaunchKernel{.name = "all_passes", .groups = shared->groups, .width = shared->items, .scope = WholeStages{}});
    AddReductions(context, work, commands);
    return commands;
  }
  const auto is_along_last = [&](const GpuPasses::Pass& pass) {
    return pass.axis > 0 && pass.axis == context.last_axis;
  };
  const auto add_along_last = [&](bool is_inverse, const decltype(LaunchKernel::scope)& scope) {
    for (const GpuPasses::Pass& pass : ListPasses(context, passes)) {
      if (!is_along_last(pass) || pass.is_inverse != is_inverse) continue;
      LaunchKernel launch = LaunchOf(context, pass);
      launch.scope = scope;
      commands.emplace_back(launch);
    }
  };
  add_along_last(true, FirstInversePass{});
  const auto add_chunk = [&](const Chunk& chunk) {
    for (const GpuPasses::Pass& pass : ListPasses(context, passes, chunk.count)) {
      if (!is_along_last(pass)) commands.emplace_back(ForChunk(LaunchOf(context, pass), passes.fused, chunk));
    }
  };
  AddChunks(context, passes.fused.arrays, add_chunk, commands);
  AddReductions(context, work, commands);
  // The selector says whether to go on; see kernels/spectral/gpu/update.cl.
  add_along_last(false, LastForwardPass{0, passes.fused.chaining != Chaining::kNone ? std::optional(1) : std::nullopt});
  return commands;
}

}  // namespace nablacl::spectral
