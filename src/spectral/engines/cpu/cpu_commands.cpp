#include "spectral/emit/shared_commands.hpp"
#include "spectral/engines/cpu/cpu_engine.hpp"

namespace nablacl::spectral {
namespace {

/// The bits of the selector of last_columns(); see kernels/spectral/cpu/columns.cl.
enum ColumnWork { kForward = 1, kInverse = 2, kNextInverse = 4 };

}  // namespace

Commands CommandsOf(const RoundContext& context, const RoundWork& work, const CpuPasses& passes) {
  const FusedPasses& fused = passes.fused;
  const auto launch = [&](std::string name, decltype(LaunchKernel::scope) scope = {}) {
    return LaunchKernel{.name = std::move(name),
                        .groups = static_cast<std::size_t>(passes.workers),
                        .scope = scope,
                        .awaits_ranks = context.setup.split.SharesBlocks()};
  };
  const bool has_columns = context.last_axis > 0;
  if (has_columns && fused.runs_stages) return {launch("whole_stages", WholeStages{})};
  Commands commands;
  if (has_columns && context.inverses > 0 && !fused.inherits_first_pass)
    commands.emplace_back(launch("last_columns", FirstInversePass{kInverse}));
  const LaunchKernel across = launch(context.last_axis == 2 ? "xy_planes" : "x_rows");
  const auto add_chunk = [&](const Chunk& chunk) { commands.emplace_back(ForChunk(across, fused, chunk)); };
  AddChunks(context, fused.arrays, add_chunk, commands);
  AddReductions(context, work, commands);
  if (has_columns && context.forwards > 0) {
    LastForwardPass pass{kForward};
    if (fused.chaining != Chaining::kNone)
      pass.chained_selector = kForward | (context.Repeats() ? kInverse : kNextInverse);
    commands.emplace_back(launch("last_columns", pass));
  }
  return commands;
}

}  // namespace nablacl::spectral
