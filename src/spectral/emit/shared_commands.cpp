#include "spectral/emit/shared_commands.hpp"

namespace nablacl::spectral {

LaunchKernel SweepOver(std::size_t elements, std::string kernel, const SweepShape& shape) {
  return {.name = std::move(kernel), .groups = shape.GroupsFor(elements), .width = shape.group};
}

void AddReductions(const RoundContext& context, const RoundWork& work, Commands& commands) {
  const std::size_t reductions = context.round.reductions.size();
  if (reductions == 0) return;
  commands.emplace_back(LaunchKernel{.name = "finish_reductions", .groups = reductions, .width = work.sweep.group});
  if (!context.setup.split.IsAlone()) commands.emplace_back(JoinReductions{});
}

void AddChunks(const RoundContext& context, const FusedArrays& arrays, const std::function<void(const Chunk&)>& add,
               Commands& commands) {
  // Returns how many exchanges it has started.
  const auto start = [&](const std::optional<parallel::Parcel>& parcel) {
    if (parcel) commands.emplace_back(StartExchange{arrays.blocks_name, *parcel});
    return parcel ? 1 : 0;
  };
  const std::vector<Chunk>& chunks = arrays.chunks;
  start(chunks.front().incoming);
  int leaving = 0;
  for (std::size_t i = 0; i < chunks.size(); ++i) {
    const int arriving = i + 1 < chunks.size() ? start(chunks[i + 1].incoming) : 0;
    if (context.setup.split.Exchanges()) commands.emplace_back(FinishExchanges{.left = leaving + arriving});
    add(chunks[i]);
    leaving = start(chunks[i].outgoing);
  }
  if (leaving > 0) commands.emplace_back(FinishExchanges{});
}

LaunchKernel ForChunk(LaunchKernel launch, const FusedPasses& fused, const Chunk& chunk) {
  launch.scope = OneChunk{chunk.first};
  if (fused.runs_stages) launch.scope = WholeStages{};
  return launch;
}

}  // namespace nablacl::spectral
