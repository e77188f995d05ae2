#include "nablacl/run/run.hpp"

#include <fmt/core.h>

#include <cstdlib>

#include "run/loop/one_run.hpp"
#include "run/loop/turns.hpp"
#include "run/model.hpp"

namespace nablacl {
namespace run {
namespace {

/// A script that gives each rank its own parameters means separate runs, which one run would silently mix.
void CheckRanksShareTheRun(const Settings& settings, const RunOptions& options) {
  const std::string own =
      fmt::format("{} {}\n{}\n{}", options.restart, options.allow_changes, options.output.native(), settings.resolved);
  if (options.communicator.Broadcast(own) != own)
    throw InputError("the ranks share one run, but the settings or the output folder differ from those of rank 0");
}

RunResult RunOnThisRank(const Settings& settings, const RunOptions& options) {
  const Stopwatch watch;
  const Communicator& ranks = options.communicator;
  CheckRanksShareTheRun(settings, options);
  const Folder folder(settings, options.output, options.restart, ranks);
  const Stopwatch device_watch;
  const OpenclBackend backend = OpenDevice(settings, {.log = ranks.Rank() == 0 ? options.log : nullptr,
                                                      .profile = options.profile,
                                                      .rank_on_node = ranks.Info().rank_on_node});
  const double device_seconds = device_watch.Seconds();
  RunResult result = settings.ensemble ? RunEnsemble(settings, options, folder, backend, watch)
                                       : RunTogether(settings, options, folder, backend, watch);
  result.device_seconds = device_seconds;
  result.total_seconds = watch.Seconds();
  return result;
}

}  // namespace
}  // namespace run

io::Table RunResult::Diagnostics() const { return io::ReadTable(folder / run::kDiagnosticsFile); }

RunResult Run(const Settings& settings, const RunOptions& options) {
  try {
    return run::RunOnThisRank(settings, options);
  } catch (const std::exception& error) {
    options.communicator.Fail(error);
    throw;
  }
}

io::Table Diagnose(const io::Path& file, const std::vector<std::string>& overrides) {
  Settings settings = LoadSettings(file, overrides);
  settings.checkpoint = {.enabled = false};
  std::string folder = std::filesystem::temp_directory_path() / "nablacl-XXXXXX";
  if (!mkdtemp(folder.data())) throw Error("cannot make a temporary folder like " + folder);
  const std::shared_ptr<void> remover(nullptr, [&](void*) {
    std::error_code ignored;
    std::filesystem::remove_all(folder, ignored);
  });
  return Run(settings, {.output = folder}).Diagnostics();
}

}  // namespace nablacl
