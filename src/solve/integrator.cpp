#include "solve/integrator.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <span>

#include "expr/algebra.hpp"
#include "expr/nonlocal.hpp"
#include "expr/operands.hpp"

namespace nablacl::solve {

using namespace expr;
using spectral::Modes;
using spectral::TaskPlan;

namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

Expr DefaultVelocity(const System& system) {
  for (const Problem::FieldInfo& field : system.infos) {
    if (field.value.IsVector() || system.graph->grid.Dimensions() == 1) return field.value;
  }
  throw InputError("a cfl number needs a velocity, and no field is a vector; name one, such as curl(psi)");
}

std::optional<Term> SpeedOf(const System& system, const Stepping& stepping) {
  if (!stepping.cfl) return std::nullopt;
  const Grid& grid = system.graph->grid;
  const Expr velocity = MoveTo(system.graph, stepping.velocity ? *stepping.velocity : DefaultVelocity(system));
  const Terms components = TermsOf(velocity);
  CheckNoWavenumbers(velocity);
  CheckNoSamples(components);
  if (velocity.IsVector() && velocity.Size() < grid.Dimensions()) {
    throw InputError(fmt::format("the velocity needs a component for each of the {} axes", grid.Dimensions()));
  }
  Term sum = system.graph->Constant(0);
  for (int axis = 0; axis < grid.Dimensions(); ++axis) {
    sum = sum + 1 / grid.Spacing(axis) * Apply("fabs", {components[velocity.IsVector() ? axis : 0]});
  }
  return Reduce(ReduceKind::kMax, sum);
}

Scheme CheckedScheme(const System& system, const Stepping& stepping) {
  CheckStepping(stepping, system.setup.precision == Precision::kDouble);
  if (system.evolving == 0) throw InputError("time stepping needs an equation");
  Scheme scheme = MakeScheme(system, stepping.stepper, stepping.tolerance.has_value());
  if (!stepping.tolerance) return scheme;
  if (scheme.is_multistep)
    throw InputError("a tolerance needs a one-step scheme, and " + stepping.stepper + " is multistep");
  if (HasWhiteNoise(system.Rates())) {
    throw InputError("a tolerance cannot judge a step with white noise; give a step or a cfl number");
  }
  return scheme;
}

/// The speed rides along with the right-hand side, which mostly has the velocity at the points anyway.
spectral::Task WithSpeed(const System& system, spectral::Task task, std::optional<Term> speed) {
  if (speed) task.scalars = {system.MakeLowering(spectral::Slot::kInput).ToPoints(*speed)};
  return task;
}

spectral::Setup WithTuning(spectral::Setup setup, const FusedTuning& tuning) {
  setup.tuning = tuning;
  return setup;
}

std::vector<Term> SquaredEigenvalues(const Scheme& scheme) {
  std::vector<Term> squares;
  for (const SplitRate& rate : scheme.rates) squares.push_back(Norm(rate.linear));
  return squares;
}

}  // namespace

StepPlan::StepPlan(const System& system, Stepping settings, const FusedTuning& tuning)
    : stepping(std::move(settings)),
      scheme(CheckedScheme(system, stepping)),
      speed(SpeedOf(system, stepping)),
      stage(WithTuning(system.setup, tuning), WithSpeed(system, scheme.task, speed)) {}

Integrator::Integrator(const OpenclBackend& backend, const System& system, const StepPlan& plan,
                       spectral::Workspace& workspace, const spectral::Register& state)
    : backend_(backend),
      system_(system),
      plan_(plan),
      workspace_(workspace),
      registers_{state},
      stage_(backend, plan.stage, workspace),
      eigenvalues_(SquaredEigenvalues(plan.scheme)) {
  for (int index = 1; index < plan.scheme.registers; ++index) {
    // A register that is never stored is still bound as the input of launches that do not read it.
    registers_.push_back(
        plan.Stores(index) ? spectral::Register(backend, system.setup, "stage values", system.fields.evolving) : state);
  }
  if (const std::vector<Term>& tables = plan.scheme.tables; !tables.empty()) {
    registers_.resize(Scheme::kTableRegister);
    registers_.emplace_back(backend, system.setup, "coefficients", static_cast<int>(tables.size()));
    spectral::Task fill{.variants = {{}}};
    for (int i = 0; i < std::ssize(tables); ++i) fill.variants[0].push_back({{Scheme::kTableRegister, i}, tables[i]});
    tables_.emplace(backend, TaskPlan(system.setup, fill), workspace);
  }
  const std::vector evolving(system.fields.stored.begin(), system.fields.stored.begin() + system.fields.evolving);
  // On a periodic line, real fields store no mode twice.
  const bool is_plain =
      system.setup.state.dimensions == 1 && system.graph->walls == 0 && evolving.size() == system.evolving;
  if (!is_plain) symmetrize_.emplace(backend, system.setup, evolving);
  if (!plan.scheme.estimate) return;
  const auto modes = [&](int field) { return Modes(*system.graph, {0, field}); };
  spectral::Task norms{.scalars = system.SquaredNorms(modes, true)};
  for (const Term square : plan.scheme.estimate->squares) norms.scalars.push_back(square);
  error_.emplace(backend, TaskPlan(system.setup, norms), workspace);
}

void Integrator::CopyState(const spectral::Register& from, const spectral::Register& to) const {
  from.CopyTo(backend_, to, system_.fields.evolving);
}

void Integrator::RunStages(const Clock& clock, double start, double step) {
  const Scheme& scheme = plan_.scheme;
  system_.Set(scheme.step, step);
  // After a far shorter step the history holds little but rounding, so the scheme starts anew.
  system_.Set(scheme.step_ratio, step < 1000 * clock.last_step ? step / clock.last_step : 0);
  if (tables_ && tables_->IsOutdated()) {
    Flush();
    tables_->Run({.registers = registers_});
  }
  for (int stage = 0; stage < std::ssize(scheme.stage_times); ++stage) {
    system_.Set(system_.graph->Time(), start + scheme.stage_times[stage] * step);
    stage_.Queue({.registers = registers_, .variant = stage, .draw = static_cast<std::uint32_t>(clock.steps)});
  }
  if (plan_.stepping.cfl || plan_.stepping.tolerance) Flush();
}

/// Takes the step, and returns its error in units of the tolerance. Step doubling keeps the result of the two halves.
double Integrator::RunWithEstimate(const Clock& clock, double step) {
  const Estimate& estimate = *plan_.scheme.estimate;
  if (estimate.whole) CopyState(registers_[0], registers_[estimate.before]);
  RunStages(clock, clock.time, step);
  if (estimate.whole) {
    CopyState(registers_[0], registers_[*estimate.whole]);
    CopyState(registers_[estimate.before], registers_[0]);
    RunStages(clock, clock.time, step / 2);
    RunStages(clock, clock.time + step / 2, step / 2);
  }
  error_->Run({.registers = registers_});
  const std::span<const double> squares = error_->ReadScalars();
  const std::size_t fields = estimate.squares.size();
  return ErrorInTolerances(squares.first(fields), squares.last(fields), *plan_.stepping.tolerance,
                           system_.setup.precision == Precision::kDouble);
}

/// Takes the step, shortening `landing` until it meets the tolerance, and returns the size for the next.
double Integrator::RunWithinTolerance(Clock& clock, Landing& landing, double limit) {
  const Estimate& estimate = *plan_.scheme.estimate;
  for (int rejected = 0;; ++rejected) {
    const double error = RunWithEstimate(clock, landing.step);
    const double fitting = StepForError(landing.step, error, estimate.power);
    // A field that starts from zero can have the same relative error at any step, so the start gives up in the end.
    if (error <= 1 || (clock.steps == 0 && rejected >= 16 && std::isfinite(error))) {
      return landing.step < clock.next_step && error < 0.1 ? std::max(fitting, clock.next_step) : fitting;
    }
    CopyState(registers_[estimate.before], registers_[0]);
    clock.next_step = fitting;
    landing = Land(clock, fitting, limit, true);
    if (fitting < 1e-14 * clock.time || rejected > 100) {
      throw StepError(fmt::format("at t = {} no step meets the tolerance; the solution may be blowing up", clock.time));
    }
  }
}

double Integrator::MeasureSpeed(double time) {
  if (!speed_)
    speed_.emplace(backend_, TaskPlan(system_.setup, {.scalars = {system_.MakeLowering().ToPoints(*plan_.speed)}}),
                   workspace_);
  system_.Set(system_.graph->Time(), time);
  speed_->Run({.registers = registers_});
  return speed_->ReadScalars().front();
}

/// The user's bound and, for an adaptive explicit scheme, the stability limit of the linear part.
double Integrator::LargestStep() {
  double step = plan_.stepping.step.value_or(kInfinity);
  if (plan_.scheme.stability_radius == 0 || (!plan_.stepping.cfl && !plan_.stepping.tolerance)) return step;
  // Advection takes its own share of the stability region.
  const double radius = plan_.scheme.stability_radius * (plan_.stepping.cfl ? 0.75 : 1);
  for (int corner = 0; corner < 27; ++corner) {
    const std::array sides = {corner % 3 - 1, corner / 3 % 3 - 1, corner / 9 - 1};
    for (const double square : eigenvalues_([&](Term k) {
           return sides.at(k->tag) * system_.setup.state[k->tag].limit * system_.graph->grid.Fundamental(k->tag);
         })) {
      step = std::min(step, radius / std::sqrt(square));
    }
  }
  return step;
}

/// With a CFL number, tries steps until one leaves the speed much as it was: a flow at rest gives no bound.
double Integrator::FirstStep(Clock& clock, double limit) {
  double step = LargestStep();
  if (plan_.speed) {
    clock.speed = MeasureSpeed(clock.time);
    step = std::min(step, *plan_.stepping.cfl / clock.speed);
  }
  // A step over whole periods of an oscillation would see none of it, so a tolerance starts short and odd.
  if (plan_.stepping.tolerance) step = std::min(step, (limit - clock.time) / 100) / std::numbers::pi;
  if (std::isinf(step)) step = limit - clock.time;
  if (std::isinf(step)) throw InputError("nothing bounds the first step; give a step, or a finite time to reach");
  if (!plan_.speed) return step;
  const spectral::Register before(backend_, system_.setup, "state before a trial step", system_.fields.evolving);
  CopyState(registers_[0], before);
  for (int trial = 0; trial < 8; ++trial, step /= 4) {
    RunStages(clock, clock.time, step);
    const double speed = MeasureSpeed(clock.time + step);
    CopyState(before, registers_[0]);
    if (speed <= clock.speed * (1 + kMostSpeedGain)) break;
  }
  if (plan_.scheme.is_multistep) History().Clear(backend_);
  return step;
}

void Integrator::Step(Clock& clock, double limit) {
  const Stepping& stepping = plan_.stepping;
  const bool is_adaptive = stepping.cfl || stepping.tolerance;
  clock.next_step = !is_adaptive ? *stepping.step : clock.next_step > 0 ? clock.next_step : FirstStep(clock, limit);
  Landing landing = Land(clock, clock.next_step, limit, is_adaptive);
  double next = LargestStep();
  if (stepping.tolerance) {
    next = std::min(next, RunWithinTolerance(clock, landing, limit));
  } else {
    RunStages(clock, clock.time, landing.step);
  }
  Tick(clock, landing, limit);
  Settle(clock, landing.arrives);
  if (stepping.cfl) {
    const double speed = stage_.ReadScalars().front();
    if (!std::isfinite(speed))
      throw StepError(fmt::format("at t = {} the velocity is no longer finite; try a smaller cfl number", clock.time));
    next = std::min(next, StepForCfl(clock, *stepping.cfl, speed));
    clock.speed = speed;
    if (next < 1e-9 * clock.time)
      throw StepError(fmt::format("at t = {} the step has shrunk to nothing; the solution is blowing up", clock.time));
  }
  clock.next_step = next;
}

void Integrator::Settle(const Clock& clock, bool has_arrived) {
  constexpr int kStepsPerSymmetrizing = 4;
  const bool symmetrizes = symmetrize_ && clock.steps % kStepsPerSymmetrizing == 0;
  // The host runs ahead of the device, but not so far that the queue grows or the clock misleads.
  const auto points = static_cast<std::int64_t>(system_.setup.state.TotalLength());
  const std::int64_t points_ahead = backend_.Info().IsGpu() ? 1 << 23 : 1 << 21;
  const bool waits = clock.steps % std::clamp<std::int64_t>(points_ahead / points, 1, 128) == 0;
  if (symmetrizes || waits || has_arrived) Flush();
  if (symmetrizes) (*symmetrize_)(registers_[0]);
  if (!waits) return;
  const cl::Event marker = backend_.Marker();
  if (earlier_work_() != nullptr) CheckOpencl(earlier_work_.wait(), "a time step");
  earlier_work_ = marker;
}

}  // namespace nablacl::solve
