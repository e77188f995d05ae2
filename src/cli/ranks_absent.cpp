#include "cli/ranks.hpp"

namespace nablacl::cli {

Communicator JoinRanks(const Launcher& launcher) {
  if (launcher.IsAlone()) return {};
  launcher.Refuse("this nablacl was built without MPI; install libopenmpi-dev, and build it again");
}

void LeaveRanks(const Communicator& /*ranks*/, bool /*has_failed*/) {}

}  // namespace nablacl::cli
