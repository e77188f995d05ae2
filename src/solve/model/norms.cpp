#include "solve/model/norms.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <ranges>
#include "expr/graph/algebra.hpp"

namespace nablacl::solve {

using namespace expr;

ModeList ListModes(const System& system, std::size_t owner, const std::function<Term(int)>& of,
                   std::optional<std::size_t> component) {
  ModeList list;
  for (std::size_t i = 0; i < system.components.size(); ++i) {
    if (system.components[i].owner != owner || component.value_or(i) != i) continue;
    const int stored = system.components[i].stored, partner = system.fields.stored[stored].partner;
    list.modes.push_back(of(stored));
    if (partner != stored) list.modes.push_back(of(partner));
    list.weight = partner != stored ? 0.5 : 1;
  }
  return list;
}

NormScale::NormScale(const System& system, const std::string& name)
    : system_(&system), parameter_(system.graph->MemberParameter("scale of " + name)), values_(system.Members()) {
  for (std::size_t member = 0; member < values_.size(); ++member) Fit(member, 1);
}

Term NormScale::Density(const ModeList& list) const {
  Term sum = parameter_.Constant(0);
  for (const Term& modes : list.modes) sum = sum + Norm(Grouped(parameter_ * modes));
  return list.weight * sum;
}

Term NormScale::AbsoluteSum(const ModeList& list) {
  Term sum = list.modes.front().Constant(0);
  for (const Term& modes : list.modes) sum = sum + Modulus({Re(modes)}) + Modulus({Im(modes)});
  return SumOverAll(sum);
}

bool NormScale::Fit(std::size_t member, double absolute_sum) {
  if (!std::isfinite(absolute_sum)) return true;
  // Few values, so that a field seldom passes from one to the next. Single precision aims above 1, to leave room for
  // the squares of small errors.
  const bool is_double = system_->setup.precision == Precision::kDouble;
  const double rung = is_double ? 256 : 16, aim = is_double ? 0 : 16, most = is_double ? 1000 : 120;
  const double exponent = absolute_sum > 0 ? rung * std::rint(std::log2(absolute_sum) / rung) : 0;
  const double wanted = std::exp2(std::clamp(aim - exponent, -most, most));
  return std::exchange(values_[member], wanted) == wanted;
}

Term SumOverAll(Term density) { return density.Is(0.0) ? density : spectral::ModeSum(density); }

Term SumAtMean(Term density) {
  return SumOverAll(Choose(density->graph->SquaredWavenumber(), density.Constant(0), density));
}

Term SumOverRest(Term density) {
  return SumOverAll(Choose(density->graph->SquaredWavenumber(), density, density.Constant(0)));
}

Norms::Norms(const OpenclBackend& backend, const System& system, const std::vector<Request>& requests,
             spectral::Workspace& workspace)
    : members_(system.Members()),
      task_(backend, spectral::TaskPlan(system.setup, TaskOf(system, requests)), *system.values, workspace) {}

spectral::Task Norms::TaskOf(const System& system, const std::vector<Request>& requests) {
  spectral::Task task;
  for (const auto& [list, weights] : requests) {
    const Term density = scales_.emplace_back(system, "norm " + std::to_string(weights_.size())).Density(list);
    task.scalars.insert(task.scalars.end(), {NormScale::AbsoluteSum(list), SumAtMean(density), SumOverRest(density)});
    for (const Term& weight : weights) task.scalars.push_back(SumOverAll(weight * density));
    weights_.push_back(weights.size());
  }
  return task;
}

std::vector<Norms::Result> Norms::operator()(std::span<const spectral::StateCopy> copies) {
  for (const NormScale& scale : scales_) scale.Set();
  task_.Run({.copies = copies});
  auto sum = task_.ReadScalars().begin();
  std::vector<Result> results;
  bool fits = true;
  results.reserve(members_ * scales_.size());
  for (std::size_t member = 0; member < members_; ++member) {
    for (const auto& [scale, weights] : std::views::zip(scales_, weights_)) {
      Result& result = results.emplace_back(Result{.is_finite = std::isfinite(*sum)});
      fits = scale.Fit(member, *sum++) && fits;
      result.size.mean = scale.Root(member, *sum++);
      result.size.variation = scale.Root(member, *sum++);
      for (std::size_t weight = 0; weight < weights; ++weight) result.weighted.push_back(scale.Root(member, *sum++));
    }
  }
  return fits ? results : (*this)(copies);
}

}  // namespace nablacl::solve
