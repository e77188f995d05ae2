#include "spectral/plan/pass_plan.hpp"

#include <algorithm>

namespace nablacl::spectral {
namespace {

SweepShape ShapeSweeps(const RoundContext& context) {
  const Setup& setup = context.setup;
  const bool is_cpu = setup.device.type == DeviceType::kCpu && setup.shape != Shape::kGpu;
  const int group = is_cpu ? 1 : static_cast<int>(std::min<std::size_t>(256, setup.device.max_work_group_size));
  // A CPU core is fastest on a long run of its own. On a GPU, a few elements for each work-item leave a reduction
  // fewer partial results.
  return {group, group == 1 ? 512 : group * (context.round.reductions.empty() ? 1 : 8)};
}

void PlanModeSweep(const RoundContext& context, RoundWork& work) {
  work.update = PlanUpdate(context, std::nullopt, work.arguments);
  work.sweeps_modes = true;
  if (context.round.SumsModes()) work.partials = work.sweep.GroupsFor(context.SweptCells());
}

PassPlan PlanRound(const RoundContext& context, bool inherits_first_pass, bool bundles) {
  const Setup& setup = context.setup;
  PassPlan plan{.work = {.sweep = ShapeSweeps(context)}};
  RoundWork& work = plan.work;
  work.arguments.Add(
      {BufferUse::Kind::kOwn, "scalars", "real", 0, {context.schedule.scalars.size() * setup.RealBytes()}});
  if (!context.round.columns.empty()) {
    plan.passes = PlanColumns(context, work.arguments);
  } else if (!context.round.HasPoints()) {
    PlanModeSweep(context, work);
  } else if (setup.shape == Shape::kCpu) {
    plan.passes = PlanCpuPasses(context, inherits_first_pass, work);
  } else if (setup.shape == Shape::kGpu && WhyNotOnGpu(setup, context.band).empty()) {
    plan.passes = PlanGpuPasses(context, inherits_first_pass, work);
  } else {  // also for a convolution's longer lines, if they do not fit the GPU
    plan.passes = PlanLibraryPasses(context, bundles, work);
  }
  const std::size_t partial_bytes = work.partials * context.round.reductions.size() * setup.RealBytes();
  work.arguments.Add({BufferUse::Kind::kWork, "partials", "real", 0, {partial_bytes}});
  return plan;
}

}  // namespace

const FusedPasses* PassPlan::Fused() const {
  if (const auto* cpu = std::get_if<CpuPasses>(&passes)) return &cpu->fused;
  if (const auto* gpu = std::get_if<GpuPasses>(&passes)) return &gpu->fused;
  return nullptr;
}

std::vector<PassPlan> PlanPasses(const Setup& setup, const Schedule& schedule) {
  std::vector<PassPlan> plans;
  for (std::size_t index = 0; index < schedule.rounds.size(); ++index) {
    const RoundContext context(setup, schedule, index);
    const FusedPasses* before = index > 0 ? plans.back().Fused() : nullptr;
    const bool inherits_first_pass = before != nullptr && before->chaining != Chaining::kNone;
    PassPlan plan = PlanRound(context, inherits_first_pass, /*bundles=*/false);
    if (!plan.work.arguments.Fit(setup)) plan = PlanRound(context, inherits_first_pass, /*bundles=*/true);
    plan.work.arguments.Close(setup);
    plans.push_back(std::move(plan));
  }
  return plans;
}

}  // namespace nablacl::spectral
