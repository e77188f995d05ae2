#include "solve/steppers/steppers.hpp"

// Each scheme under its formula, for du/dt = L u + N(u, t). Throughout, z = L·dt, and a k or an n includes the factor
// dt.
namespace nablacl::solve {
namespace {

/// The classical weights, in a frame that changes by the factor `half` in half a step.
Tableau ClassicalIn(const LinearOperator& half, const LinearOperator& in_slopes) {
  const LinearOperator one = half.Multiple(1), whole = half * half;
  return {.half = half,
          .whole = whole,
          .a21 = 0.5 * half,
          .a32 = 0.5 * one,
          .a41 = half.Multiple(0),
          .a43 = half,
          .b1 = 1.0 / 6 * whole,
          .b23 = 1.0 / 3 * half,
          .b4 = 1.0 / 6 * one,
          .b1_over_a21 = 1.0 / 3 * half,
          .effect = {whole, half, one},
          .in_slopes = in_slopes};
}

// The classical Runge-Kutta scheme (Kutta 1901), on the whole rate:
//     u₂ = u + k₁/2,   u₃ = u + k₂/2,   u₄ = u + k₃,   u ← u + (k₁ + 2 k₂ + 2 k₃ + k₄)/6
Tableau Rk4(const StageWriter& step) { return ClassicalIn(step.z.Multiple(1), step.z); }

LinearOperator Rk4Response(const StageWriter& step) {
  const LinearOperator& z = step.z;
  return z * (z * (1.0 / 24 * z + 1.0 / 6) + 0.5) + 1.0;
}

// Lawson's integrating factor (1967): the classical scheme for exp(−L t)·u. With E = exp(z/2):
//     u₂ = E (u + k₁/2),   u₃ = E u + k₂/2,   u₄ = E² u + E k₃,   u ← E² u + (E² k₁ + 2 E (k₂ + k₃) + k₄)/6
Tableau Ifrk4(const StageWriter& step) { return ClassicalIn(step.Exponential(0.5), step.z.Multiple(0)); }

LinearOperator Ifrk4Response(const StageWriter& step) {
  const Tableau t = Ifrk4(step);
  return t.b1 + 2.0 * t.b23 + t.b4;
}

// Exponential time differencing, by Cox and Matthews (2002). With E = exp(z/2), Q = φ₁(z/2)/2, and each φ at z:
//     u₂ = E u + Q k₁,   u₃ = E u + Q k₂,   u₄ = E u₂ + Q (2 k₃ − k₁)
//     u ← E² u + (φ₁ − 3 φ₂ + 4 φ₃) k₁ + (2 φ₂ − 4 φ₃) (k₂ + k₃) + (4 φ₃ − φ₂) k₄
Tableau Etdrk4(const StageWriter& step) {
  const auto phi = step.Phi(1), half = step.Phi(0.5);
  const LinearOperator q = 0.5 * half[1], b4 = 4.0 * phi[3] - phi[2];
  return {.half = half[0],
          .whole = phi[0],
          .a21 = q,
          .a32 = q,
          .a41 = (half[0] + -1.0) * q,
          .a43 = 2.0 * q,
          .b1 = phi[1] - 3.0 * phi[2] + 4.0 * phi[3],
          .b23 = 2.0 * phi[2] - 4.0 * phi[3],
          .b4 = b4,
          .effect = {6.0 * b4, 6.0 * b4, 6.0 * b4},  // unlike the other weights, it vanishes for no stable z
          .in_slopes = step.z.Multiple(0)};
}

LinearOperator ExactResponse(const StageWriter& step) { return step.Phi(1)[1]; }

// The second-order scheme of Cox and Matthews. Its first stage is the exponential Euler step:
//     a = exp(z) u + φ₁ n(u),   u ← a + φ₂ (n(a) − n(u))
void Etdrk2(StageWriter& step, bool with_error) {
  const auto phi = step.Phi(1);
  const StateVector n_of_u = step.Stage(0, 0), a = phi[0] * step[0] + phi[1] * n_of_u;
  step.Set(1, a);
  step.Set(0, a - phi[2] * n_of_u);
  const StateVector n_of_a = step.Stage(1, 1), result = step[0] + phi[2] * n_of_a;
  step.Set(0, result);
  if (with_error) step.Set(1, result - step[1]);
}

// Their exponential Adams-Bashforth scheme, for steps of any size. With N′ from the step before, which was dt′ long:
//     u ← exp(z) u + dt (φ₁ N + φ₂ (N − N′) dt/dt′)
// Noise is new in each step, so its last value says nothing of the next, and is not extrapolated.
void Etdab2(StageWriter& step, bool /*with_error*/) {
  const auto phi = step.Phi(1);
  const StateVector rate = step.StageRate(0, 0, false), last_rate = step[1];
  const StateVector trend = step.StepRatio() * (phi[2] * (rate - last_rate));
  step.Set(0, phi[0] * step[0] + step.dt * (phi[1] * (rate + step.AddedNoise()) + trend));
  step.Set(1, rate);
}

// The five stages of Carpenter and Kennedy (1994), on the whole rate, in Williamson's two arrays:
//     d ← A d + k(u),   u ← u + B d
void Lsrk4(StageWriter& step, bool with_error) {
  constexpr double kA[] = {0, -567301805773.0 / 1357537059087, -2404267990393.0 / 2016746695238,
                           -3550918686646.0 / 2091501179385, -1275806237668.0 / 842570457699};
  constexpr double kB[] = {1432997174477.0 / 9575080441755, 5161836677717.0 / 13612068292357,
                           1720146321549.0 / 2090206949498, 3134564353537.0 / 4481467310338,
                           2277821191437.0 / 14882151754819};
  // Weights of the slopes that leave only terms of fourth order, scaled to z⁴/41 on a linear problem.
  constexpr double kError[] = {-4.895423576561098 / 4, 10.525898847361994 / 4, -7.452185327504108 / 4,
                               1.6686528087350616 / 4, 0.15305724796815198 / 4};
  constexpr int kIncrement = 1, kErrorSum = 2;
  double time = 0, time_increment = 0;
  for (int stage = 0; stage < 5; ++stage) {
    const bool is_last = stage == 4;
    const StateVector k = step.Stage(0, time) + step.z * step[0], d = kA[stage] * step[kIncrement] + k;
    if (!with_error || !is_last) step.Set(kIncrement, d);
    if (with_error) step.Set(is_last ? 1 : kErrorSum, (stage > 0 ? 1.0 : 0.0) * step[kErrorSum] + kError[stage] * k);
    step.Set(0, step[0] + kB[stage] * d);
    time_increment = kA[stage] * time_increment + 1;
    time += kB[stage] * time_increment;
  }
}

LinearOperator Lsrk4Response(const StageWriter& step) {
  const LinearOperator z2 = step.z * step.z;
  return Rk4Response(step) + 1.0 / 200 * (z2 * z2);
}

constexpr Stepper kSteppers[] = {
    {.name = "etdrk4", .order = 4, .stability_radius = 2.6, .tableau = Etdrk4, .response = ExactResponse},
    {.name = "rk4", .order = 4, .stability_radius = 2.6, .is_explicit = true, .tableau = Rk4, .response = Rk4Response},
    {.name = "lsrk4",
     .order = 4,
     .stability_radius = 3.1,
     .is_explicit = true,
     .stages = Lsrk4,
     .response = Lsrk4Response},
    {.name = "ifrk4", .order = 4, .stability_radius = 2.6, .tableau = Ifrk4, .response = Ifrk4Response},
    {.name = "etdrk2", .order = 2, .stability_radius = 2, .stages = Etdrk2, .response = ExactResponse},
    {.name = "etdab2",
     .order = 2,
     .stability_radius = 1,
     .is_multistep = true,
     .stages = Etdab2,
     .response = ExactResponse},
    {.name = "strang", .order = 2, .stability_radius = 2}};  // in splitting.cpp

}  // namespace

std::span<const Stepper> Steppers() { return kSteppers; }

void WriteExactStep(StageWriter& step) {
  step.Stage(0, 0);
  step.Set(0, step.Exponential(1) * step[0]);
}

}  // namespace nablacl::solve
