#pragma once

#include <string>
#include <variant>
#include <vector>

namespace nablacl::cli {

enum ExitStatus { kDone = 0, kFailure = 1, kBadInput = 2 };

struct Arguments {
  enum class Command { kRun, kCheck, kDevices, kInit };

  Command command = Command::kRun;
  std::string file;
  std::vector<std::string> overrides;
  std::string output;
  bool restart = false;
  bool allow_changes = false;
  bool profile = false;
  std::string kernels;
  std::string example;
};

/// A status means that the help, the version or an error has been printed, and nothing is left to do.
std::variant<Arguments, ExitStatus> ParseArguments(int count, char** words);

}  // namespace nablacl::cli
