#include "solve/control/integrator.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "solve/model/solenoidal.hpp"

namespace nablacl::solve {

using namespace expr;
using spectral::TaskPlan;

Integrator::Integrator(const OpenclBackend& backend, const System& system, const StepPlan& plan,
                       spectral::Workspace& workspace, const spectral::StateCopy& state)
    : backend_(backend),
      system_(system),
      plan_(plan),
      workspace_(workspace),
      copies_{state},
      stage_(backend, plan.stage, *system.values, workspace),
      bounds_(backend, system, plan, workspace, state),
      speed_parameters_(plan.velocity, *system.values, [](const Term& term) { return !term.Uses(kUsesClock); }) {
  for (int index = 1; index < plan.scheme.copies; ++index) {
    // A state copy that is never stored is still bound as the input of launches that do not read it.
    copies_.push_back(plan.Stores(index)
                          ? spectral::StateCopy(backend, system.setup, "stage values", system.fields.evolving)
                          : state);
  }
  if (plan.block_tables) {
    copies_.resize(spectral::FieldRef::kBlockTables);
    copies_.emplace_back(backend, plan.block_tables->setup, "coefficients of coupled fields",
                         plan.scheme.BlockTableFields());
    block_tables_.emplace(backend, *plan.block_tables, *system_.values, workspace);
  }
  if (const std::vector<Term>& tables = plan.scheme.tables; !tables.empty()) {
    copies_.resize(spectral::FieldRef::kTables);
    const spectral::Setup setup = SetupForTables(system.setup, tables);
    copies_.emplace_back(backend, setup, "coefficients", static_cast<int>(tables.size()));
    spectral::Task fill{.variants = {{}}};
    for (int i = 0; i < std::ssize(tables); ++i) {
      if (!tables[i].Is(Op::kNoise)) fill.variants[0].push_back({{spectral::FieldRef::kTables, i}, tables[i]});
    }
    if (!fill.variants[0].empty()) tables_.emplace(backend, TaskPlan(setup, fill), *system_.values, workspace);
  }
  const std::vector evolving(system.fields.stored.begin(), system.fields.stored.begin() + system.fields.evolving);
  // On a periodic line, real fields store no mode twice.
  const bool is_plain =
      system.setup.state.dimensions == 1 && !system.graph->grid.HasWalls(0) && evolving.size() == system.evolving;
  if (!is_plain) symmetrize_.emplace(backend, system.setup, evolving);
  if (!system.solenoidal.empty())
    project_.emplace(backend, TaskPlan(system.setup, ProjectionTask(system)), *system_.values, workspace);
  if (plan.walls) walls_.emplace(backend, system, *plan.walls, workspace);
  if (plan.scheme.estimate) error_.emplace(backend, system, plan.scheme, workspace);
}

void Integrator::CopyState(const spectral::StateCopy& from, const spectral::StateCopy& to) const {
  from.CopyTo(backend_, to, system_.fields.evolving);
}

void Integrator::RunStages(const Clock& clock, double start, double step) {
  const Scheme& scheme = plan_.scheme;
  system_.Set(scheme.step, step);
  // After a far shorter step the history holds little but rounding, so the scheme starts anew.
  system_.Set(scheme.step_ratio, step < 1000 * clock.last_step ? step / clock.last_step : 0);
  if (block_tables_ && block_tables_->IsOutdated()) {
    Flush();
    block_tables_->Run({.copies = {&copies_[spectral::FieldRef::kBlockTables], 1}});
  }
  if (tables_ && tables_->IsOutdated()) {
    Flush();
    tables_->Run({.copies = copies_});
  }
  const int stages = static_cast<int>(scheme.stage_times.size());
  const auto arguments_of = [&](int stage, Slab members) -> spectral::RunArguments {
    system_.Set(system_.graph->Time(), start + scheme.stage_times[stage] * step);
    const auto draw = static_cast<std::uint32_t>(plan_.stepping.first_draw + clock.steps);
    return {.copies = copies_, .variant = stage, .draw = draw, .members = members};
  };
  for (int stage = 0; walls_ && stage < stages; ++stage) {
    stage_.Run(arguments_of(stage, {0, 1}));
    for (const ImplicitSolve& solve : scheme.solves[stage])
      (*walls_)(copies_, solve, start, step, scheme.implicit_share);
  }
  // A stage leaves the start of the next in the work arrays, so each group of members takes the whole step.
  for (const Slab members : stage_.Groups()) {
    for (int stage = 0; !walls_ && stage < stages; ++stage) stage_.Queue(arguments_of(stage, members));
  }
  if (plan_.Adapts()) Flush();
}

/// Takes the step, and returns its error. Step doubling keeps the result of the two halves.
StepErrors Integrator::RunWithEstimate(const Clock& clock, double step) {
  const Estimate& estimate = *plan_.scheme.estimate;
  error_->SetScales();
  if (estimate.whole) CopyState(copies_[0], copies_[estimate.before]);
  RunStages(clock, clock.time, step);
  if (estimate.whole) {
    CopyState(copies_[0], copies_[*estimate.whole]);
    CopyState(copies_[estimate.before], copies_[0]);
    RunStages(clock, clock.time, step / 2);
    RunStages(clock, clock.time + step / 2, step / 2);
  }
  if (const std::optional<StepErrors> errors = (*error_)(copies_, step, *plan_.stepping.tolerance)) return *errors;
  CopyState(copies_[estimate.before], copies_[0]);
  return RunWithEstimate(clock, step);
}

/// Takes the step, shortening `landing` until it meets the tolerance, and returns the size for the next.
double Integrator::RunWithinTolerance(Clock& clock, Landing& landing, double limit) {
  const Estimate& estimate = *plan_.scheme.estimate;
  const double wanted = clock.next_step;
  for (int rejected = 0;; ++rejected) {
    const StepErrors errors = RunWithEstimate(clock, landing.step);
    const bool is_stuck = rejected >= 16 || landing.step < 1e-9 * clock.time;
    // A step across a jump in t is so short that its error is less than that of the jump's time.
    const bool is_exempt = landing.crosses_jump && std::isfinite(errors.strict);
    const double error = is_exempt ? 0 : is_stuck ? errors.lenient : errors.strict;
    const double fitting = StepForError(landing.step, error, estimate.power, estimate.most_growth);
    if (error <= 1) {
      return landing.step < clock.next_step && error < 0.1 ? std::max(fitting, clock.next_step) : fitting;
    }
    CopyState(copies_[estimate.before], copies_[0]);
    clock.next_step = fitting;
    landing = Land(clock, fitting, limit, true);
    if (fitting < 1e-14 * clock.time || rejected > 100) {
      GiveUp(errors.worst_member, clock.time, "no step meets the tolerance");
      clock.next_step = wanted;
      landing = bounds_.Shortened(clock.time, Land(clock, wanted, limit, true));
      rejected = -1;
    }
  }
}

/// The first stage finds the speed of its input, which spares a program. It spoils the state.
double Integrator::MeasureSpeed(double time) {
  system_.Set(system_.graph->Time(), time);
  system_.Set(plan_.scheme.step, 0);
  system_.Set(plan_.scheme.step_ratio, 0);
  stage_.Run({.copies = copies_});
  return LargestSpeed(stage_.ReadScalars());
}

/// A NaN in any member that runs gives NaN.
double Integrator::LargestSpeed(const std::vector<double>& scalars) const {
  double largest = 0;
  system_.ForLiveMembers([&](std::size_t member) {
    const double speed = system_.PartOf(scalars, member).front();
    largest = std::isnan(speed) ? speed : std::max(largest, speed);
  });
  return largest;
}

/// Stops a member of an ensemble. For a single run it is an error.
void Integrator::GiveUp(std::size_t member, double time, std::string_view cause) {
  if (!system_.roster->IsEnsemble()) throw StepError(fmt::format("at t = {} {}", time, cause));
  system_.roster->Stop(member, time, std::string(cause));
  copies_[0].Spoil(backend_, member);
}

/// The next step that the cfl number allows, after a step.
double Integrator::StepForSpeed(Clock& clock) {
  const double cfl = *plan_.stepping.cfl;
  system_.Set(system_.graph->Time(), clock.time);
  const std::vector<double> scalars = stage_.ReadScalars();
  system_.ForLiveMembers([&](std::size_t member) {
    const double speed = system_.PartOf(scalars, member).front();
    if (!std::isfinite(speed)) {
      GiveUp(member, clock.time, "the velocity is no longer finite");
    } else if (cfl / speed < 1e-9 * clock.time) {
      GiveUp(member, clock.time, "the velocity has grown so much that the step shrinks to nothing");
    }
  });
  const double speed = LargestSpeed(scalars);
  const double step = std::min(StepForCfl(clock, cfl, speed), bounds_.LongestAboutMean(clock.time, scalars));
  clock.speed = speed;
  return step;
}

/// With a CFL number, tries steps until one leaves the speed much as it was: a flow at rest gives no bound.
double Integrator::FirstStep(Clock& clock, double limit) {
  double step = bounds_.Longest(clock.time);
  spectral::StateCopy before;
  if (plan_.speed) {
    before = {backend_, system_.setup, "state before a trial step", system_.fields.evolving};
    CopyState(copies_[0], before);
    clock.speed = MeasureSpeed(clock.time);
    CopyState(before, copies_[0]);
    const std::vector<double> scalars = stage_.ReadScalars();
    step = std::min({step, *plan_.stepping.cfl / clock.speed, bounds_.LongestAboutMean(clock.time, scalars)});
  }
  // A step over whole periods of an oscillation would see none of it, so a tolerance starts short and odd.
  if (plan_.stepping.tolerance) step = std::min(step, (limit - clock.time) / 100) / std::numbers::pi;
  if (std::isinf(step)) step = limit - clock.time;
  if (std::isinf(step)) throw InputError("nothing bounds the first step; give a step, or a finite time to reach");
  if (!plan_.speed) return step;
  // The trial must not leap over a pulse, and its stages must find no history.
  if (const Landing resolved = bounds_.Shortened(clock.time, {step, false}); !resolved.crosses_jump)
    step = resolved.step;
  clock.last_step = 0;
  for (int trial = 0; trial < 8; ++trial, step /= 4) {
    RunStages(clock, clock.time, step);
    const double speed = MeasureSpeed(clock.time + step);
    CopyState(before, copies_[0]);
    if (speed <= clock.speed * (1 + kMostSpeedGain)) break;
  }
  if (plan_.scheme.is_multistep) History().Clear(backend_);
  return step;
}

/// The step that the last one has proposed, within what has changed since and what lies ahead.
Landing Integrator::AdaptiveLanding(Clock& clock, double limit) {
  const bool speed_has_changed = speed_parameters_.HasChanged();
  // A flow that has been at rest may start in any step, and is then as unknown as at the beginning.
  const bool may_start = plan_.speed && plan_.speed->Uses(kUsesState | kUsesClock) && clock.speed == 0;
  if (clock.next_step == 0 || speed_has_changed || may_start) clock.next_step = FirstStep(clock, limit);
  clock.next_step = std::min(clock.next_step, bounds_.Longest(clock.time));
  return bounds_.Shortened(clock.time, Land(clock, clock.next_step, limit, true));
}

void Integrator::Step(Clock& clock, double limit) {
  const Stepping& stepping = plan_.stepping;
  if (walls_ && walls_->HasNewConditions()) MeetConditions(clock.time);
  if (!plan_.Adapts()) clock.next_step = *stepping.step;
  Landing landing = plan_.Adapts() ? AdaptiveLanding(clock, limit) : Land(clock, clock.next_step, limit, false);
  double next = plan_.Adapts() ? bounds_.Longest(clock.time + landing.step) : *stepping.step;
  if (stepping.tolerance) {
    next = std::min(next, RunWithinTolerance(clock, landing, limit));
  } else {
    RunStages(clock, clock.time, landing.step);
  }
  Tick(clock, landing, limit);
  Settle(clock, landing.arrives);
  if (stepping.cfl) next = std::min(next, StepForSpeed(clock));
  clock.next_step = next;
}

void Integrator::Settle(const Clock& clock, bool has_arrived) {
  constexpr int kStepsPerSymmetrizing = 4;
  const bool symmetrizes = symmetrize_ && clock.steps % kStepsPerSymmetrizing == 0;
  // Rounding adds a gradient part to a solenoidal field, and a term that drives the field would amplify it.
  constexpr int kStepsPerProjection = 16;
  const bool projects = project_ && clock.steps % kStepsPerProjection == 0;
  // The host runs ahead of the device, but not so far that the queue grows or the clock misleads.
  const auto points = static_cast<std::int64_t>(system_.setup.PointsOfAll(system_.setup.state));
  // Members on a line stay in the cache for all steps of a launch.
  const bool has_lines = system_.Members() > 1 && system_.setup.state.dimensions == 1;
  const std::int64_t points_ahead = (backend_.Info().IsGpu() ? 1 << 23 : 1 << 21) * (has_lines ? 16 : 1);
  const bool waits = clock.steps % std::clamp<std::int64_t>(points_ahead / points, 1, 128) == 0;
  if (symmetrizes || projects || waits || has_arrived) Flush();
  if (symmetrizes) (*symmetrize_)(copies_[0]);
  if (projects) project_->Run({.copies = copies_});
  if (!waits) return;
  const cl::Event marker = backend_.Marker();
  if (earlier_work_() != nullptr) CheckOpencl(earlier_work_.wait(), "a time step");
  earlier_work_ = marker;
}

}  // namespace nablacl::solve
