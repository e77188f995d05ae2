#pragma once

#include <cstdlib>
#include <string_view>

#include "nablacl/parallel/communicator.hpp"

namespace nablacl::cli {

/// Whether mpirun or srun has started this process as one of several. Otherwise MPI is never started.
inline bool HasOtherRanks() {
  for (const char* name : {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE"}) {
    if (const char* size = std::getenv(name)) return std::string_view(size) != "1";
  }
  return std::getenv("PMIX_RANK") != nullptr;
}

/// All that the launcher has started, or this process alone.
Communicator JoinRanks();

/// Waits for rank 0 to have its say: a launcher ends all ranks once one has failed.
void LeaveRanks(const Communicator& ranks, bool has_failed);

}  // namespace nablacl::cli
