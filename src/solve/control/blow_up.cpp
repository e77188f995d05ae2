#include "solve/control/blow_up.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "expr/graph/algebra.hpp"

namespace nablacl::solve {

using namespace expr;

namespace {

/// Growth of the linear part that no step and no resolution can cure.
std::optional<std::string> LinearGrowth(const System& system, double time) {
  const spectral::Band& band = system.setup.state;
  for (int field = 0; field < system.fields.evolving; ++field) {
    Evaluator growth = system.EvaluatorOf({Re(system.rates[field].linear)});
    double fastest = 0, of_long_waves = -std::numeric_limits<double>::infinity();
    bool peaks_at_cut = false;
    for (const std::array<int, 3>& mode : SampleModes(band)) {
      const double rate =
          growth([&](Term k) { return mode.at(k->tag) * system.graph->grid.Fundamental(k->tag); }).front();
      if (std::ranges::all_of(mode, [](int m) { return std::abs(m) <= 1; }))
        of_long_waves = std::max(of_long_waves, rate);
      if (!(rate > fastest)) continue;
      fastest = rate;
      peaks_at_cut = false;
      for (int axis = 0; axis < band.dimensions; ++axis)
        peaks_at_cut = peaks_at_cut || std::abs(mode.at(axis)) == band[axis].limit;
    }
    const std::string& name = system.fields.stored[field].name;
    if (peaks_at_cut && fastest > 2 * of_long_waves && fastest * time > 1) {
      return fmt::format(
          "The linear part of '{}' makes the shortest waves grow fastest, at the rate {:.3g}, as negative "
          "diffusion does. Check the signs of its terms; no smaller step will help.",
          name, fastest);
    }
    if (system.rates[field].remainder.empty() && system.blocks.empty() && fastest * time > 10) {
      return fmt::format(
          "The equation of '{}' is linear, and grows at the rate {:.3g} until the numbers run out. End the "
          "run earlier, or add the term that saturates it.",
          name, fastest);
    }
  }
  return std::nullopt;
}

/// A function in the equations that is not finite for some arguments.
std::optional<std::string> RiskyFunction(const System& system) {
  constexpr std::pair<const char*, const char*> kRisks[] = {
      {"sqrt", "a square root, which is not a number for a negative value"},
      {"log", "a logarithm, which is not finite unless the value is positive"},
      {"log10", "a logarithm, which is not finite unless the value is positive"},
      {"pow", "a power that is not whole, which is not a number for a negative value"},
      {"asin", "asin, which is not a number beyond 1"},
      {"acos", "acos, which is not a number beyond 1"},
      {"reciprocal", "a division, which is not finite where the divisor is 0"}};
  for (const auto& [function, risk] : kRisks) {
    for (std::size_t i = 0; i < system.evolving; ++i) {
      const auto is_risky = [&, name = function](Term term) {
        const bool is_whole_power = IsCall(term, "pow") && term[1].Is(std::rint(term[1]->value.real()));
        return IsCall(term, name) && !is_whole_power && term.Uses(kUsesPosition | kUsesReduction | kUsesClock) &&
               !term.Uses(kUsesK);
      };
      if (Contains({system.components[i].rate}, is_risky))
        return fmt::format("The equation of '{}' has {}; check that this cannot happen.",
                           system.NameOf(system.components[i]), risk);
    }
  }
  return std::nullopt;
}

std::optional<std::string> UnstableFixedStep(const StepPlan& plan, StepBounds& bounds, double time) {
  if (plan.Adapts()) return std::nullopt;
  if (const double stable = bounds.StableForLinearPart(time); *plan.stepping.step > stable) {
    return fmt::format(
        "The linear part is too stiff for {}, which is stable only up to a step of about {:.2g}. Use "
        "etdrk4, which integrates it exactly, or such a step.",
        plan.stepping.stepper, stable);
  }
  if (const double stable = bounds.StableForExplicitTerms(time); *plan.stepping.step > stable) {
    return fmt::format(
        "The explicit linear terms are stable only up to a step of about {:.2g}. Use a smaller step, or "
        "a tolerance.",
        stable);
  }
  return std::nullopt;
}

}  // namespace

std::string ExplainBlowUp(const System& system, const StepPlan& plan, StepBounds& bounds, const Watch& watch,
                          const Clock& clock) {
  if (const auto cause = LinearGrowth(system, clock.time)) return *cause;
  if (const auto cause = UnstableFixedStep(plan, bounds, clock.time)) return *cause;
  std::vector<std::string> causes;
  if (const auto cause = RiskyFunction(system)) causes.push_back(*cause);
  if (!watch.Tails().empty()) {
    const Watch::Tail& tail = watch.Tails().front();
    causes.push_back(
        fmt::format("From t = {:g} on, '{}' was not resolved, so it needs more points or more dissipation.", tail.time,
                    system.infos[tail.owner].name));
  }
  if (plan.stepping.tolerance) {
    if (causes.empty())
      causes.emplace_back(
          "The steps were accurate, so the solution itself becomes infinite; check the equations' signs.");
  } else {
    causes.push_back(
        fmt::format("The step may {}be too long: try a smaller {}. If that fails at the same time, the "
                    "solution itself becomes infinite.",
                    causes.empty() ? "" : "also ",
                    plan.stepping.cfl ? "cfl number, or add a tolerance" : "step, or a cfl number or a tolerance"));
  }
  return fmt::format("{}", fmt::join(causes, " "));
}

}  // namespace nablacl::solve
