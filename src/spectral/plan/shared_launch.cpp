#include "spectral/plan/shared_launch.hpp"

#include <algorithm>
#include <numeric>

#include "codegen/device_profile.hpp"
#include "expr/graph/algebra.hpp"

namespace nablacl::spectral {
namespace {

bool MayShare(const RoundContext& context, const GpuPasses& passes) {
  const Setup& setup = context.setup;
  const bool is_small = setup.PointsOfAll(context.band) * setup.RealBytes() <=
                        codegen::ProfileOf(setup.device).fitted.shared_launch_bytes;
  const bool is_safe = setup.device.TakesPtx() || setup.device.platform == "Oclgrind";
  if (!is_safe || !setup.tuning.one_launch.value_or(is_small && setup.device.TakesPtx())) return false;
  std::vector<Term> values;
  for (const auto& variant : context.round.variants) {
    for (const Assignment& assignment : variant) values.push_back(assignment.value);
  }
  return context.schedule.rounds.size() == 1 && setup.split.IsAlone() && !setup.takes_views && passes.first_inverse &&
         !passes.updates.empty() && passes.fused.arrays.chunks.size() == 1 && !values.empty() &&
         !Contains(values, Op::kReduce);
}

}  // namespace

std::optional<GpuPasses::SharedLaunch> PlanSharedLaunch(const RoundContext& context, GpuPasses& passes) {
  constexpr int kMostItems = 512;
  if (!MayShare(context, passes)) return std::nullopt;
  const DeviceInfo& device = context.setup.device;
  GpuPasses shared = passes;
  GroupShape& rows = shared.rows.shape;
  GpuPasses::SharedLaunch launch{.items = rows.teams * rows.line.threads};
  for (const GpuPasses::Pass& pass : ListPasses(context, shared)) {
    if (pass.axis > 0) launch.items = std::lcm(launch.items, pass.shape.Items());
  }
  if (launch.items > std::min(kMostItems, static_cast<int>(device.max_work_group_size))) return std::nullopt;
  rows.lines = launch.items / rows.line.threads;
  for (const GpuPasses::Pass& pass : ListPasses(context, shared)) {
    const std::size_t together = launch.items / pass.shape.Items();
    if (pass.groups % together != 0) return std::nullopt;
    launch.local_bytes = std::max(launch.local_bytes, together * pass.shape.LocalBytes());
    launch.groups = std::max(launch.groups, pass.groups / together);
  }
  if (launch.local_bytes + kCompilerLocalBytes > device.local_memory_bytes) return std::nullopt;
  passes.rows = shared.rows;
  return launch;
}

}  // namespace nablacl::spectral
