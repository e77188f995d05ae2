#include "solve/model/cut_survey.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include <ranges>
#include <set>
#include "expr/graph/algebra.hpp"
#include "expr/graph/nonlocal.hpp"
#include "solve/model/given_terms.hpp"

namespace nablacl::solve {

using namespace expr;

namespace {

constexpr std::size_t kScalars = 4;  // for each value: the mean's two parts, the mean square, and the largest part

bool Cuts(const System& system) {
  return system.setup.state != spectral::MakeBand(system.graph->grid, spectral::Space::kGrid);
}

/// The share of white noise that the cut keeps.
double KeptShareOfModes(const spectral::Band& band) {
  double share = 1;
  for (int axis = 0; axis < band.dimensions; ++axis)
    share *= std::min((2.0 * band[axis].limit + 1) / band[axis].length, 1.0);
  return band.reach > 0 ? share / 2 : share;
}

std::string WhatIs(const System& system, const System::Component& component, Part part) {
  const std::string& name = system.fields.stored[component.stored].name;
  return fmt::format(fmt::runtime(part == Part::kEquation ? "the forcing of '{}'" : "the initial '{}'"), name);
}

void CheckFormula(const OpenclBackend& backend, const System& system, const System::Component& component, Part part,
                  Term formula) {
  Concerning({part, system.NameOf(component)}, [&] {
    // A few members stand for all, the first and the last among them.
    const std::size_t last = Varies({formula}) ? system.Members() - 1 : 0, gaps = std::min<std::size_t>(last, 7);
    std::optional<std::string> remark;
    for (std::size_t index = 0; index <= gaps && !remark; ++index) {
      system.values->ForMembers(index * last / std::max(gaps, 1UZ), 1, [&](std::size_t member) {
        remark = CheckSampling(formula, *system.values, WhatIs(system, component, part) + system.roster->Of(member));
      });
    }
    if (remark) backend.Log(*remark);
  });
}

/// A survey runs once, so it is compiling that counts. A GPU's kernels grow with the elements of a work-item.
spectral::Setup WithShortKernels(spectral::Setup setup) {
  FusedTuning& tuning = setup.tuning;
  for (FusedTuning::Pass* pass : {&tuning.rows, &tuning.middle, &tuning.last_forward, &tuning.first_inverse}) {
    if (setup.device.TakesPtx() && pass->elements == 0) pass->elements = 4;
  }
  return setup;
}

}  // namespace

CutSurvey::CutSurvey(const System& system, std::vector<Value> values, const std::vector<Form>& modes)
    : system_(system), values_(std::move(values)), plan_(WithShortKernels(system.setup), MakeTask(modes)) {}

Term CutSurvey::Setting(std::string_view name, std::size_t value) const {
  return system_.graph->MemberParameter(fmt::format("{} of value {}", name, value));
}

// A variance is the small difference of two large numbers if the mean is large. So the values are taken about a shift,
// and scaled into range. Both settings are parameters, which Write() corrects if need be.
spectral::Task CutSurvey::MakeTask(const std::vector<Form>& modes) const {
  spectral::Task task{.variants = {{}}};
  for (int field = 0; field < std::ssize(modes); ++field)
    task.variants[0].push_back({{0, field}, spectral::ToTerm(*system_.graph, modes[field])});
  spectral::Lowering lowering = system_.MakeLowering();
  for (std::size_t i = 0; i < values_.size() && Cuts(system_); ++i) {
    const Term points = lowering.ToPoints(values_[i].term);
    const Term shifted =
        points - Setting("real shift", i) - (points->is_complex ? kI : 0.0) * Setting("imaginary shift", i);
    const Term scaled = Grouped(Setting("scale", i) * shifted);
    task.scalars.insert(task.scalars.end(),
                        {Reduce(ReduceKind::kMean, Re(scaled)), Reduce(ReduceKind::kMean, Im(scaled)),
                         Reduce(ReduceKind::kMean, Norm(scaled)),
                         Reduce(ReduceKind::kMax, Modulus({Re(shifted)}) + Modulus({Im(shifted)}))});
  }
  return task;
}

std::vector<FieldSize> CutSurvey::Write(const OpenclBackend& backend, const std::vector<std::vector<double>>& samples,
                                        const spectral::StateCopy& target) const {
  std::vector<spectral::PointArray> uploads;
  for (const std::vector<double>& values : samples) {
    const spectral::PointArray& array = uploads.emplace_back(backend, plan_.points, "samples");
    if (values.size() * system_.setup.RealBytes() == array.Bytes()) {
      array.Write(backend, values);
    } else {  // the members share them
      array.Write(backend,
                  std::views::repeat(values, system_.Members()) | std::views::join | std::ranges::to<std::vector>());
    }
  }
  const std::vector<cl::Buffer> arrays = spectral::PointArray::BuffersOf(uploads);
  spectral::Workspace workspace;
  spectral::CompiledTask task(backend, plan_, *system_.values, workspace);
  // For each value, then each member.
  std::vector real_shifts(values_.size(), std::vector(system_.Members(), 0.0)), imaginary_shifts = real_shifts;
  std::vector scales(values_.size(), std::vector(system_.Members(), 1.0));
  constexpr int kMostRuns = 4;
  for (int run = 1;; ++run) {
    for (std::size_t i = 0; i < values_.size(); ++i) {
      system_.Set(Setting("real shift", i), real_shifts[i]);
      system_.Set(Setting("imaginary shift", i), imaginary_shifts[i]);
      system_.Set(Setting("scale", i), scales[i]);
    }
    task.Run({.copies = {&target, 1}, .arrays = arrays});
    backend.Finish();
    const std::vector<double>& sums = task.ReadScalars();
    std::vector<FieldSize> sizes;
    bool is_settled = true;
    for (std::size_t place = 0; place < sums.size() / kScalars; ++place) {
      const std::size_t member = place / values_.size(), i = place % values_.size();
      const Complex mean(sums[kScalars * place], sums[kScalars * place + 1]);
      const double square = sums[kScalars * place + 2], largest = sums[kScalars * place + 3], scale = scales[i][member];
      const Complex whole_mean = Complex(real_shifts[i][member], imaginary_shifts[i][member]) + mean / scale;
      // A sine series has no mean among its modes, so all of it counts as variation.
      const double variance = values_[i].odd != 0 ? square : std::max(square - std::norm(mean), 0.0);
      sizes.push_back({values_[i].odd != 0 ? 0 : std::abs(whole_mean), std::sqrt(variance) / scale});
      if (!std::isnormal(largest) || values_[i].term.IsUniform()) continue;
      const bool is_in_range = std::abs(std::log2(largest * scale)) < 30;
      if (!is_in_range) scales[i][member] = std::exp2(-std::logb(largest));
      if (is_in_range && variance < square / 16)
        std::tie(real_shifts[i][member], imaginary_shifts[i][member]) = std::pair(whole_mean.real(), whole_mean.imag());
      is_settled = is_settled && is_in_range && !(variance < square / 16);
    }
    if (is_settled || run == kMostRuns) return sizes;
  }
}

void CutSurvey::Judge(const OpenclBackend& backend, const std::vector<FieldSize>& before,
                      const std::vector<FieldSize>& after) const {
  // Noise, or a spike at one point, is no mistake, although the cut takes most of it.
  const double almost_none = std::min(0.1, KeptShareOfModes(system_.setup.state) / 3);
  const double noticeable = std::max(1e-5, 1000 * system_.Epsilon());
  std::set<std::string> reported;
  for (std::size_t i = 0; i < before.size(); ++i) {
    const std::size_t member = i / values_.size();
    const Value& value = values_[i % values_.size()];
    double field_size = 0;
    for (const auto& [other, size] : std::views::zip(values_, system_.PartOf(before, member))) {
      if (other.place.field == value.place.field) field_size = std::max(field_size, size.variation);
    }
    const double rounding = 16 * system_.Epsilon() * std::max(before[i].Whole(), field_size);
    if (!(before[i].variation > rounding)) continue;
    const double kept = std::pow(after[i].variation / before[i].variation, 2);
    if (kept < almost_none) {
      std::vector<int> highest;
      for (int axis = 0; axis < system_.setup.state.dimensions; ++axis)
        highest.push_back(system_.setup.state[axis].limit);
      throw ProblemError(
          value.place,
          fmt::format("the dealiasing cut removes {:.3g}% of the variation of {}, since it keeps only "
                      "the modes |m| <= {}; use more points",
                      100 * (1 - kept), value.what + system_.roster->Of(member), fmt::join(highest, ", ")));
    }
    if (1 - kept > std::max(noticeable, 2 * rounding / before[i].variation) && reported.insert(value.what).second) {
      backend.Log(
          fmt::format("{} loses {:.3g}% of its mean square about its mean to the dealiasing cut; it needs more points",
                      value.what + system_.roster->Of(member), 100 * (1 - kept)));
    }
  }
}

CutSurvey SurveyOfInitialValues(const System& system) {
  std::vector<CutSurvey::Value> values;
  std::vector<Term> terms;
  for (const System::Component& component : system.components) {
    values.push_back({component.initial,
                      system.fields.stored[component.stored].odd,
                      WhatIs(system, component, Part::kInitialValue),
                      {Part::kInitialValue, system.NameOf(component)}});
    terms.push_back(component.initial);
  }
  const std::vector<Form> modes = system.StoredModes(system.MakeLowering(), terms, Part::kInitialValue);
  return Concerning({Part::kInitialValue}, [&] { return CutSurvey(system, values, modes); });
}

void CheckInitialFormulas(const OpenclBackend& backend, const System& system) {
  for (const System::Component& component : system.components) {
    for (const Term& formula : ForcingsOf(component.initial))
      CheckFormula(backend, system, component, Part::kInitialValue, formula);
  }
}

void CheckForcings(const OpenclBackend& backend, const System& system) {
  spectral::Lowering lowering = system.MakeLowering();
  std::vector<CutSurvey::Value> values;
  std::vector<Form> modes;
  std::vector<Norms::Request> requests;
  for (std::size_t i = 0; i < system.evolving; ++i) {
    const System::Component& component = system.components[i];
    const AxisMask odd = system.fields.stored[component.stored].odd;
    for (const Term& forcing : ForcingsOf(component.rate)) {
      if (std::ranges::count(values, forcing, &CutSurvey::Value::term) > 0) continue;
      values.push_back(
          {forcing, odd, WhatIs(system, component, Part::kEquation), {Part::kEquation, system.NameOf(component)}});
      CheckFormula(backend, system, component, Part::kEquation, forcing);
      ModeList& list = requests.emplace_back().list;
      for (const Term& part : {Re(forcing), Im(forcing)}) {
        if (part.Is(0.0)) continue;
        list.modes.push_back(spectral::Modes(*system.graph, {0, static_cast<int>(modes.size())}));
        modes.push_back(lowering.ToModes({{part, odd}}).front());
      }
    }
  }
  if (values.empty() || !Cuts(system)) return;
  const spectral::StateCopy kept(backend, system.setup, "forcings", static_cast<int>(modes.size()));
  const CutSurvey survey(system, values, modes);
  const std::vector<FieldSize> before = survey.Write(backend, {}, kept);
  spectral::Workspace workspace;
  std::vector<FieldSize> after;
  for (const Norms::Result& result : Norms(backend, system, requests, workspace)({&kept, 1}))
    after.push_back(result.size);
  survey.Judge(backend, before, after);
}

}  // namespace nablacl::solve
