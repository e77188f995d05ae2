#pragma once

#include "run/loop/one_run.hpp"

// An ensemble that does not fit one device runs in turns, and ranks share those out. Each turn is a run of its own,
// from the start to the end, in a folder of its own under `turns`. So they exchange nothing, and each restarts by
// itself.
namespace nablacl::run {

/// The members of each turn, for a new run on so many ranks. Throws InputError if not even one member fits.
std::vector<Slab> PlanTurns(const Settings& settings, const OpenclBackend& backend, const Communicator& ranks);

RunResult RunEnsemble(const Settings& settings, const RunOptions& options, const Folder& folder,
                      const OpenclBackend& backend, const Stopwatch& watch);

}  // namespace nablacl::run
