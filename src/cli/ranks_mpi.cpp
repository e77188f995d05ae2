#include <array>
#include <chrono>
#include <csignal>
#include <string>
#include <thread>

#include "cli/ranks.hpp"
#include "nablacl/parallel/mpi.hpp"

namespace nablacl::cli {
namespace {

/// Such as "Open MPI v4.1.4".
std::string NameOfMpi() {
  std::array<char, MPI_MAX_LIBRARY_VERSION_STRING> text{};
  int length = 0;
  MPI_Get_library_version(text.data(), &length);
  const std::string name = text.data();
  return name.substr(0, name.find_first_of(",\n"));
}

}  // namespace

Communicator JoinRanks(const Launcher& launcher) {
  if (launcher.IsAlone()) return {};
  if (!launcher.offers_mpi)
    launcher.Refuse("srun has started them without MPI; add --mpi=pmix, or another type from `srun --mpi=list`");
  // MPI's threads inherit this mask, and so leave every signal to ours.
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &before);
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  // An MPI that does not know the launcher makes each process a world of its own.
  int size = 0;
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  if (size == 1 && (launcher.processes || launcher.rank > 0)) {
    launcher.Refuse(
        "nablacl is built on " + NameOfMpi() +
        ", which does not find the others; use that MPI's own mpirun, or an `srun --mpi` type that it supports");
  }
  return MpiCommunicator(MPI_COMM_WORLD);
}

void LeaveRanks(const Communicator& ranks, bool has_failed) {
  using namespace std::chrono_literals;
  int has_started = 0;
  MPI_Initialized(&has_started);
  if (has_started == 0) return;
  if (!has_failed) {
    MPI_Finalize();
    return;
  }
  // Collectives may be left open, which rules out MPI_Finalize. Rank 0 does not wait for a rank that is stuck.
  const auto deadline = std::chrono::steady_clock::now() + 10s;
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Ibarrier(MPI_COMM_WORLD, &request);
  for (int is_done = 0; is_done == 0 && (ranks.Rank() > 0 || std::chrono::steady_clock::now() < deadline);) {
    std::this_thread::sleep_for(1ms);
    MPI_Test(&request, &is_done, MPI_STATUS_IGNORE);
  }
}

}  // namespace nablacl::cli
