#include "cli/ranks.hpp"
#include "nablacl/core/error.hpp"

namespace nablacl::cli {

Communicator JoinRanks() {
  if (!HasOtherRanks()) return {};
  throw InputError("this nablacl was built without MPI; install libopenmpi-dev, and build it again");
}

void LeaveRanks(const Communicator& /*ranks*/, bool /*has_failed*/) {}

}  // namespace nablacl::cli
