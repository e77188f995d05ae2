#include "solve/control/step_bounds.hpp"

#include <algorithm>
#include <limits>
#include <numbers>

#include "spectral/lower/balancer.hpp"

namespace nablacl::solve {
namespace {

std::vector<Coupling> ExplicitLinearPart(const System& system, const Scheme& scheme) {
  const Term one = system.graph->Constant(1);
  std::vector<Coupling> terms;
  for (int field = 0; field < system.fields.evolving && scheme.is_explicit; ++field)
    terms.push_back({field, field, spectral::Unbalanced(system.rates[field].linear), one, one});
  return terms;
}

/// The phase ω·dt of one step at which a wave keeps its energy to about 0.2% over 100 radians.
double AccuratePhase(const Scheme& scheme) { return scheme.order == 4 ? 0.25 : scheme.is_multistep ? 0.03 : 0.04; }

}  // namespace

StepBounds::StepBounds(const OpenclBackend& backend, const System& system, const StepPlan& plan,
                       spectral::Workspace& workspace, const spectral::Register& state)
    : backend_(backend),
      system_(system),
      plan_(plan),
      workspace_(workspace),
      state_(state),
      linear_part_(system, ExplicitLinearPart(system, plan.scheme), false),
      explicit_terms_(system, plan.explicit_linear, !plan.scheme.is_explicit) {
  if (plan.Adapts()) formulas_.emplace(system);
}

const std::vector<double>& StepBounds::Extremes(double time) {
  system_.Set(system_.graph->Time(), time);
  if (explicit_terms_.Extremes().empty()) return extremes_.emplace();
  if (!find_extremes_)
    find_extremes_.emplace(backend_, spectral::TaskPlan(system_.setup, {.scalars = explicit_terms_.Extremes()}),
                           *system_.values, workspace_);
  if (!extremes_ || find_extremes_->IsOutdated()) {
    find_extremes_->Run({.registers = {&state_, 1}});
    extremes_ = find_extremes_->ReadScalars();
  }
  return *extremes_;
}

double StepBounds::StableForLinearPart() {
  const PhaseLimit stable{plan_.scheme.stability_radius, plan_.scheme.stability_radius};
  return linear_part_.LongestStep({}, stable, stable);
}

double StepBounds::StableForExplicitTerms(double time) {
  const PhaseLimit stable{plan_.scheme.stability_radius, plan_.scheme.stability_radius};
  return explicit_terms_.LongestStep(Extremes(time), stable, stable);
}

double StepBounds::Longest(double time) {
  const Stepping& stepping = plan_.stepping;
  const double given = stepping.step.value_or(std::numeric_limits<double>::infinity());
  // With a tolerance alone, the estimate of the error sees to accuracy.
  if (!stepping.cfl) return std::min(given, StableForLinearPart());
  // Advection takes its own share of the stability region. A smaller cfl number asks for more accuracy throughout.
  const double stable = 0.75 * plan_.scheme.stability_radius, care = std::min(2 * *stepping.cfl, 1.0);
  const double accurate = care * AccuratePhase(plan_.scheme);
  const PhaseLimit damping{std::min(4 * accurate, stable), stable};
  // The shortest kept wave turns by this much in a step if it moves at the speed that the cfl number is for.
  const double like_advection = std::clamp(*stepping.cfl * 2 * std::numbers::pi / 3, accurate, stable);
  return std::min({given, linear_part_.LongestStep({}, {accurate, stable}, damping),
                   explicit_terms_.LongestStep(Extremes(time), {accurate, like_advection}, damping)});
}

Landing StepBounds::Shortened(double start, Landing landing) {
  const double accuracy = plan_.stepping.tolerance ? 0.1 : plan_.scheme.order == 4 ? 3e-3 : 1e-4;
  const double shortest = std::max((plan_.stepping.tolerance ? 1e-14 : 1e-8) * landing.step, 1e-14 * start);
  double step = landing.step;
  while (!formulas_->IsResolved(start, step, accuracy)) {
    // Steps close in on a jump, and cross it with a very short one.
    if (step <= shortest) return {step, landing.arrives && step == landing.step, true};
    step /= 2;
  }
  // Some room, since the bound at the start has shaped the step, and may now be a little lower.
  for (int halving = 0; halving < 30 && Longest(start + step) < 0.8 * step; ++halving) step /= 2;
  return {step, landing.arrives && step == landing.step};
}

}  // namespace nablacl::solve
