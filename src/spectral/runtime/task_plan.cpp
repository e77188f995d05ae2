#include "spectral/runtime/task_plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "spectral/columns/column_jobs.hpp"
#include "spectral/plan/describe.hpp"

namespace nablacl::spectral {
namespace {

std::size_t BytesForEachRank(const Commands& commands) {
  std::size_t bytes = 0;
  for (const Command& command : commands) {
    if (const auto* exchange = std::get_if<StartExchange>(&command)) bytes += exchange->parcel.Bytes();
  }
  return bytes;
}

}  // namespace

TaskPlan::TaskPlan(const Setup& engine_setup, Task task) : setup(engine_setup), points(setup) {
  for (const Task& first : ExtractColumnJobs(task, setup.state)) earlier.emplace_back(setup, first);
  column_fields = task.column_fields;
  schedule = MakeSchedule(task);
  scalars = task.scalars;
  for (const PassPlan& plan : PlanPasses(setup, schedule)) {
    const RoundContext context(setup, schedule, rounds.size());
    RoundPlan& round = rounds.emplace_back(RoundPlan{EmitProgram(context, plan), plan, ListCommands(context, plan)});
    if (const FusedPasses* fused = plan.Fused()) round.traffic = fused->traffic;
    round.exchanged = BytesForEachRank(round.commands) * (setup.split.Ranks() - 1);
  }
}

BufferSizes TaskPlan::Sizes(BufferUse::Kind kind) const {
  BufferSizes sizes;
  for (const TaskPlan& first : earlier) {
    for (const auto& [name, bytes] : first.Sizes(kind)) sizes[name] = std::max(sizes[name], bytes);
  }
  for (const RoundPlan& round : rounds) {
    for (const BufferUse& use : round.plan.work.arguments.buffers) {
      for (std::size_t piece = 0; use.kind == kind && piece < use.pieces.Count(); ++piece) {
        std::size_t& size = sizes[NameOfPiece(use, piece)];
        size = std::max({size, use.pieces.BytesOf(piece), sizeof(double)});
      }
    }
  }
  return sizes;
}

bool TaskPlan::TakesMembers() const {
  const auto is_whole = [](const BufferUse& use) { return use.pieces.Count() == 1; };
  for (const auto& [round, plan] : std::views::zip(schedule.rounds, rounds)) {
    if ((!round.is_constant || setup.IsEnsemble()) && round.HasPoints() && plan.plan.Fused() == nullptr) return false;
    if (!std::ranges::all_of(plan.plan.work.arguments.buffers, is_whole)) return false;
  }
  return setup.split.IsAlone() &&
         (earlier.empty() || (setup.IsEnsemble() && std::ranges::all_of(earlier, &TaskPlan::TakesMembers)));
}

std::size_t TaskPlan::MembersAtOnce(std::size_t members) const {
  constexpr std::size_t kMostMembers = 1 << 15;  // that a launch takes on any device
  if (members == 1 || !TakesMembers()) return 1;
  std::size_t bytes = 1;
  for (const auto& buffer : Sizes(BufferUse::Kind::kWork)) bytes += MemberStep(buffer.first);
  const DeviceInfo& device = setup.device;
  std::size_t count = (device.IsGpu() ? 512UZ << 20 : 8 << 20) / bytes;
  // On a line, a launch runs many steps. On a larger grid each core takes few members, which stay in its cache.
  if (setup.IsEnsemble() && !device.IsGpu()) {
    const std::size_t each = setup.state.dimensions == 1 ? kMostMembers : (1UZ << 20) / bytes;
    count = device.compute_units * std::max<std::size_t>(each, 1);
  }
  if (setup.tuning.members > 0) count = setup.tuning.members;
  count = std::min({count, kMostMembers, std::min(setup.BufferLimit(), device.global_memory_bytes / 4) / bytes});
  return std::min(members, std::max(count / setup.member_multiple, 1UZ) * setup.member_multiple);
}

BufferSizes TaskPlan::Sizes(BufferUse::Kind kind, std::size_t at_once) const {
  BufferSizes sizes = Sizes(kind);
  const std::size_t room = setup.IsEnsemble() && kind == BufferUse::Kind::kOwn
                               ? setup.MemberRoom()
                               : CeilDivide(at_once, setup.member_multiple) * setup.member_multiple;
  for (auto& [name, bytes] : sizes) {
    if (room > 1) bytes = std::max(bytes, room * MemberStep(name));
  }
  return sizes;
}

std::size_t TaskPlan::MemberStep(const std::string& buffer) const {
  constexpr std::size_t kAlignment = 256;
  std::size_t bytes = 0;
  for (const TaskPlan& first : earlier) bytes = std::max(bytes, first.MemberStep(buffer));
  for (const auto& [round, plan] : std::views::zip(schedule.rounds, rounds)) {
    for (const BufferUse& use : plan.plan.work.arguments.buffers) {
      // The members of an ensemble may differ in the kernel of a convolution too.
      const bool is_shared = (use.is_common || round.is_constant) && !setup.IsEnsemble();
      if (use.name == buffer && !is_shared) bytes = std::max(bytes, use.pieces.bytes);
    }
  }
  return CeilDivide(bytes, kAlignment) * kAlignment;
}

bool TaskPlan::UsesStateCopy(int index) const {
  const auto is_it = [&](const BufferUse& use) {
    return use.kind == BufferUse::Kind::kStateCopy && use.index == index;
  };
  return std::ranges::any_of(
      rounds, [&](const RoundPlan& round) { return std::ranges::any_of(round.plan.work.arguments.buffers, is_it); });
}

std::vector<std::string> DescribePasses(const TaskPlan& task) {
  std::vector<std::string> lines;
  for (std::size_t index = 0; index < task.rounds.size(); ++index) {
    std::vector<std::string> round = DescribeRound({task.setup, task.schedule, index}, task.rounds[index].plan);
    round.front().insert(0, fmt::format("round {}: ", index + 1));
    lines.insert(lines.end(), round.begin(), round.end());
  }
  return lines;
}

std::string NameOfPiece(const BufferUse& use, std::size_t piece) {
  return piece == 0 ? use.name : fmt::format("{}, piece {}", use.name, piece + 1);
}

}  // namespace nablacl::spectral
