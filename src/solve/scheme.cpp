#include "solve/scheme.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "expr/algebra.hpp"
#include "nablacl/core/text.hpp"
#include "nablacl/solve/stepping.hpp"
#include "solve/phi.hpp"

namespace nablacl::solve {

using namespace expr;
using spectral::Modes;
using spectral::Slot;

namespace {

/// Writes the stages of one stored field. All fields go through the same stages.
class StageWriter {
 public:
  StageWriter(const System& system, Scheme& scheme, int field)
      : dt(scheme.step),
        linear(scheme.rates[field].linear),
        z(dt * linear),
        system_(system),
        scheme_(scheme),
        field_(field) {}

  /// Starts a stage, and gives the rate without its linear part.
  Term Nonlinear(int input, double time) {
    if (field_ == 0) {
      scheme_.stage_times.push_back(time);
      scheme_.task.variants.emplace_back();
      scheme_.task.inputs.resize(scheme_.stage_times.size(), input);
    }
    ++stage_;
    // The update names its registers outright, so that it reads none twice.
    Form form;
    for (const auto& [source, symbol] : scheme_.rates[field_].remainder) {
      const bool is_input = source.Is(Op::kModes) && spectral::SlotOf(source).buffer == Slot::kInput;
      form[is_input ? Modes(*system_.graph, {input, spectral::SlotOf(source).field}) : source] = symbol;
    }
    return spectral::ToTerm(*system_.graph, form);
  }
  /// Starts a stage, and gives the whole rate.
  Term Rate(int input, double time) { return Nonlinear(input, time) + linear * (*this)[input]; }

  /// A register as the stage finds it.
  Term operator[](int index) const { return Modes(*system_.graph, {index, field_}); }
  void Set(int index, Term value) {
    scheme_.task.variants[stage_].push_back({{index, field_}, value});
    scheme_.registers = std::max(scheme_.registers, index + 1);
  }

  Term Exponential(double fraction) const { return Apply("exp", {fraction * z}); }
  std::array<Term, 4> PhiOf(double fraction) const {
    return Phi(fraction * z, Exponential(fraction), system_.setup.precision == Precision::kDouble);
  }
  Term StepRatio() const { return scheme_.step_ratio; }

  const Term dt, linear, z;

 private:
  const System& system_;
  Scheme& scheme_;
  int field_;
  int stage_ = -1;
};

// The first two slopes are read back from their stage values, which saves keeping a running sum.
void Rk4(StageWriter& r) {
  const Term dt = r.dt, y = r[0];
  r.Set(1, y + 0.5 * dt * r.Rate(0, 0));
  r.Set(2, y + 0.5 * dt * r.Rate(1, 0.5));
  const Term third = dt * r.Rate(2, 0.5);
  r.Set(2, y + third);
  r.Set(1, y + 1.0 / 3 * ((r[1] - y) + 2.0 * (r[2] - y) + third));
  r.Set(0, r[1] + 1.0 / 6 * dt * r.Rate(2, 1));
}

// Carpenter and Kennedy's five-stage scheme in Williamson's two registers.
void Lsrk4(StageWriter& r) {
  constexpr std::pair<double, double> kStages[] = {{0, 1432997174477.0 / 9575080441755},
                                                   {-567301805773.0 / 1357537059087, 5161836677717.0 / 13612068292357},
                                                   {-2404267990393.0 / 2016746695238, 1720146321549.0 / 2090206949498},
                                                   {-3550918686646.0 / 2091501179385, 3134564353537.0 / 4481467310338},
                                                   {-1275806237668.0 / 842570457699, 2277821191437.0 / 14882151754819}};
  double time = 0, time_increment = 0;
  for (const auto& [a, b] : kStages) {
    const Term increment = a * r[1] + r.dt * r.Rate(0, time);
    r.Set(1, increment);
    r.Set(0, r[0] + b * increment);
    time_increment = a * time_increment + 1;
    time += b * time_increment;
  }
}

// Lawson's.
void Ifrk4(StageWriter& r) {
  const Term dt = r.dt, y = r[0], half = r.Exponential(0.5), whole = half * half;
  Term n = dt * r.Nonlinear(0, 0);
  r.Set(1, half * (y + 0.5 * n));
  r.Set(2, whole * (y + 1.0 / 6 * n));
  n = dt * r.Nonlinear(1, 0.5);
  r.Set(1, half * y + 0.5 * n);
  r.Set(2, r[2] + 1.0 / 3 * half * n);
  n = dt * r.Nonlinear(1, 0.5);
  r.Set(1, whole * y + half * n);
  r.Set(2, r[2] + 1.0 / 3 * half * n);
  r.Set(0, r[2] + 1.0 / 6 * dt * r.Nonlinear(1, 1));
}

// The three exponential schemes are Cox and Matthews's.
void Etdrk2(StageWriter& r) {
  const auto phi = r.PhiOf(1);
  const Term n = r.dt * r.Nonlinear(0, 0), guess = phi[0] * r[0] + phi[1] * n;
  r.Set(1, guess);
  r.Set(0, guess - phi[2] * n);
  r.Set(0, r[0] + phi[2] * r.dt * r.Nonlinear(1, 1));
}

void Etdrk4(StageWriter& r) {
  const auto phi = r.PhiOf(1), half = r.PhiOf(0.5);
  const Term dt = r.dt, y = r[0], q = 0.5 * half[1], middle = 2.0 * phi[2] - 4.0 * phi[3];
  Term n = dt * r.Nonlinear(0, 0);
  r.Set(1, half[0] * y + q * n);
  r.Set(2, phi[0] * y + (phi[1] - 3.0 * phi[2] + 4.0 * phi[3]) * n);
  n = dt * r.Nonlinear(1, 0.5);
  r.Set(0, half[0] * r[1] - (r[1] - half[0] * y));  // the last stage's input, but for the third slope
  r.Set(1, half[0] * y + q * n);
  r.Set(2, r[2] + middle * n);
  n = dt * r.Nonlinear(1, 0.5);
  r.Set(1, r[0] + 2.0 * q * n);
  r.Set(2, r[2] + middle * n);
  r.Set(0, r[2] + (4.0 * phi[3] - phi[2]) * dt * r.Nonlinear(1, 1));
}

void Etdab2(StageWriter& r) {
  const auto phi = r.PhiOf(1);
  const Term n = r.Nonlinear(0, 0);
  r.Set(0, phi[0] * r[0] + r.dt * (phi[1] * n + r.StepRatio() * phi[2] * (n - r[1])));
  r.Set(1, n);
}

/// What any exponential scheme comes to without a remainder.
void Exact(StageWriter& r) { r.Set(0, r.Nonlinear(0, 0) + r.Exponential(1) * r[0]); }

struct Stepper {
  std::string_view name;
  void (*write)(StageWriter&);
  int order;
  double stability_radius = 0;  // of a half disc in the left half plane
};

constexpr Stepper kSteppers[] = {{"rk4", Rk4, 4, 2.6},  {"lsrk4", Lsrk4, 4, 3.1}, {"ifrk4", Ifrk4, 4},
                                 {"etdrk2", Etdrk2, 2}, {"etdrk4", Etdrk4, 4},    {"etdab2", Etdab2, 2},
                                 {"strang", nullptr, 2}};

}  // namespace

Scheme MakeScheme(const System& system, const std::string& name) {
  const auto* stepper = std::ranges::find(kSteppers, name, &Stepper::name);
  if (stepper == std::end(kSteppers)) {
    throw InputError(fmt::format("unknown stepper '{}'; {}", name, SuggestName(name, StepperNames())));
  }
  Graph& graph = *system.graph;
  Scheme scheme{.order = stepper->order,
                .stability_radius = stepper->stability_radius,
                .step = graph.ClockParameter("dt"),
                .step_ratio = graph.ClockParameter("dt/dt_last")};
  spectral::Lowering lowering = system.MakeLowering(Slot::kInput, scheme.step);
  for (const Form& rate : system.StoredModes(lowering, system.Rates())) {
    scheme.rates.push_back(SplitLinear(rate, Modes(graph, {Slot::kInput, static_cast<int>(scheme.rates.size())})));
  }
  const bool is_exact = stepper->stability_radius == 0 &&
                        std::ranges::all_of(scheme.rates, [](const SplitRate& rate) { return rate.remainder.empty(); });
  const auto write = is_exact ? Exact : stepper->write;
  scheme.is_multistep = write == Etdab2;
  if (write != nullptr) {
    for (int field = 0; field < system.fields.evolving; ++field) {
      StageWriter writer(system, scheme, field);
      write(writer);
    }
    return scheme;
  }
  scheme.stage_times = {0.5};
  auto& assignments = scheme.task.variants.emplace_back();
  for (const Form& form : system.StoredModes(lowering, StrangStep(system, scheme.step))) {
    assignments.push_back({{0, static_cast<int>(assignments.size())}, spectral::ToTerm(graph, form)});
  }
  return scheme;
}

}  // namespace nablacl::solve

std::vector<std::string> nablacl::StepperNames() {
  std::vector<std::string> names;
  for (const solve::Stepper& stepper : solve::kSteppers) names.emplace_back(stepper.name);
  return names;
}
