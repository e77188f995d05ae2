#include "spectral/plan/pointwise_plan.hpp"

#include <algorithm>

#include "expr/graph/algebra.hpp"
#include "spectral/plan/workload.hpp"

namespace nablacl::spectral {
namespace {

constexpr int kLongWork = 64;  // statements

void AddAccess(PointwisePlan& plan, const BufferUse& array, bool is_written, bool transposes) {
  using enum ArrayAccess::Way;
  const ArrayAccess::Way way = array.pieces.Count() > 1 ? kInPieces : transposes ? kTransposed : kDirect;
  plan.accesses.push_back({array.name, is_written, way, plan.TransposedLines()});
}

bool CallsFunctions(const Workload& workload) {
  return std::ranges::any_of(workload.operations, [](Term node) {
    return node.Is(Op::kUserCall) || (node.Is(Op::kCall) && !IsCall(node, "fabs"));
  });
}

}  // namespace

const ArrayAccess& PointwisePlan::AccessTo(const std::string& array, bool is_written) const {
  const auto found = std::ranges::find_if(
      accesses, [&](const ArrayAccess& access) { return access.array == array && access.is_written == is_written; });
  return accesses.at(found - accesses.begin());
}

int PointwisePlan::TransposedLines() const {
  return static_cast<int>(std::ranges::count(accesses, ArrayAccess::Way::kTransposed, &ArrayAccess::way));
}

PointwisePlan PlanPointwise(const RoundContext& context, bool transposes, KernelArguments& arguments) {
  const Round& round = context.round;
  std::vector<Term> values = OperandsOf(round.forwards);
  for (const Term& reduction : round.reductions) values.push_back(reduction[0]);
  const std::size_t first_written = values.size();
  std::vector<BufferUse> targets;
  for (const Term& store : round.stores) {
    values.push_back(store[0]);
    targets.push_back(TemporaryArray(context, store));
  }
  for (const auto& [array, value] : round.outputs) {
    values.push_back(value);
    targets.push_back(CallersArray(context.setup, array));
  }

  const Workload workload = WorkloadOf(context, values);
  PointwisePlan plan;
  for (std::size_t i = 0; i < values.size(); ++i) {
    arguments.AddLoads(context, workload.loads[i]);
    for (const Term& load : workload.loads[i]) {
      if (load.Is(Op::kStored)) AddAccess(plan, TemporaryArray(context, load), false, transposes);
      if (load.Is(Op::kArray)) AddAccess(plan, CallersArray(context.setup, load->tag), false, transposes);
    }
    if (i < first_written) continue;
    const BufferUse& target = targets[i - first_written];
    arguments.Add(target);
    AddAccess(plan, target, true, transposes);
    plan.written.push_back({values[i], target.name});
  }
  plan.is_short = !CallsFunctions(workload) && (transposes || plan.accesses.empty()) && workload.statements < kLongWork;
  return plan;
}

}  // namespace nablacl::spectral
