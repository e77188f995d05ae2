#pragma once

#include <optional>
#include <string>

namespace nablacl::cli {

/// What mpirun, srun or another launcher has told this process through its environment.
struct Launcher {
  /// Reads the environment. With NABLACL_MPI=off, the process counts as alone.
  static Launcher Find();

  bool IsAlone() const { return processes == 1; }
  /// Throws an InputError that says why the processes cannot share a run, and how to start separate ones.
  [[noreturn]] void Refuse(const std::string& cause) const;

  std::optional<int> processes = 1;  ///< at least; none if the launcher leaves that to MPI
  int rank = 0;
  bool offers_mpi = false;  ///< whether it lets some MPI join them
  std::string evidence;     ///< the variable that tells of several, with its value
};

}  // namespace nablacl::cli
