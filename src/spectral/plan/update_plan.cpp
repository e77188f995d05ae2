#include "spectral/plan/update_plan.hpp"

#include <algorithm>
#include <set>

#include "expr/graph/algebra.hpp"
#include "spectral/plan/workload.hpp"

namespace nablacl::spectral {
namespace {

std::vector<UpdatePlan::Temporary> PlanTemporaries(const RoundContext& context, KernelArguments& arguments) {
  std::vector<UpdatePlan::Temporary> temporaries;
  for (const Term& forward : context.round.forwards) {
    if (!context.schedule.temporaries.contains(forward)) continue;
    const Term value = forward->arguments.size() > 1 ? forward + forward[1] : forward;
    arguments.AddLoads(context, WithoutOwnForwards(context, LoadsOf(context, value)));
    arguments.Add(TemporaryArray(context, forward));
    temporaries.push_back({forward, value});
  }
  return temporaries;
}

/// Which assignments of a variant are handed over, and which are stored.
std::vector<UpdatePlan::Result> RouteResults(const RoundContext& context, std::size_t variant,
                                             std::optional<int> handed) {
  const auto& variants = context.round.variants;
  if (variants.empty()) return {};
  const bool hands_input = handed && variant + 1 < variants.size();
  const std::set<int> passing = hands_input ? PassingFields(context.schedule, variant) : std::set<int>();
  std::vector<UpdatePlan::Result> results;
  for (const auto& [target, value] : variants[variant]) {
    const bool is_input = hands_input && target.buffer == context.schedule.inputs[variant + 1];
    results.push_back({.target = target,
                       .value = value,
                       .is_handed_over = is_input && target.field < *handed,
                       .is_stored = !is_input || !passing.contains(target.field)});
  }
  return results;
}

UpdatePlan::Variant PlanVariant(const RoundContext& context, std::size_t index, std::optional<int> handed,
                                KernelArguments& arguments) {
  UpdatePlan::Variant variant{.results = RouteResults(context, index, handed)};
  std::vector<Term> values = context.round.SumsModes() ? OperandsOf(context.round.reductions) : std::vector<Term>();
  const std::size_t sums = values.size();
  for (const UpdatePlan::Result& result : variant.results) values.push_back(result.value);
  const Workload workload = WorkloadOf(context, values);
  for (std::size_t i = 0; i < values.size(); ++i) {
    arguments.AddLoads(context, WithoutOwnForwards(context, workload.loads[i]));
    for (const Term& load : workload.loads[i]) {
      if (load.Is(Op::kModes)) variant.reads.push_back(load);
    }
    if (i >= sums && variant.results[i - sums].is_stored)
      arguments.AddStateCopy(context.setup, variant.results[i - sums].target);
  }
  return variant;
}

}  // namespace

int UpdatePlan::MostReads() const {
  std::size_t most = 1;
  for (const Variant& variant : variants) most = std::max(most, variant.reads.size());
  return static_cast<int>(most);
}

UpdatePlan PlanUpdate(const RoundContext& context, std::optional<int> handed, KernelArguments& arguments) {
  UpdatePlan plan{.handed = handed.value_or(0)};
  if (!handed) plan.temporaries = PlanTemporaries(context, arguments);
  for (std::size_t index = 0; index < std::max<std::size_t>(context.round.variants.size(), 1); ++index)
    plan.variants.push_back(PlanVariant(context, index, handed, arguments));
  return plan;
}

}  // namespace nablacl::spectral
