#include <chrono>
#include <csignal>
#include <thread>

#include "cli/ranks.hpp"
#include "nablacl/parallel/mpi.hpp"

namespace nablacl::cli {

Communicator JoinRanks() {
  if (!HasOtherRanks()) return {};
  // MPI's threads inherit this mask, and so leave every signal to ours.
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &before);
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  return MpiCommunicator(MPI_COMM_WORLD);
}

void LeaveRanks(const Communicator& ranks, bool has_failed) {
  using namespace std::chrono_literals;
  if (!HasOtherRanks()) return;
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
