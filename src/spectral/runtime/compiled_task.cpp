#include "spectral/runtime/compiled_task.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "spectral/runtime/device_arrays.hpp"

namespace nablacl::spectral {
namespace {

/// Ranks run the same programs, or their parcels would not match.
void CheckRanksAgree(const TaskPlan& plan) {
  if (plan.setup.split.IsAlone()) return;
  std::size_t digest = 0;
  for (const RoundPlan& round : plan.rounds) digest = digest * 31 + std::hash<std::string>()(round.source);
  const std::vector<std::size_t> all = plan.setup.communicator.AllGather(std::vector{digest});
  const auto other = std::ranges::find_if(all, [&](std::size_t each) { return each != all.front(); });
  if (other == all.end()) return;
  throw InputError(fmt::format("ranks 0 and {} differ in their problems or their kinds of device; all need the same",
                               other - all.begin()));
}

}  // namespace

CompiledTask::CompiledTask(const OpenclBackend& backend, const TaskPlan& plan, const expr::Values& values,
                           Workspace& workspace, std::size_t members)
    : backend_(backend),
      precision_(plan.setup.precision),
      values_(&values),
      members_(plan.setup.members),
      scalar_step_(plan.MemberStep("scalars") / plan.setup.RealBytes()),
      scalar_indices_(plan.schedule.scalars),
      scalars_(plan.scalars, values),
      inputs_(plan.schedule.inputs) {
  CheckRanksAgree(plan);
  if (plan.column_fields > 0) columns_ = &workspace.ReserveColumns(backend, plan.setup, plan.column_fields);
  if (members == 0) members = plan.MembersAtOnce(members_);
  for (std::size_t first = 0; first < members_; first += members)
    groups_.push_back({first, std::min(members, members_ - first)});
  earlier_.reserve(plan.earlier.size());
  for (const TaskPlan& first : plan.earlier) earlier_.emplace_back(backend, first, values, workspace, members);
  for (const auto& [name, bytes] : plan.Sizes(BufferUse::Kind::kOwn, members))
    own_[name] = AllocateZeros(backend, name, bytes);
  for (const auto& [name, bytes] : plan.Sizes(BufferUse::Kind::kWork, members)) workspace.Reserve(backend, name, bytes);
  for (const auto& [name, bytes] : plan.Sizes(BufferUse::Kind::kShared))
    workspace.ReserveShared(backend, plan.setup.communicator, name, bytes);
  for (std::size_t index = 0; index < plan.rounds.size(); ++index)
    rounds_.emplace_back(backend, plan, index, values, own_, workspace);
}

void CompiledTask::Execute(const CompiledRound& round, const RunArguments& arguments, int stages) {
  // The last round's successor belongs to the next stage, and a step's last stage has none.
  const int next_variant = arguments.variant + (&round == &rounds_.back() ? 1 : 0);
  has_first_pass_ = round.Execute(
      {.arguments = arguments,
       .input = inputs_[arguments.variant],
       .next_input = next_variant < std::ssize(inputs_) ? std::optional(inputs_[next_variant]) : std::nullopt,
       .has_first_pass = std::exchange(has_first_pass_, false),
       .stages = stages});
}

void CompiledTask::Run(RunArguments arguments) {
  for (const Slab group : groups_) {
    if (members_ > 1) arguments.members = group;
    Queue(arguments);
    Flush();
  }
}

void CompiledTask::Queue(const RunArguments& arguments) {
  if (columns_ == nullptr) return QueueRounds(arguments);
  std::vector<StateCopy> copies(arguments.copies.begin(), arguments.copies.end());
  copies.resize(FieldRef::kMostCopies);
  copies[FieldRef::kColumns] = *columns_;
  RunArguments with_columns = arguments;
  with_columns.copies = copies;
  for (CompiledTask& first : earlier_) {
    first.QueueRounds(with_columns);
    first.Flush();
  }
  QueueRounds(with_columns);
  Flush();
}

void CompiledTask::QueueRounds(const RunArguments& arguments) {
  if (arguments.variant == 0) has_first_pass_ = false;  // the step before may have been left unfinished
  for (CompiledRound& round : rounds_) {
    // The stages of one launch share their uniforms, and draw one sample of noise after another.
    const bool has_changed = round.IsOutdated(arguments.members);
    const auto steps_held = static_cast<std::uint32_t>((first_held_.variant + held_) / std::ssize(inputs_));
    if (has_changed || arguments.draw != first_held_.draw + steps_held ||
        arguments.members.first != first_held_.members.first)
      Flush();
    if (has_changed) round.SetUniforms(arguments.members);
    if (round.RunsStages() && rounds_.size() == 1) {
      if (held_++ == 0) first_held_ = arguments;
    } else if (!round.IsConstant() || has_changed) {
      Execute(round, arguments, 1);
    }
  }
}

void CompiledTask::Flush() {
  if (held_ > 0) Execute(rounds_.front(), first_held_, std::exchange(held_, 0));
}

void CompiledTask::ForgetKernels() {
  for (CompiledRound& round : rounds_) round.ForgetUniforms();
}

bool CompiledTask::IsOutdated() {
  return std::ranges::any_of(earlier_, &CompiledTask::IsOutdated) ||
         std::ranges::any_of(rounds_, [&](CompiledRound& round) { return round.IsOutdated({0, members_}); });
}

const std::vector<double>& CompiledTask::ReadScalars() {
  Flush();
  std::vector<double> reduced;
  if (!scalar_indices_.empty())
    reduced =
        ReadReals(backend_, precision_, own_.at("scalars"), 0, (members_ - 1) * scalar_step_ + scalar_indices_.size());
  results_.clear();
  values_->ForMembers(0, members_, [&](std::size_t member) {
    const std::size_t first = member * scalar_step_;
    results_.append_range(
        scalars_([&reduced, &first, this](const Term& sum) { return reduced[first + scalar_indices_.at(sum)]; }));
  });
  return results_;
}

}  // namespace nablacl::spectral
