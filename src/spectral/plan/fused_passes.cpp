#include "spectral/plan/fused_passes.hpp"

#include <algorithm>
#include <ranges>

#include "spectral/plan/workload.hpp"

namespace nablacl::spectral {
namespace {

void AddSources(const RoundContext& context, const std::vector<Term>& fields, KernelArguments& arguments) {
  for (const Term& field : fields) arguments.AddLoads(context, LoadsOf(context, field));
}

/// Adds what the next pass loads besides the values that it is handed, and returns how many those are.
int PlanHandOver(const RoundContext& context, const std::vector<Term>& next_fields, KernelArguments& arguments) {
  int handed = context.Repeats() ? 0 : context.forwards;
  for (const Term& field : next_fields) {
    for (const Term& load : WithoutOwnForwards(context, LoadsOf(context, field))) {
      if (context.IsNextInput(load)) {
        handed = std::max(handed, FieldRefOf(load).field + 1);
      } else {
        arguments.AddLoads(context, {load});
      }
    }
  }
  return handed;
}

}  // namespace

std::vector<Term> FusedPasses::SourcesAlong(const RoundContext& context, int axis) const {
  return inherits_first_pass && axis == context.last_axis ? std::vector<Term>() : fields.passes[axis].carried;
}

bool CanRunStages(const RoundContext& context, bool has_whole_grid) {
  const Round& round = context.round;
  return (context.last_axis == 0 || has_whole_grid) && round.reductions.empty() && !round.variants.empty() &&
         context.forwards > 0 && !context.setup.takes_views;
}

bool StoresRowsAsTheyAre(const RoundContext& context) {
  const Round& round = context.round;
  const auto only_waits = [&](const Term& forward) {
    return forward->arguments.size() == 1 && context.schedule.temporaries.contains(forward);
  };
  return context.last_axis == 0 && context.forwards > 0 && round.variants.empty() &&
         std::ranges::all_of(round.forwards, only_waits);
}

void PlanFusedWork(const RoundContext& context, const FusedPasses& passes, bool transposes, RoundWork& work) {
  KernelArguments& arguments = work.arguments;
  for (int axis = context.last_axis; axis > 0; --axis)
    AddSources(context, passes.SourcesAlong(context, axis), arguments);
  std::optional<int> handed;
  if (passes.chaining == Chaining::kHandOver) {
    handed = PlanHandOver(context, passes.fields.next.carried, arguments);
  } else {
    AddSources(context, passes.fields.next.carried, arguments);
  }
  AddSources(context, passes.fields.along_x, arguments);
  work.pointwise = PlanPointwise(context, transposes, arguments);
  for (const RowStream::Step& step : passes.stream.steps) {
    for (const auto* results : {&step.work.values, &step.work.reductions, &step.work.written})
      AddSources(context, *results | std::views::values | std::ranges::to<std::vector>(), arguments);
  }
  work.update = PlanUpdate(context, handed, arguments);
  work.sweeps_modes =
      context.last_axis == 0 && context.forwards > 0 && !passes.runs_stages && !StoresRowsAsTheyAre(context);
  if (!passes.runs_stages) return;
  // The kernel itself points its input at each stage's state copy.
  for (const int input : context.schedule.inputs) arguments.AddStateCopy(context.setup, {input});
  arguments.AddStateCopy(context.setup, {FieldRef::kInput});
}

// Each field is written once and read once.
std::size_t TrafficOf(const RoundContext& context, const CarriedFields& fields, int first_axis) {
  const Setup& setup = context.setup;
  const Band& band = context.band;
  std::size_t cells = 0;
  for (int axis = std::max(first_axis, 1); axis <= context.last_axis; ++axis) {
    const std::size_t lines = std::size_t{1} * band[2].points * (axis == 2 ? band[1].modes : band[1].points);
    cells += 2 * lines * setup.CellsOf(band) * (fields.Along(axis) + context.forwards) / setup.split.Ranks();
  }
  return cells * setup.CellBytes();
}

}  // namespace nablacl::spectral
