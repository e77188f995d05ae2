#include "run/loop/turns.hpp"

#include <fmt/core.h>

#include "core/arithmetic.hpp"
#include "run/model.hpp"
#include "run/output/join_turns.hpp"
#include "run/output/summaries.hpp"
#include "run/settings/ensemble_settings.hpp"
#include "run/settings/identity.hpp"

namespace nablacl::run {
namespace {

namespace fs = std::filesystem;
using Ending = RunResult::Ending;

std::vector<Slab> InTurnsOf(Slab members, std::size_t size) {
  std::vector<Slab> turns;
  for (std::size_t done = 0; done < members.count; done += size)
    turns.push_back({members.first + done, std::min(size, members.count - done)});
  return turns;
}

/// To plan with. It reads only the first member's initial values from files.
Model TrialModel(const Settings& settings, const OpenclBackend& backend, std::size_t members) {
  Settings trial = ForTurn(settings, {settings.Turn().first, members});
  for (FieldSettings& field : trial.fields) {
    if (field.file && !field.file->member) field.file->member = settings.Turn().first;
  }
  return BuildModel(trial, backend, {});
}

/// The arrays at the points that the output needs at least.
std::size_t ArraysOfOutput(const Settings& settings, const Model& model) {
  std::size_t arrays = settings.output.empty() ? 0 : 3;
  for (std::size_t index = 0; index < settings.output.size(); ++index) {
    const SeriesSettings& series = settings.output[index];
    if (series.kind == SeriesSettings::Kind::kSnapshots && series.average_from)
      arrays += 3 * model.series[index].parts.size();
  }
  return arrays;
}

/// The turns of a run that has begun. The settings beside their folders are those of the first.
std::vector<Slab> BegunTurns(const Settings& settings, const Folder& folder) {
  const Settings first = LoadSettings(folder / kTurnsFolder / kSettingsFile);
  const Slab before = first.ensemble ? first.ensemble->only : Slab(), now = settings.Turn();
  if (before.first != now.first || before.count != now.count) {
    throw InputError(fmt::format("{} contradicts the run in {}: that has the members {} to {}", settings.file.native(),
                                 folder.GetPath().native(), before.first, before.first + before.count - 1));
  }
  return InTurnsOf(now, first.Turn().count);
}

io::Path FolderOf(const Folder& folder, Slab turn) {
  return folder / kTurnsFolder / fmt::format("{:06}-{:06}", turn.first, turn.first + turn.count - 1);
}

/// This rank's share. It ends with the first turn that does not finish.
RunResult RunOwnTurns(const Settings& settings, const RunOptions& options, const Folder& folder,
                      const OpenclBackend& backend, const Stopwatch& watch, const std::vector<Slab>& turns) {
  const Communicator& ranks = options.communicator;
  RunResult result;
  for (std::size_t index = ranks.Rank(); index < turns.size() && result.ending == Ending::kFinished;
       index += ranks.Size()) {
    const Settings own = ForTurn(settings, turns[index]);
    RunOptions alone = options;
    alone.output = FolderOf(folder, turns[index]);
    alone.restart = options.restart && fs::exists(alone.output) && !fs::is_empty(alone.output);
    alone.communicator = {};
    if (ranks.Rank() > 0) alone.progress = nullptr;
    const Progress before = result.progress;
    result = RunTogether(own, alone, Folder(own, alone.output, alone.restart, {}), backend, watch, index == 0);
    result.progress.steps_taken += before.steps_taken;
    result.progress.seconds += before.seconds;
  }
  result.last_diagnostics.clear();
  result.folder = folder.GetPath();
  return result;
}

RunResult RunInTurns(const Settings& settings, const RunOptions& options, const Folder& folder,
                     const OpenclBackend& backend, const Stopwatch& watch, const std::vector<Slab>& turns) {
  const Communicator& ranks = options.communicator;
  if (ranks.Rank() == 0 && !folder.HasTurns()) {
    fs::create_directory(folder / kTurnsFolder);
    io::WriteFile(folder / kTurnsFolder / kSettingsFile, ForTurn(settings, turns.front()).resolved);
    io::Sync(folder / kTurnsFolder / kSettingsFile);
    io::WriteFile(folder / kSettingsFile, settings.resolved);
  }
  ranks.Barrier();
  backend.Log(fmt::format("the {} members run in {} turns of up to {}{}", settings.Turn().count, turns.size(),
                          turns.front().count,
                          ranks.Size() > 1 ? fmt::format(", which {} ranks share out", ranks.Size()) : ""));
  RunResult result = RunOwnTurns(settings, options, folder, backend, watch, turns);
  result.ending = static_cast<Ending>(Largest(ranks, std::to_underlying(result.ending)));
  result.peak_device_bytes = Largest(ranks, result.peak_device_bytes);
  if (ranks.Rank() == 0 && result.ending == Ending::kFinished) {
    std::vector<io::Path> folders;
    for (const Slab turn : turns) folders.push_back(FolderOf(folder, turn));
    const Model model = TrialModel(settings, backend, 1);
    io::WriteFile(folder / kSettingsFile, settings.resolved);
    result.stopped_members = JoinTurns(settings,
                                       {settings.resolved, backend.Info().name,
                                        std::string(NameOf(model.simulation.Summary().engine)), model.first_draw},
                                       folder.GetPath(), folders);
    Export(settings, model.series, folder.GetPath());
  }
  return result;
}

}  // namespace

std::vector<Slab> PlanTurns(const Settings& settings, const OpenclBackend& backend, const Communicator& ranks) {
  constexpr std::size_t kMostTurns = 512;  // whose files are open together when they are joined
  const std::size_t members = settings.Turn().count, size = ranks.Size();
  // The ranks of a node may share its device.
  const std::size_t sharers = backend.Info().IsGpu() ? 1 : ranks.Info().ranks_on_node;
  std::size_t rounds = CeilDivide(CeilDivide(members, settings.ensemble->at_once.value_or(members)), size);
  for (;; rounds += CeilDivide(rounds, 2)) {
    const std::size_t together = CeilDivide(members, rounds * size);
    if (CeilDivide(members, together) > std::max(kMostTurns, size))
      throw SourceError(settings.PlaceOf("ensemble"), 0,
                        fmt::format("this takes over {} turns; split it with 'only'", kMostTurns));
    const Model model = TrialModel(settings, backend, together);
    try {
      model.simulation.CheckFits(ArraysOfOutput(settings, model), sharers);
    } catch (const OutOfMemoryError& error) {
      if (together == 1) throw SourceError(settings.PlaceOf("grid"), 0, error.what());
      continue;
    }
    return InTurnsOf(settings.Turn(), together);
  }
}

RunResult RunEnsemble(const Settings& settings, const RunOptions& options, const Folder& folder,
                      const OpenclBackend& backend, const Stopwatch& watch) {
  const Communicator& ranks = options.communicator;
  // Rank 0 decides for all. A run that has begun keeps its turns, on any number of ranks.
  std::size_t together = 0;
  if (ranks.Rank() == 0) {
    together = folder.HasTurns()                      ? BegunTurns(settings, folder).front().count
               : fs::exists(folder / kCheckpointFile) ? settings.Turn().count
                                                      : PlanTurns(settings, backend, ranks).front().count;
  }
  const std::vector<Slab> turns = InTurnsOf(settings.Turn(), Largest(ranks, together));
  RunResult result{.folder = folder.GetPath()};
  if (turns.size() > 1) {
    result = RunInTurns(settings, options, folder, backend, watch, turns);
  } else if (ranks.Rank() == 0) {
    RunOptions alone = options;
    alone.communicator = {};
    result = RunTogether(settings, alone, folder, backend, watch);
  }
  if (ranks.Rank() == 0 && result.stopped_members.size() == settings.Turn().count) {
    throw Error(
        fmt::format("all members have blown up; {} says when. Run one without 'ensemble' to learn the likely cause",
                    (folder / kMembersFile).native()));
  }
  ranks.Barrier();
  return result;
}

}  // namespace nablacl::run
