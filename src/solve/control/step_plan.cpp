#include "solve/control/step_plan.hpp"

#include "expr/graph/algebra.hpp"
#include "expr/language/operands.hpp"
#include "solve/control/step_control.hpp"
#include "solve/control/velocity.hpp"
#include "spectral/lower/shifts.hpp"

namespace nablacl::solve {
namespace {

Scheme CheckedScheme(const System& system, const Stepping& stepping) {
  CheckStepping(stepping, system.setup.precision == Precision::kDouble);
  if (system.evolving == 0) throw InputError("time stepping needs an equation");
  Scheme scheme = MakeScheme(system, stepping.stepper, stepping.tolerance.has_value());
  if (!stepping.tolerance) return scheme;
  if (scheme.is_multistep)
    throw InputError("a tolerance needs a one-step scheme, and " + stepping.stepper + " is multistep");
  if (expr::HasWhiteNoise(system.Rates())) {
    throw InputError("a tolerance cannot judge a step with white noise; give a step or a cfl number");
  }
  return scheme;
}

spectral::TaskPlan PlanBlockTables(const System& system, const Scheme& scheme) {
  std::vector<Term> numbers = scheme.block_tables;
  numbers.push_back(system.graph->Constant(0));
  spectral::Task fill{.variants = {{}}};
  for (int i = 0; i < scheme.BlockTableFields(); ++i)
    fill.variants[0].push_back({{0, i}, numbers[2UZ * i] + expr::kI * numbers[2UZ * i + 1]});
  return {SetupForTables(system.setup, numbers).Folded(scheme.task.sparsity.even_tables), fill};
}

/// The speed rides along with the right-hand side, which mostly has the velocity at the points anyway.
spectral::TaskPlan PlanStage(const System& system, spectral::Task task, std::vector<Term> scalars,
                             const FusedTuning& tuning) {
  task.scalars = std::move(scalars);
  spectral::Setup setup = system.setup;
  setup.tuning = tuning;
  return {setup, system.truncation == Truncation::kSphereWithShifts ? spectral::WithShifts(task) : task};
}

}  // namespace

spectral::Setup SetupForTables(const spectral::Setup& setup, const std::vector<Term>& tables) {
  return Varies(tables) || Contains(tables, expr::Op::kNoise) ? setup : setup.ForOneMember();
}

StepPlan::StepPlan(const System& system, Stepping settings, const FusedTuning& tuning)
    : stepping(std::move(settings)),
      scheme(Concerning({Part::kStepping}, [&] { return CheckedScheme(system, stepping); })),
      couplings(Linearize(system)),
      explicit_linear(scheme.is_splitting ? std::vector<Coupling>() : ExplicitLinearTerms(couplings)),
      velocity(stepping.cfl ? CflVelocity(system, stepping, couplings) : std::vector<Term>()),
      speed(stepping.cfl ? std::optional(LargestSpeed(system, velocity)) : std::nullopt),
      about_mean(stepping.cfl && !scheme.is_splitting ? LinearizeAboutMean(system, couplings) : AboutMean()),
      stage(Concerning({Part::kEquation}, [&] { return PlanStage(system, scheme.task, CflScalars(), tuning); })) {
  if (!scheme.block_tables.empty())
    Concerning({Part::kEquation}, [&] { block_tables = PlanBlockTables(system, scheme); });
  if (scheme.solves.empty()) return;
  Concerning({Part::kWalls}, [&] { walls.emplace(system); });
  // The shortest advected waves then turn by up to √3 in a step, which is all that the explicit stages bear.
  constexpr double kMostCfl = 0.8;
  if (stepping.cfl <= kMostCfl) return;
  stepping.cfl = kMostCfl;
  scheme.remarks.emplace_back(
      "between Chebyshev walls the cfl number is kept at 0.8, since the steppers are unstable beyond");
}

std::vector<Term> StepPlan::CflScalars() const {
  std::vector<Term> scalars = about_mean.means;
  if (speed) scalars.insert(scalars.begin(), *speed);
  return scalars;
}

}  // namespace nablacl::solve
