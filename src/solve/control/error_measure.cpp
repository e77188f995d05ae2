#include "solve/control/error_measure.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "expr/graph/algebra.hpp"

namespace nablacl::solve {
namespace {

using spectral::Modes;

/// What the task sums for each field, in order.
struct Measured {
  static constexpr int kScalars = 8;

  FieldSize after, before, error;
  double change_of_mean = 0;
};

double Ratio(double error, double allowed) { return error > 0 ? error / allowed : 0; }

}  // namespace

ErrorMeasure::ErrorMeasure(const OpenclBackend& backend, const System& system, const Scheme& scheme,
                           spectral::Workspace& workspace)
    : system_(system),
      scheme_(scheme),
      rounding_(system),
      task_(backend, spectral::TaskPlan(system.setup, MakeTask()), *system.values, workspace) {}

spectral::Task ErrorMeasure::MakeTask() {
  const Estimate& estimate = *scheme_.estimate;
  spectral::Task task{.sparsity = scheme_.task.sparsity};
  for (std::size_t owner = 0; owner < system_.infos.size(); ++owner) {
    const NormScale& scale = scales_.emplace_back(system_, system_.infos[owner].name);
    const int earlier = system_.infos[owner].rate ? estimate.before : 0;
    const ModeList after = ListModes(system_, owner, 0), before = ListModes(system_, owner, earlier);
    const ModeList change = ListModes(system_, owner, [&](int field) {
      return Modes(*system_.graph, {0, field}) - Modes(*system_.graph, {earlier, field});
    });
    ModeList both = after;
    both.modes.insert(both.modes.end(), before.modes.begin(), before.modes.end());
    task.scalars.insert(task.scalars.end(), {NormScale::AbsoluteSum(both), SumAtMean(scale.Density(after)),
                                             SumOverRest(scale.Density(after)), SumAtMean(scale.Density(before)),
                                             SumOverRest(scale.Density(before)), estimate.squares[owner].of_mean,
                                             estimate.squares[owner].of_rest, SumAtMean(scale.Density(change))});
  }
  return task;
}

void ErrorMeasure::SetScales() const {
  for (const NormScale& scale : scales_) scale.Set();
}

std::optional<StepErrors> ErrorMeasure::operator()(std::span<const spectral::StateCopy> copies, double step,
                                                   double tolerance) {
  task_.Run({.copies = copies});
  const std::vector<double>& all = task_.ReadScalars();
  bool fits = true;
  system_.ForLiveMembers([&](std::size_t member) {
    for (std::size_t owner = 0; owner < scales_.size(); ++owner)
      fits = scales_[owner].Fit(member, system_.PartOf(all, member)[owner * Measured::kScalars]) && fits;
  });
  if (!fits) return std::nullopt;
  StepErrors worst;
  system_.ForLiveMembers([&](std::size_t member) {
    const StepErrors own = OfMember(member, system_.PartOf(all, member), step, tolerance);
    worst = {std::max(worst.strict, own.strict), std::max(worst.lenient, own.lenient),
             own.lenient > worst.lenient ? member : worst.worst_member};
  });
  return worst;
}

StepErrors ErrorMeasure::OfMember(std::size_t member, std::span<const double> sums, double step, double tolerance) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  std::vector<Measured> fields;
  std::vector<FieldSize> sizes;
  for (std::size_t owner = 0; owner < scales_.size(); ++owner) {
    const auto root = [&](int index) { return scales_[owner].Root(member, sums[owner * Measured::kScalars + index]); };
    fields.push_back({{root(1), root(2)}, {root(3), root(4)}, {root(5), root(6)}, root(7)});
    sizes.push_back(fields.back().after);
  }
  if (!std::ranges::all_of(sums, [](double sum) { return std::isfinite(sum); }))
    return StepErrors{kInfinity, kInfinity};

  const std::vector<double> roundings = rounding_.OfStep(sizes, step);
  StepErrors errors;
  for (std::size_t owner = 0; owner < fields.size(); ++owner) {
    const auto& [after, before, error, change_of_mean] = fields[owner];
    // The model errs on the large side, so it gets a margin only where the field is nothing but rounding.
    const double of_rate = (after.variation < 1000 * roundings[owner] ? 4 : 0.25) * roundings[owner];
    const double of_state = system_.Epsilon() * after.Whole();
    const double mean = std::min(std::max(after.mean, before.mean), 30 * change_of_mean);
    const double of_mean =
        Ratio(error.mean, std::max({tolerance * std::max(mean, after.variation), of_rate, 4 * of_state}));
    const double of_rest =
        Ratio(error.variation,
              std::max({tolerance * after.variation, of_rate, (scheme_.is_splitting ? 4 : 0.01) * of_state}));
    errors.strict = std::max(errors.strict, std::hypot(of_mean, of_rest));
    // One that a formula in t has just switched on grows as a power of its age, at first too short to measure.
    if (before.Whole() > (scheme_.estimate->whole ? after.Whole() / 2 : 0))
      errors.lenient = std::max(errors.lenient, Ratio(error.Whole(), std::max(tolerance * after.Whole(), of_rate)));
  }
  return errors;
}

}  // namespace nablacl::solve
