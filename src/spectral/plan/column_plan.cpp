#include "spectral/plan/column_plan.hpp"

#include <algorithm>
#include <ranges>

#include "spectral/plan/workload.hpp"

namespace nablacl::spectral {

std::vector<Term> ValuesOf(const ColumnSweep& sweep) {
  auto values = sweep.variables | std::views::values | std::ranges::to<std::vector>();
  for (const Assignment& store : sweep.stores) values.push_back(store.value);
  return values;
}

ColumnPlan PlanColumns(const RoundContext& context, KernelArguments& arguments) {
  const Setup& setup = context.setup;
  // A GPU has few columns for its size. So groups are small.
  const bool is_cpu = setup.device.type == DeviceType::kCpu && setup.shape != Shape::kGpu;
  ColumnPlan plan{.columns = setup.state.dimensions == 1 ? 1 : setup.Columns(setup.state),
                  .group = is_cpu ? 1 : static_cast<int>(std::min<std::size_t>(32, setup.device.max_work_group_size))};
  for (const ColumnSweep& sweep : context.round.columns | std::views::join) {
    std::vector<Term>& reads = plan.reads.emplace_back();
    for (const std::vector<Term>& loads : WorkloadOf(context, ValuesOf(sweep)).loads) {
      arguments.AddLoads(context, loads);
      std::ranges::copy_if(loads, std::back_inserter(reads), [](const Term& load) { return load.Is(Op::kModes); });
    }
    for (const Assignment& store : sweep.stores) arguments.AddStateCopy(setup, store.target);
    for (const Term& variable : sweep.variables | std::views::keys)
      plan.variables = std::max(plan.variables, variable->tag);
  }
  return plan;
}

}  // namespace nablacl::spectral
