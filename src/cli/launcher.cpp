#include "cli/launcher.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <charconv>
#include <cstdlib>
#include <fstream>
#include <initializer_list>
#include <string_view>

#include "nablacl/core/error.hpp"
#include "nablacl/core/text.hpp"

namespace nablacl::cli {
namespace {

struct Variable {
  std::string_view name;
  int value;
};

/// The first that holds a count.
std::optional<Variable> FirstOf(std::initializer_list<const char*> names) {
  for (const char* name : names) {
    const char* const found = std::getenv(name);
    const std::string_view text = found != nullptr ? found : "";
    int value = -1;
    std::from_chars(text.data(), text.data() + text.size(), value);
    if (value >= 0) return Variable{name, value};
  }
  return std::nullopt;
}

bool IsSet(const char* name) { return std::getenv(name) != nullptr; }

bool IsTurnedOff() {
  const char* const found = std::getenv("NABLACL_MPI");
  const std::string choice = Lowercase(found != nullptr ? found : "");
  if (choice == "off" || choice == "auto" || choice.empty()) return choice == "off";
  throw InputError(fmt::format("NABLACL_MPI is 'off' or 'auto', not '{}'", found));
}

/// A job that was submitted from within an srun inherits that one's variables. Slurm's daemon, which is the parent of
/// the script or of the task, has the true step in its title.
bool IsInBatchScript() {
  const std::optional<Variable> task = FirstOf({"SLURM_TASK_PID"});
  if (!task) return false;
  std::ifstream status(fmt::format("/proc/{}/status", task->value));
  std::string word, parent, title;
  while (status >> word && word != "PPid:") continue;
  status >> parent;
  std::getline(std::ifstream(fmt::format("/proc/{}/cmdline", parent)), title, '\0');
  return title.starts_with("slurmstepd") && title.find(".batch") != std::string::npos;
}

/// The tasks of the srun above this process. A batch script, and the shell of salloc, have SLURM_NTASKS without being
/// among them. Where they have a step at all, its number is a special one, beyond the range of an int.
std::optional<Variable> SlurmTasks() {
  const bool has_step = FirstOf({"SLURM_STEP_ID"}).has_value();
  if (IsSet("SLURM_STEP_ID") && !has_step) return std::nullopt;
  return has_step || IsSet("PMIX_RANK") ? FirstOf({"SLURM_STEP_NUM_TASKS", "SLURM_NTASKS"})
                                        : FirstOf({"SLURM_STEP_NUM_TASKS"});
}

/// In `srun --pty bash` only the first task has the terminal, and its shell gives each command a process group.
bool IsTypedIntoSrunShell() {
  const std::optional<Variable> task = FirstOf({"SLURM_PROCID"});
  return IsSet("SLURM_PTY_PORT") && task && task->value == 0 && getpgrp() != getsid(0);
}

bool HasPmixOtherThanSlurms() {
  const char* const name = std::getenv("PMIX_NAMESPACE");
  return name != nullptr && !std::string_view(name).starts_with("slurm.");
}

}  // namespace

Launcher Launcher::Find() {
  if (IsTurnedOff()) return {};
  // An MPI's launcher comes first: within a Slurm job, it starts its own helpers through srun.
  std::optional<Variable> count = FirstOf({"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "MV2_COMM_WORLD_SIZE"});
  std::optional<Variable> rank =
      FirstOf({"OMPI_COMM_WORLD_RANK", "PMI_RANK", "MV2_COMM_WORLD_RANK", "PMIX_RANK", "PMI_ID"});
  const bool offers_mpi = count || rank;
  if (!count && IsSet("PMI_ID")) {
    // With -pmi-port, MPICH's launcher counts only the processes on this node.
    if (const std::optional<Variable> here = FirstOf({"MPI_LOCALNRANKS"}); here && here->value > 1) count = here;
  } else if (!count) {
    count = SlurmTasks();
    if (count && (IsInBatchScript() || IsTypedIntoSrunShell())) {
      if (!HasPmixOtherThanSlurms()) return {};
      count.reset();
    }
    if (count && !rank) rank = FirstOf({"SLURM_PROCID"});
  }
  if (!count && !rank) return {};
  Launcher launcher{.processes = std::nullopt, .rank = rank ? rank->value : 0, .offers_mpi = offers_mpi};
  if (count && count->value > launcher.rank) launcher.processes = count->value;
  const Variable& evidence = launcher.processes || !rank ? *count : *rank;
  launcher.evidence = fmt::format("{}={}", evidence.name, evidence.value);
  return launcher;
}

void Launcher::Refuse(const std::string& cause) const {
  throw InputError(
      fmt::format("this is one of several processes ({}), and each would do the whole run: {}. For separate runs, set "
                  "NABLACL_MPI=off",
                  evidence, cause));
}

}  // namespace nablacl::cli
