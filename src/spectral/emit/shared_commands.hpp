#pragma once

#include <functional>
#include <string>

#include "spectral/emit/commands.hpp"
#include "spectral/plan/fused_passes.hpp"

// The sequences of commands that several engines have.
namespace nablacl::spectral {

LaunchKernel SweepOver(std::size_t elements, std::string kernel, const SweepShape& shape);

/// Joins the partial results of the round's reductions, if it has any.
void AddReductions(const RoundContext& context, const RoundWork& work, Commands& commands);

/// Calls `add` for the launches of each chunk. Meanwhile the next chunk arrives from the other ranks, and the one
/// before goes back.
void AddChunks(const RoundContext& context, const FusedArrays& arrays, const std::function<void(const Chunk&)>& add,
               Commands& commands);

/// `launch` for one chunk or, if the round is that one launch, for whole stages.
LaunchKernel ForChunk(LaunchKernel launch, const FusedPasses& fused, const Chunk& chunk);

}  // namespace nablacl::spectral
