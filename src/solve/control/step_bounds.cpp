#include "solve/control/step_bounds.hpp"

#include <algorithm>
#include <limits>
#include <numbers>

namespace nablacl::solve {
namespace {

LinearRates::Kind KindOf(const StepPlan& plan) {
  return plan.scheme.is_explicit ? LinearRates::Kind::kAlone : LinearRates::Kind::kBesideExact;
}

/// The phase ω·dt of one step at which a wave keeps its energy to about 0.2% over 100 radians.
double AccuratePhase(const Scheme& scheme) {
  return scheme.order == 4 ? 0.25 : scheme.order == 3 ? 0.1 : scheme.is_multistep ? 0.03 : 0.04;
}

}  // namespace

StepBounds::StepBounds(const OpenclBackend& backend, const System& system, const StepPlan& plan,
                       spectral::Workspace& workspace, const spectral::StateCopy& state)
    : backend_(backend),
      system_(system),
      plan_(plan),
      workspace_(workspace),
      state_(state),
      linear_part_{{system, plan.scheme.is_explicit ? LinearPartOf(system) : std::vector<Coupling>(),
                    LinearRates::Kind::kAlone}},
      explicit_terms_{{system, plan.explicit_linear, KindOf(plan)}},
      about_mean_{{system, plan.about_mean.terms, KindOf(plan)}},
      exact_terms_{{system, plan.couplings, LinearRates::Kind::kExact}} {
  if (plan.Adapts()) formulas_.emplace(system);
}

double StepBounds::LongestFor(Terms& terms, double time, PhaseLimit waves, PhaseLimit damping) {
  system_.Set(system_.graph->Time(), time);
  if (terms.rates.Extremes().empty()) return terms.rates.LongestStep({}, waves, damping);
  if (!terms.find_extremes) {
    const spectral::TaskPlan plan(system_.setup, {.scalars = terms.rates.Extremes()});
    terms.find_extremes.emplace(backend_, plan, *system_.values, workspace_);
  }
  if (!terms.extremes || terms.find_extremes->IsOutdated()) {
    terms.find_extremes->Run({.copies = {&state_, 1}});
    terms.extremes = terms.find_extremes->ReadScalars();
  }
  return terms.rates.LongestStep(*terms.extremes, waves, damping);
}

double StepBounds::Stable(Terms& terms, double time) {
  const PhaseLimit stable{plan_.scheme.stability_radius, plan_.scheme.stability_radius};
  return LongestFor(terms, time, stable, stable);
}

double StepBounds::Accurate(Terms& terms, double time, bool limits_short_waves) {
  // Advection takes its own share of the stability region. A smaller cfl number asks for more accuracy throughout.
  const double cfl = *plan_.stepping.cfl, stable = 0.75 * plan_.scheme.stability_radius;
  const double accurate = std::min(2 * cfl, 1.0) * AccuratePhase(plan_.scheme);
  // The shortest kept wave turns by this much in a step if it moves at the speed that the cfl number is for.
  const double like_advection = std::clamp(cfl * 2 * std::numbers::pi / 3, accurate, stable);
  return LongestFor(terms, time, {accurate, limits_short_waves ? like_advection : stable},
                    {std::min(4 * accurate, stable), stable});
}

// A wave is exact at any step, but the other terms oscillate with it, and the stages have to sample that.
double StepBounds::LongestForExactTerms(double time) {
  const Stepping& stepping = plan_.stepping;
  double most = std::numeric_limits<double>::max();
  for (const CoupledBlock& block : system_.blocks) most = block.polynomial ? std::min(most, block.most_phase) : most;
  PhaseLimit waves{most, most};
  if (stepping.cfl && !stepping.tolerance && !stepping.velocity && system_.HasTerm([](Term, Term) { return true; })) {
    const double longest = 8 * *stepping.cfl * AccuratePhase(plan_.scheme);
    waves = {std::min(longest, most), std::min(std::max(4 * longest, *stepping.cfl * 2 * std::numbers::pi / 3), most)};
  }
  return LongestFor(exact_terms_, time, waves, {most, most});
}

double StepBounds::Longest(double time) {
  const double given =
      std::min(plan_.stepping.step.value_or(std::numeric_limits<double>::infinity()), LongestForExactTerms(time));
  // With a tolerance alone, the estimate of the error sees to accuracy.
  if (!plan_.stepping.cfl) return std::min(given, StableForLinearPart(time));
  return std::min({given, Accurate(linear_part_, time, false), Accurate(explicit_terms_, time, true)});
}

double StepBounds::LongestAboutMean(double time, const std::vector<double>& scalars) {
  for (std::size_t i = 0; i < plan_.about_mean.parameters.size(); ++i) {
    std::vector<double> means;
    for (std::size_t member = 0; member < system_.Members(); ++member)
      means.push_back(Coarse(system_.PartOf(scalars, member)[i + 1]));
    system_.Set(plan_.about_mean.parameters[i], means);
  }
  return Accurate(about_mean_, time, false);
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
