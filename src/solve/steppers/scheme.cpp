#include "solve/steppers/scheme.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "expr/graph/algebra.hpp"
#include "nablacl/core/text.hpp"
#include "nablacl/solve/stepping.hpp"
#include "solve/linear/linearization.hpp"
#include "solve/steppers/error_estimate.hpp"

namespace nablacl::solve {

using namespace expr;

namespace {

/// The classical scheme, in a frame that changes by the factor `half` in half a step.
Tableau LawsonTableau(Term half) {
  const Term one = half.Constant(1), whole = half * half;
  return {.half = half,
          .whole = whole,
          .a21 = 0.5 * half,
          .a32 = 0.5 * one,
          .a41 = half.Constant(0),
          .a43 = half,
          .b = {1.0 / 6 * whole, 1.0 / 3 * half, 1.0 / 6 * one},
          .effect = {whole, half, one}};
}

// The schemes of four stages keep two registers. After the second stage, register 0 holds what the last stage's input
// needs besides the third slope, and register 1 the result so far. Their other inputs only pass through this one.
constexpr int kPassing = StageWriter::kPassingRegister;

// The linear part of a slope is known a stage early.
void Rk4(StageWriter& r) {
  const Term dt = r.dt, y = r[0];
  r.Set(1, y + 0.5 * dt * r.Rate(0, 0));
  const Term second = dt * r.Rate(1, 0.5), middle = y + 0.5 * second;
  r.Pass(middle);
  r.Set(0, y + r.z * middle);
  r.Set(1, y + 1.0 / 3 * ((r[1] - y) + second + r.z * middle));
  const Term third = dt * r.Nonlinear(kPassing, 0.5), end = r[0] + third;
  r.Pass(end);
  r.Set(1, r[1] + 1.0 / 3 * (third + 0.5 * r.z * end));
  r.Set(0, r[1] + 1.0 / 6 * dt * r.Nonlinear(kPassing, 1));
}

Tableau Rk4Tableau(const StageWriter& r) {
  Tableau tableau = LawsonTableau(r.dt.Constant(1));
  tableau.is_explicit = true;
  return tableau;
}

// Carpenter and Kennedy's five-stage scheme in Williamson's two registers.
template <bool kWithError>
void Lsrk4(StageWriter& r) {
  constexpr std::pair<double, double> kStages[] = {{0, 1432997174477.0 / 9575080441755},
                                                   {-567301805773.0 / 1357537059087, 5161836677717.0 / 13612068292357},
                                                   {-2404267990393.0 / 2016746695238, 1720146321549.0 / 2090206949498},
                                                   {-3550918686646.0 / 2091501179385, 3134564353537.0 / 4481467310338},
                                                   {-1275806237668.0 / 842570457699, 2277821191437.0 / 14882151754819}};
  // Weights of the slopes that leave only terms of fourth order, scaled to z⁴/41 on a linear problem.
  constexpr double kError[] = {-4.895423576561098 / 4, 10.525898847361994 / 4, -7.452185327504108 / 4,
                               1.6686528087350616 / 4, 0.15305724796815198 / 4};
  double time = 0, time_increment = 0;
  for (int stage = 0; stage < 5; ++stage) {
    const auto [a, b] = kStages[stage];
    const Term slope = r.dt * r.Rate(0, time), increment = a * r[1] + slope;
    if (!kWithError || stage < 4) r.Set(1, increment);
    if (kWithError) r.Set(stage < 4 ? 2 : 1, (stage > 0 ? 1.0 : 0.0) * r[2] + kError[stage] * slope);
    r.Set(0, r[0] + b * increment);
    time_increment = a * time_increment + 1;
    time += b * time_increment;
  }
}

// Lawson's.
void Ifrk4(StageWriter& r) {
  const Term dt = r.dt, y = r[0], half = r.Exponential(0.5), whole = half * half;
  r.Set(1, half * (y + 0.5 * dt * r.Nonlinear(0, 0)));
  Term n = dt * r.Nonlinear(1, 0.5);
  r.Pass(half * y + 0.5 * n);
  r.Set(1, whole * y + 1.0 / 3 * half * ((r[1] - half * y) + n));
  n = dt * r.Nonlinear(kPassing, 0.5);
  r.Pass(whole * y + half * n);
  r.Set(1, r[1] + 1.0 / 3 * half * n);
  r.Set(0, r[1] + 1.0 / 6 * dt * r.Nonlinear(kPassing, 1));
}

Tableau Ifrk4Tableau(const StageWriter& r) { return LawsonTableau(r.Exponential(0.5)); }

// The three exponential schemes are Cox and Matthews's.
template <bool kWithError>
void Etdrk2(StageWriter& r) {
  const auto phi = r.PhiOf(1);
  const Term n = r.dt * r.Nonlinear(0, 0), guess = phi[0] * r[0] + phi[1] * n;
  r.Set(1, guess);
  r.Set(0, guess - phi[2] * n);
  const Term result = r[0] + phi[2] * r.dt * r.Nonlinear(1, 1);
  r.Set(0, result);
  if (kWithError) r.Set(1, result - r[1]);  // the guess is the exponential Euler step
}

Tableau Etdrk4Tableau(const StageWriter& r) {
  const auto phi = r.PhiOf(1), half = r.PhiOf(0.5);
  const Term q = 0.5 * half[1], last = 4.0 * phi[3] - phi[2];
  return {.half = half[0],
          .whole = phi[0],
          .a21 = q,
          .a32 = q,
          .a41 = (half[0] - 1.0) * q,
          .a43 = 2.0 * q,
          .b = {phi[1] - 3.0 * phi[2] + 4.0 * phi[3], 2.0 * phi[2] - 4.0 * phi[3], last},
          .effect = {6.0 * last, 6.0 * last, 6.0 * last}};  // unlike the other weights, it vanishes for no stable z
}

void Etdrk4(StageWriter& r) {
  const Tableau t = Etdrk4Tableau(r);
  const Term dt = r.dt, y = r[0];
  Term n = dt * r.Nonlinear(0, 0);
  r.Pass(t.half * y + t.a21 * n);
  r.Set(1, n);
  n = dt * r.Nonlinear(kPassing, 0.5);
  r.Pass(t.half * y + t.a32 * n);
  r.Set(0, t.whole * y + t.a41 * r[1]);
  r.Set(1, t.whole * y + t.b[0] * r[1] + t.b[1] * n);
  n = dt * r.Nonlinear(kPassing, 0.5);
  r.Pass(r[0] + t.a43 * n);
  r.Set(1, r[1] + t.b[1] * n);
  r.Set(0, r[1] + t.b[2] * dt * r.Nonlinear(kPassing, 1));
}

// Noise is new in each step, so its last value says nothing of the next, and is not extrapolated.
void Etdab2(StageWriter& r) {
  const auto phi = r.PhiOf(1);
  const Term n = r.Nonlinear(0, 0, false);
  r.Set(0, phi[0] * r[0] + r.dt * (phi[1] * (n + r.AddedNoise()) + r.StepRatio() * phi[2] * (n - r[1])));
  r.Set(1, n);
}

/// What an exponential scheme makes of a constant forcing, as a multiple of dt times the forcing.
Term ExactResponse(const StageWriter& r) { return r.PhiOf(1)[1]; }
/// Lawson's scheme has Simpson's rule in place of that integral.
Term LawsonResponse(const StageWriter& r) {
  const Term half = r.Exponential(0.5);
  return 1.0 / 6 * (half * half + 4.0 * half + 1.0);
}
/// The Taylor series of the exact response, to the order of an explicit scheme.
template <int kLastDenominator>
Term ExplicitResponse(const StageWriter& r) {
  const Term last = kLastDenominator == 0 ? r.z.Constant(1.0 / 24) : 1.0 / kLastDenominator * r.z + 1.0 / 24;
  return r.z * (r.z * (r.z * last + 1.0 / 6) + 0.5) + 1.0;
}

/// What any exponential scheme comes to without a remainder.
void Exact(StageWriter& r) { r.Set(0, r.Nonlinear(0, 0) + r.Exponential(1) * r[0]); }

struct Stepper {
  std::string_view name;
  void (*write)(StageWriter&);
  int order;
  double stability_radius;  // of a half disc in the left half plane; for order 2, growth near its edge is slow
  bool is_explicit = false;
  Term (*response)(const StageWriter&) = nullptr;
  // For an estimate of the error, one of these takes the place of `write`.
  Tableau (*tableau)(const StageWriter&) = nullptr;
  void (*write_with_error)(StageWriter&) = nullptr;
};

constexpr Stepper kSteppers[] = {{"rk4", Rk4, 4, 2.6, true, ExplicitResponse<0>, Rk4Tableau},
                                 {"lsrk4", Lsrk4<false>, 4, 3.1, true, ExplicitResponse<200>, nullptr, Lsrk4<true>},
                                 {"ifrk4", Ifrk4, 4, 2.6, false, LawsonResponse, Ifrk4Tableau},
                                 {"etdrk2", Etdrk2<false>, 2, 2, false, ExactResponse, nullptr, Etdrk2<true>},
                                 {"etdrk4", Etdrk4, 4, 2.6, false, ExactResponse, Etdrk4Tableau},
                                 {"etdab2", Etdab2, 2, 1, false, ExactResponse},
                                 {"strang", nullptr, 2, 2}};

void WriteFields(const System& system, Scheme& scheme, void (*write)(StageWriter&),
                 Term (*response)(const StageWriter&) = nullptr) {
  for (int field = 0; field < system.fields.evolving; ++field) {
    StageWriter writer(system, scheme, field);
    write(writer);
    if (response != nullptr && !writer.AddedNoise().Is(0.0)) writer.GiveNoiseItsVariance(response(writer));
  }
}

/// Whether white noise enters a rate through a product with the state, or with its mean.
bool HasMultipliedNoise(const System& system) {
  return std::ranges::any_of(system.rates, [](const SplitRate& rate) {
    return std::ranges::any_of(rate.remainder, [](const auto& entry) {
      return HoldsWhiteNoise(entry.first) && !IsAddedNoise(entry.first, entry.second);
    });
  });
}

void WriteStrang(const System& system, Scheme& scheme) {
  scheme.stage_times = {0.5};
  scheme.splits = true;
  auto& assignments = scheme.task.variants.emplace_back();
  for (const Form& form :
       system.StoredModes(system.MakeStageLowering(), StrangStep(system, scheme.step), Part::kEquation)) {
    assignments.push_back({{0, static_cast<int>(assignments.size())}, spectral::ToTerm(*system.graph, form)});
  }
}

}  // namespace

Scheme MakeScheme(const System& system, const std::string& name, bool with_estimate) {
  const auto* stepper = std::ranges::find(kSteppers, name, &Stepper::name);
  if (stepper == std::end(kSteppers)) {
    throw InputError(fmt::format("unknown stepper '{}'; {}", name, SuggestName(name, StepperNames())));
  }
  if (stepper->write == Etdab2 && !with_estimate && HasMultipliedNoise(system)) {
    Scheme scheme = MakeScheme(system, "etdrk2", false);
    scheme.remarks = {"etdrk2 runs in place of etdab2, which cannot give noise that multiplies a field its meaning"};
    return scheme;
  }
  Scheme scheme{.order = stepper->order,
                .is_explicit = stepper->is_explicit,
                .stability_radius = stepper->stability_radius,
                .step = system.Step(),
                .step_ratio = system.graph->ClockParameter("dt/dt_last")};
  const bool is_exact = !stepper->is_explicit &&
                        std::ranges::all_of(system.rates, [](const SplitRate& rate) { return rate.remainder.empty(); });
  // The stages of one step sample too few times to judge an arbitrary function of t.
  const bool stages_estimate =
      with_estimate && std::ranges::none_of(system.Rates(), [](Term rate) { return rate.Uses(kUsesClock); });
  if (is_exact) {
    WriteFields(system, scheme, Exact);
    if (with_estimate) scheme.estimate = ZeroEstimate(system, scheme);
  } else if (stages_estimate && stepper->tableau != nullptr) {
    scheme.estimate = WriteWithSlopeEstimate(system, scheme, stepper->tableau);
  } else if (stages_estimate && stepper->write_with_error != nullptr) {
    WriteFields(system, scheme, stepper->write_with_error);
    scheme.estimate = EmbeddedEstimate(system, scheme);
  } else {
    stepper->write != nullptr ? WriteFields(system, scheme, stepper->write, stepper->response)
                              : WriteStrang(system, scheme);
    scheme.is_multistep = stepper->write == Etdab2;
    if (with_estimate) scheme.estimate = DoublingEstimate(system, scheme);
  }
  return scheme;
}

}  // namespace nablacl::solve

std::vector<std::string> nablacl::StepperNames() {
  std::vector<std::string> names;
  for (const solve::Stepper& stepper : solve::kSteppers) names.emplace_back(stepper.name);
  return names;
}
