#include <cstdio>
#include <cstdlib>
#include <new>

#include "cli/commands.hpp"
#include "nablacl/core/error.hpp"

int main(int count, char** words) {
  using namespace nablacl::cli;
  const auto fail = [](ExitStatus status, const char* cause) {
    std::fprintf(stderr, "error: %s\n", cause);
    return status;
  };
  try {
    const auto parsed = ParseArguments(count, words);
    const auto* const arguments = std::get_if<Arguments>(&parsed);
    return arguments ? Execute(*arguments) : std::get<ExitStatus>(parsed);
  } catch (const nablacl::InputError& error) {
    return fail(kBadInput, error.what());
  } catch (const std::bad_alloc&) {
    return fail(kFailure, "the host is out of memory");
  } catch (const std::exception& error) {
    // HDF5's exit handler crashes on a file that it could not close, as on a full disk. All else is closed by now.
    std::_Exit(fail(kFailure, error.what()));
  }
}
