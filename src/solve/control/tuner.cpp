#include "solve/control/tuner.hpp"

#include <fmt/format.h>

#include <array>
#include <set>
#include <sstream>

#include "core/timing.hpp"

namespace nablacl::solve {
namespace {

enum Knob {
  kTwins,
  kTeams,
  kRowElements,
  kMiddleElements,
  kMiddleLines,
  kChain,
  kLastElements,
  kLastLines,
  kFirstElements,
  kFirstLines,
  kKnobCount
};
/// Zero leaves a knob to the planner. For a switch, 1 is off and 2 is on.
using Knobs = std::array<int, kKnobCount>;

/// Knobs that act together, and the values to try for each.
struct Search {
  Knob first;
  std::vector<int> first_values;
  Knob second;
  std::vector<int> second_values;
};

std::vector<Search> Searches() {
  return {{kTeams, {1, 2, 4}, kRowElements, {4, 8, 12, 16}},
          {kTwins, {1, 2}, kChain, {1, 2}},
          {kMiddleElements, {8, 16}, kMiddleLines, {0, 8, 16}},
          {kLastElements, {4, 8, 16}, kLastLines, {2, 4, 8}},
          {kFirstElements, {8, 16}, kFirstLines, {0, 4}}};
}

FusedTuning Turned(FusedTuning tuning, const Knobs& knobs) {
  for (const auto& [setting, knob] : {std::pair(&tuning.twins, kTwins), {&tuning.chain, kChain}}) {
    if (!*setting && knobs[knob] > 0) *setting = knobs[knob] == 2;
  }
  for (const auto& [setting, knob] : {std::pair(&tuning.teams, kTeams),
                                      {&tuning.rows.elements, kRowElements},
                                      {&tuning.middle.elements, kMiddleElements},
                                      {&tuning.middle.lines, kMiddleLines},
                                      {&tuning.last_forward.elements, kLastElements},
                                      {&tuning.last_forward.lines, kLastLines},
                                      {&tuning.first_inverse.elements, kFirstElements},
                                      {&tuning.first_inverse.lines, kFirstLines}}) {
    if (*setting == 0) *setting = knobs[knob];
  }
  return tuning;
}

std::string SourceOf(const StepPlan& plan) {
  std::string source;
  for (const spectral::RoundPlan& round : plan.stage.rounds) source += round.source;
  return source;
}

/// On a state of zeros, after one step to warm up.
double StepSeconds(const OpenclBackend& backend, const System& system, const StepPlan& plan) {
  const int fields = static_cast<int>(system.fields.stored.size());
  spectral::Workspace workspace;
  Integrator integrator(backend, system, plan, workspace,
                        spectral::StateCopy(backend, system.setup, "state to tune on", fields));
  const auto run = [&](int steps) {
    for (int step = 0; step < steps; ++step) integrator.RunStages({.steps = step}, 0, 1);
    integrator.Flush();
    backend.Finish();
  };
  run(1);
  constexpr double kSampleSeconds = 0.02;
  return LeastSeconds(kSampleSeconds, run);
}

/// Goes through the searches in turn, each from the best knobs so far.
Knobs FindFastest(const OpenclBackend& backend, const System& system, const StepPlan& plan) {
  constexpr double kClearGain = 0.99;
  const double untuned = StepSeconds(backend, system, plan);
  double least = untuned;
  Knobs best{};
  std::set tried = {SourceOf(plan)};
  const auto attempt = [&](const Knobs& knobs) {
    const StepPlan candidate(system, plan.stepping, Turned(system.setup.tuning, knobs));
    if (!tried.insert(SourceOf(candidate)).second) return;
    try {
      const double seconds = StepSeconds(backend, system, candidate);
      if (seconds >= kClearGain * least) return;
      least = seconds;
      best = knobs;
    } catch (const OutOfMemoryError&) {  // it needs one more copy of the state
    } catch (const OpenclError&) {       // it needs more registers or local memory than the device has
    }
  };
  for (const Search& search : Searches()) {
    Knobs knobs = best;
    for (const int first : search.first_values) {
      for (const int second : search.second_values) {
        knobs[search.first] = first;
        knobs[search.second] = second;
        attempt(knobs);
      }
    }
  }
  backend.Log(fmt::format("of {} shapes of the passes, the best takes {:.3g} ms a step, and the default {:.3g}",
                          tried.size(), 1e3 * least, 1e3 * untuned));
  return best;
}

}  // namespace

FusedTuning TuneStages(const OpenclBackend& backend, const System& system, const StepPlan& plan) {
  const spectral::Setup& setup = system.setup;
  if (setup.shape != spectral::Shape::kGpu || !setup.split.IsAlone()) {
    backend.Log("there is nothing to tune: only the fused engine on one GPU has shapes to choose from");
    return setup.tuning;
  }
  const std::string key = "tuned stages\n" + SourceOf(plan);
  Knobs knobs{};
  if (const std::optional<std::string> stored = backend.Cache().Load(key)) {
    std::istringstream numbers(*stored);
    for (int& knob : knobs) numbers >> knob;
  } else {
    backend.Log("tuning the passes for this device, which can take minutes");
    knobs = FindFastest(backend, system, plan);
    backend.Cache().Store(key, fmt::format("{}", fmt::join(knobs, " ")));
  }
  return Turned(setup.tuning, knobs);
}

}  // namespace nablacl::solve
