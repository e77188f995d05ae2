#include "solve/steppers/scheme.hpp"

#include <fmt/format.h>

#include <algorithm>

#include <fmt/ranges.h>
#include "nablacl/core/text.hpp"
#include "nablacl/solve/stepping.hpp"
#include "solve/linear/linearization.hpp"
#include "solve/steppers/error_estimate.hpp"
#include "solve/steppers/imex.hpp"
#include "solve/steppers/splitting.hpp"
#include "solve/steppers/steppers.hpp"

namespace nablacl::solve {
namespace {

spectral::Sparsity SparsityOf(const System& system) {
  spectral::Sparsity sparsity{.even_tables = expr::kUsesK};
  for (const CoupledBlock& block : system.blocks) sparsity.even_tables &= EvenAxes(block, system.setup.state);
  for (const System::Component& component : system.components) {
    if (!system.graph->components[component.field->tag].is_uniform) continue;
    sparsity.uniform_fields.insert({component.stored, system.fields.stored[component.stored].partner});
  }
  return sparsity;
}

void WriteStages(const System& system, const Stepper& stepper, bool with_estimate, Scheme& scheme) {
  StageWriter step(system, scheme);
  // The stages of one step sample too few times to judge an arbitrary function of t.
  const bool stages_estimate =
      with_estimate && std::ranges::none_of(system.Rates(), [](Term rate) { return rate.Uses(expr::kUsesClock); });
  if (!stepper.is_explicit && !system.HasTerm([](Term, Term) { return true; })) {
    WriteExactStep(step);
    if (with_estimate) scheme.estimate = ZeroEstimate(system, scheme);
  } else if (stepper.tableau != nullptr && stages_estimate) {
    scheme.estimate =
        SlopeEstimate(system, scheme, WriteKeepingSlopes(step, stepper.tableau(step)), step.z.Exponential(1));
  } else if (stepper.tableau != nullptr) {
    WriteInTwoCopies(step, stepper.tableau(step));
  } else if (stepper.stages != nullptr) {
    stepper.stages(step, stages_estimate);
    scheme.is_multistep = stepper.is_multistep;
    if (stages_estimate) scheme.estimate = EmbeddedEstimate(system, scheme);
  } else {
    WriteStrang(system, step.z, scheme);
  }
  if (with_estimate && !scheme.estimate) scheme.estimate = DoublingEstimate(system, scheme);
  if (stepper.response != nullptr && system.HasTerm(IsAddedNoise)) step.GiveNoiseItsVariance(stepper.response(step));
}

}  // namespace

Scheme MakeScheme(const System& system, const std::string& name, bool with_estimate) {
  const Grid& grid = system.graph->grid;
  if (name.empty()) return MakeScheme(system, StepperNames(grid).front(), with_estimate);
  if (!std::ranges::contains(StepperNames(grid), name)) {
    const bool is_known = std::ranges::contains(StepperNames(), name) || std::ranges::contains(ImexNames(), name);
    throw InputError(is_known ? fmt::format("a grid {} a chebyshev axis takes the steppers {}",
                                            grid.HasChebyshevAxis() ? "with" : "without",
                                            fmt::join(StepperNames(grid), ", "))
                              : fmt::format("unknown stepper '{}'; {}", name, SuggestName(name, StepperNames(grid))));
  }
  if (grid.HasChebyshevAxis()) return MakeImexScheme(system, name, with_estimate);
  const auto stepper = std::ranges::find(Steppers(), name, &Stepper::name);
  const auto is_multiplied_noise = [](Term source, Term symbol) {
    return HoldsWhiteNoise(source) && !IsAddedNoise(source, symbol);
  };
  if (stepper->is_multistep && !with_estimate && system.HasTerm(is_multiplied_noise)) {
    Scheme scheme = MakeScheme(system, "etdrk2", false);
    scheme.remarks = {
        fmt::format("etdrk2 runs in place of {}, which cannot give noise that multiplies a field its meaning", name)};
    return scheme;
  }
  Scheme scheme{.order = stepper->order,
                .is_explicit = stepper->is_explicit,
                .stability_radius = stepper->stability_radius,
                .step = system.Step(),
                .step_ratio = system.graph->ClockParameter("dt/dt_last")};
  scheme.task.sparsity = SparsityOf(system);
  WriteStages(system, *stepper, with_estimate, scheme);
  return scheme;
}

bool IsExplicit(const std::string& stepper) {
  const auto found = std::ranges::find(Steppers(), stepper, &Stepper::name);
  return found != Steppers().end() && found->is_explicit;
}

}  // namespace nablacl::solve

std::vector<std::string> nablacl::StepperNames(const Grid& grid) {
  if (grid.HasChebyshevAxis()) return solve::ImexNames();
  std::vector<std::string> names;
  for (const solve::Stepper& stepper : solve::Steppers()) names.emplace_back(stepper.name);
  return names;
}
