#include "run/loop/restart.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "run/gather.hpp"
#include "run/schedule.hpp"
#include "run/settings/identity.hpp"
#include "spectral/basis/band.hpp"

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

Model Restart::BuildModel(const OpenclBackend& backend, const Communicator& communicator) const {
  const StoredState stored{checkpoint_->Names(), checkpoint_->Header().provenance.first_draw};
  const auto build = [&](const Settings& settings) { return run::BuildModel(settings, backend, communicator, stored); };
  const auto degree_of = [](const Model& model) { return model.simulation.Summary().dealias_degree; };
  const auto fits = [&](double degree) {
    const spectral::Band band =
        spectral::MakeBand(settings_.grid, spectral::Space::kGrid, degree, settings_.truncation);
    return stored.names.empty() ||
           checkpoint_->Modes(stored.names[0]) == std::array{band[0].modes, band[1].modes, band[2].modes};
  };
  Model model = build(settings_);
  if (!settings_.dealias_by_axis.empty() || fits(degree_of(model))) return model;
  const std::optional<Settings> before = TryParseSettings(checkpoint_->Header().provenance.settings);
  if (changes_.alter_equations && (!before || degree_of(build(*before)) != degree_of(model))) {
    throw InputError(
        "a parameter that changes the degree of the equations also moves the dealiasing cut. For that, start a new run "
        "with this run's folder as each field's 'file'.");
  }
  Settings on_stored_modes = settings_;
  for (int degree = 1; degree < degree_of(model); ++degree) {
    if (fits(degree)) on_stored_modes.dealias_degree = degree;
  }
  backend.Log(
      "restart: the checkpoint holds more modes than a new run of these equations keeps. The run continues on "
      "them, so its products can alias; a new run with this folder as each field's 'file' would not");
  return build(on_stored_modes);
}

void Restart::Restore(Simulation& simulation) const {
  // A multistep history serves only if it holds the same terms of the rates. Otherwise the scheme starts anew.
  const std::vector<std::string> stored = checkpoint_->Names(), wanted = simulation.StoredNames();
  const auto is_missing = [&](const std::string& name) {
    return (name.starts_with("history(") || name.starts_with("remainder(")) && !std::ranges::contains(stored, name);
  };
  Clock clock = ResumedClock();
  if (std::ranges::any_of(wanted, is_missing)) clock.last_step = 0;
  simulation.Restore(clock, [&](const std::string& name) {
    return checkpoint_->Read(is_missing(name) ? wanted.front() : name, simulation.OwnModes());
  });
}

void Restart::RewindFolder(const LogSink& log) const {
  const Clock& clock = checkpoint_->Header().clock;
  log(fmt::format("from t = {:g}, step {}", clock.time, clock.steps));
  for (const std::string& line : changes_.lines) log(line);
  if (rewind_) rewind_->Apply(log);
}

}  // namespace nablacl::run
