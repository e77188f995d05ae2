#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <new>

#include "cli/commands.hpp"
#include "cli/ranks.hpp"
#include "nablacl/core/error.hpp"

namespace {

/// Whether the ranks work on it together. The other commands leave MPI to a later one in the same script.
bool IsShared(nablacl::cli::Arguments::Command command) {
  using enum nablacl::cli::Arguments::Command;
  return command == kRun || command == kCheck;
}

}  // namespace

int main(int count, char** words) {
  using namespace nablacl::cli;
  nablacl::Communicator ranks;
  const auto fail = [&](ExitStatus status, const std::exception& error) {
    ranks.Fail(error);
    if (ranks.Rank() == 0) std::fprintf(stderr, "error: %s\n", error.what());
    LeaveRanks(ranks, true);
    // HDF5's exit handler crashes on a file that it could not close, as on a full disk. All else is closed by now.
    std::_Exit(status);
  };
  try {
    const Launcher launcher = Launcher::Find();
    // The help and errors of usage, once.
    const bool is_quiet = launcher.offers_mpi && launcher.rank > 0;
    for (std::ostream* stream : {&std::cout, &std::cerr})
      stream->setstate(is_quiet ? std::ios::badbit : std::ios::goodbit);
    const auto parsed = ParseArguments(count, words);
    const auto* const arguments = std::get_if<Arguments>(&parsed);
    // After an error of usage the ranks wait for rank 0 to say it, since the first that fails ends them all.
    if (arguments ? IsShared(arguments->command) : launcher.offers_mpi && std::get<ExitStatus>(parsed) != kDone) {
      ranks = JoinRanks(launcher);
    } else if (is_quiet) {
      return kDone;
    }
    const ExitStatus status = arguments ? Execute(*arguments, ranks) : std::get<ExitStatus>(parsed);
    ranks.Barrier();
    LeaveRanks(ranks, false);
    return status;
  } catch (const nablacl::InputError& error) {
    fail(kBadInput, error);
  } catch (const std::bad_alloc&) {
    fail(kFailure, nablacl::Error("the host is out of memory"));
  } catch (const std::exception& error) {
    fail(kFailure, error);
  }
}
