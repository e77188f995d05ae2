#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <new>

#include "cli/commands.hpp"
#include "cli/ranks.hpp"
#include "nablacl/core/error.hpp"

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
    ranks = JoinRanks();
    // The help and errors of usage, once.
    for (std::ostream* stream : {&std::cout, &std::cerr})
      stream->setstate(ranks.Rank() > 0 ? std::ios::badbit : std::ios::goodbit);
    const auto parsed = ParseArguments(count, words);
    const auto* const arguments = std::get_if<Arguments>(&parsed);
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
