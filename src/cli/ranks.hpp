#pragma once

#include "cli/launcher.hpp"
#include "nablacl/parallel/communicator.hpp"

namespace nablacl::cli {

/// All that the launcher has started. A process that is alone never starts MPI, which can be done only once for each
/// launch. Throws InputError if there are others and it cannot reach them.
Communicator JoinRanks(const Launcher& launcher);

/// Waits for rank 0 to have its say: a launcher ends all ranks once one has failed.
void LeaveRanks(const Communicator& ranks, bool has_failed);

}  // namespace nablacl::cli
