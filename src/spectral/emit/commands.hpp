#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "nablacl/fft/fft_spec.hpp"
#include "parallel/exchange.hpp"
#include "spectral/plan/library_passes.hpp"

// What the host does to run a round.
namespace nablacl::spectral {

/// The arguments that every kernel starts with. Those of the round's KernelArguments follow.
enum FixedArgument : unsigned { kVariant, kSelector, kDraw, kRank, kTables, kFirstBuffer };

/// What a launch works on. Each gives the kernel its selector, the one argument whose meaning is the kernel's own.
struct Everything {};
struct OneChunk {
  int first = 0;  ///< plane, or row in 2-D
};
struct OneField {
  int field = 0;
};
/// It is left out if the launch before it has done it.
struct FirstInversePass {
  int selector = 0;
};
struct LastForwardPass {
  int selector = 0;
  std::optional<int> chained_selector;  ///< makes it go on with the successor's first inverse pass, if it can
};
/// As many as the run has queued.
struct WholeStages {};

struct LaunchKernel {
  std::string name;
  std::size_t groups = 1;
  int width = 1, height = 1;  ///< of a work-group
  int depth = 1;              ///< the members in one
  std::variant<Everything, OneChunk, OneField, FirstInversePass, LastForwardPass, WholeStages> scope;
  /// What the kernel does not touch, and so is not given: each buffer adds to the cost of a launch.
  bool skips_state_copies = false;
  std::string skipped_buffer;
  bool awaits_ranks = false;  ///< whether all ranks must finish their earlier work first
};

/// A transform of the library engine. Each of its arrays lies within one piece.
struct RunFft {
  bool is_inverse = false;
  FftSpec spec;
  ArrayPlace spectrum, points;
};

/// Starts to swap a parcel of each block with the rank that the block is for.
struct StartExchange {
  std::string array;
  parallel::Parcel parcel;
};

struct FinishExchanges {
  int left = 0;  ///< how many of the latest may stay under way
};

/// Joins the ranks' results of the round's reductions.
struct JoinReductions {};

using Command = std::variant<LaunchKernel, RunFft, StartExchange, FinishExchanges, JoinReductions>;
using Commands = std::vector<Command>;

}  // namespace nablacl::spectral
