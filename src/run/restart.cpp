#include "run/restart.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "run/gather.hpp"
#include "run/identity.hpp"
#include "run/schedule.hpp"

namespace nablacl::run {
namespace {

std::unique_ptr<io::CheckpointReader> OpenCheckpoint(const Folder& folder, const Communicator& communicator) {
  try {
    return OpenOnAllRanks(communicator, folder / kCheckpointFile);
  } catch (const InputError& error) {
    if (communicator.Rank() > 0) throw;
    throw InputError(error.what() + folder.AdviceOnPreviousCheckpoint());
  }
}

}  // namespace

Restart::Restart(const Settings& settings, const RunOptions& options, const Folder& folder)
    : settings_(settings),
      checkpoint_(OpenCheckpoint(folder, options.communicator)),
      changes_(CheckChanges(settings, checkpoint_->Header(), options.allow_changes)) {
  const double time = checkpoint_->Header().clock.time;
  if (IsLater(time, settings.End())) {
    throw SourceError(settings.PlaceOf("time"), 0,
                      fmt::format("time.end is {}, but the checkpoint is already at t = {}", settings.End(), time));
  }
  if (options.communicator.Rank() == 0) rewind_.emplace(settings, options, folder, checkpoint_->Header());
}

io::CheckpointHeader Restart::Header() const {
  io::CheckpointHeader header = checkpoint_->Header();
  for (const std::string& line : changes_.lines)
    header.changes += fmt::format("after t = {}, step {}: {}\n", header.clock.time, header.clock.steps, line);
  return header;
}

Clock Restart::ResumedClock() const {
  Clock clock = checkpoint_->Header().clock;
  if (!settings_.time) return clock;
  const TimeSettings& time = *settings_.time;
  const bool adapts = time.cfl || time.tolerance;
  const std::optional<Settings> before = TryParseSettings(checkpoint_->Header().provenance.settings);
  if (changes_.alter_equations || (adapts && before && StepControlOf(*before) != StepControlOf(settings_))) {
    // The next step was sized for other settings, and a multistep history may hold the rates of other equations. With
    // no last step on record, the step is sized afresh and the scheme starts without history, as at t = 0.
    clock.last_step = clock.next_step = clock.speed = 0;
  }
  if (time.step) clock.next_step = adapts ? std::min(clock.next_step, *time.step) : *time.step;
  return clock;
}

void Restart::Restore(Simulation& simulation) const {
  try {
    simulation.Restore(ResumedClock(),
                       [&](const std::string& name) { return checkpoint_->Read(name, simulation.OwnModes()); });
  } catch (const InputError& error) {
    if (!changes_.alter_equations) throw;
    throw InputError(
        fmt::format("{}.\nA parameter that changes the degree of the equations also moves the dealiasing cut. For "
                    "that, start a new run with this run's folder as each field's 'file'.",
                    error.what()));
  }
}

void Restart::RewindFolder(const LogSink& log) const {
  const Clock& clock = checkpoint_->Header().clock;
  log(fmt::format("from t = {:g}, step {}", clock.time, clock.steps));
  for (const std::string& line : changes_.lines) log(line);
  if (rewind_) rewind_->Apply(log);
}

}  // namespace nablacl::run
