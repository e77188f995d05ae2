#include "solve/steppers/imex.hpp"

#include <numbers>

#include "solve/steppers/error_estimate.hpp"
#include "solve/steppers/stage_writer.hpp"

// Throughout, n is dt·N. A stage leaves a right-hand side R in copy 1, and the solves that follow it leave the next
// stage's input there. The last solve gives the result, so that meets the conditions and has no divergence.
namespace nablacl::solve {
namespace {

constexpr int kRight = 1;

// The scheme (3,5,3) of Boscarino, Pareschi and Russo (2013). Its stages are of second order, so values at the walls
// may change with time at no loss. It has L u itself among its slopes. To do without that, each solve is for Z = Y + κ
// u in place of the stage's value Y. With W = dt L Z = 2 (Z − R):
//     R₂ = 2 u + n₁                                     κ = 1,    at dt
//     R₃ = 16/9 u + 4/9 n₁ + 2/9 n₂ − W₂/9              κ = 7/9,  at 2/3 dt
//     R₄ = 2 u + n₁/4 + 3/4 n₃                          κ = 1,    at dt
//     R₅ = 4/3 u + n₁/4 + 3/4 n₃ + 3/4 W₃ − W₄/2        κ = 1/3,  at dt
void Imex3(StageWriter& step, Scheme& scheme) {
  constexpr int kFirst = 2, kSum = 3;
  const StateVector u = step[0], y = step[kRight];
  const StateVector first = step.Stage(0, 0);
  step.Set(kFirst, first);
  step.Set(kRight, 2.0 * u + first);
  scheme.solves.push_back({{.time = 1, .kappa = 1, .beta = -1}});

  const StateVector n1 = step[kFirst], n2 = step.Stage(kRight, 1);
  const StateVector r3 = 2.0 * u + 2.0 / 3 * n1 + 2.0 / 9 * (n2 - y);
  step.Set(kRight, r3);
  step.Set(kSum, 4.5 * u + 0.5 * n1 - 1.5 * r3);
  scheme.solves.push_back({{.time = 2.0 / 3, .kappa = 7.0 / 9, .beta = -7.0 / 9}});

  // The sum becomes R₅ + Z₄.
  const StateVector n3 = step.Stage(kRight, 2.0 / 3);
  step.Set(kRight, 2.0 * u + 0.25 * n1 + 0.75 * n3);
  step.Set(kSum, step[kSum] + 1.5 * (y + n3));
  scheme.solves.push_back({{.time = 1, .kappa = 1, .alpha = -1, .beta = 1, .added = kSum},
                           {.time = 1, .kappa = 1.0 / 3, .beta = -1.0 / 3, .result = 0}});
  scheme.implicit_share = 0.5;
}

// The scheme (2,2,2) of Ascher, Ruuth and Spiteri (1997), which damps stiff modes at once. With γ = 1 − 1/√2:
//     R₂ = u + γ n₁,   R₃ = u + δ n₁ + (1 − δ) n₂ + (1/γ − 1)(Y₂ − R₂),   δ = 1 − 1/2γ
void Imex2(StageWriter& step, Scheme& scheme) {
  constexpr int kSum = 2;
  constexpr double kGamma = 1 - std::numbers::sqrt2 / 2, kDelta = 1 - 0.5 / kGamma, kShare = 1 / kGamma - 1;
  const StateVector n1 = step.Stage(0, 0), r2 = step[0] + kGamma * n1;
  step.Set(kRight, r2);
  step.Set(kSum, step[0] + kDelta * n1 - kShare * r2);
  scheme.solves.push_back({{.time = kGamma}});

  const StateVector n2 = step.Stage(kRight, kGamma);
  step.Set(kRight, step[kSum] + (1 - kDelta) * n2 + kShare * step[kRight]);
  scheme.solves.push_back({{.time = 1, .result = 0}});
  scheme.implicit_share = kGamma;
}

}  // namespace

std::vector<std::string> ImexNames() { return {"imex3", "imex2"}; }

Scheme MakeImexScheme(const System& system, const std::string& name, bool with_estimate) {
  const bool is_third = name == "imex3";
  Scheme scheme{.order = is_third ? 3 : 2,
                .stability_radius = 1.7,
                .step = system.Step(),
                .step_ratio = system.graph->ClockParameter("dt/dt_last")};
  StageWriter step(system, scheme);
  (is_third ? Imex3 : Imex2)(step, scheme);
  if (with_estimate) scheme.estimate = DoublingEstimate(system, scheme);
  return scheme;
}

}  // namespace nablacl::solve
