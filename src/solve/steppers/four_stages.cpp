#include "solve/steppers/four_stages.hpp"

namespace nablacl::solve {

void WriteInTwoCopies(StageWriter& step, const Tableau& t) {
  // Copy 1 keeps what the first stage has found, and then the result so far. After the second stage, copy 0 keeps all
  // of u₄ but the third stage's N. The linear part of a slope is added a stage early, as soon as its input is known.
  constexpr int kSum = 1, kPassed = StageWriter::kPassed;
  const StateVector u = step[0];
  const StateVector k1 = step.Stage(0, 0) + t.in_slopes * u;
  if (!t.b1_over_a21) step.Pass(t.half * u + t.a21 * k1);
  step.Set(kSum, t.b1_over_a21 ? t.half * u + t.a21 * k1 : k1);

  const StateVector kept = step[kSum], u2 = t.b1_over_a21 ? kept : t.half * u + t.a21 * kept;
  const StateVector k2 = step.Stage(t.b1_over_a21 ? kSum : kPassed, 0.5) + t.in_slopes * u2;
  const StateVector u3 = t.half * u + t.a32 * k2;
  const StateVector of_k1 = t.b1_over_a21 ? *t.b1_over_a21 * (u2 - t.half * u) : t.b1 * kept;
  const StateVector known_of_u4 = t.whole * u + t.a41 * kept + t.a43 * (t.in_slopes * u3);
  const bool needs_only_u = t.a41.IsZero() && t.in_slopes.IsZero();
  step.Pass(u3);
  if (!needs_only_u) step.Set(0, known_of_u4);
  step.Set(kSum, t.whole * u + of_k1 + t.b23 * (k2 + t.in_slopes * u3));

  const StateVector n3 = step.Stage(kPassed, 0.5);
  const StateVector u4 = (needs_only_u ? known_of_u4 : step[0]) + t.a43 * n3;
  step.Pass(u4);
  step.Set(kSum, step[kSum] + t.b23 * n3 + t.b4 * (t.in_slopes * u4));

  const StateVector n4 = step.Stage(kPassed, 1);
  step.Set(0, step[kSum] + t.b4 * n4);
}

SlopeDifferences WriteKeepingSlopes(StageWriter& step, const Tableau& t) {
  // An input is rebuilt from the slopes where it is needed again, so an engine that hands it over never stores it.
  constexpr int kInput = 1;
  const StateVector u = step[0], k1 = step[2], k2 = step[3], k3 = step[4];
  const auto u2 = [&](const StateVector& k) { return t.half * u + t.a21 * k; };
  const auto u3 = [&](const StateVector& k) { return t.half * u + t.a32 * k; };
  const auto u4 = [&](const StateVector& k) { return t.whole * u + t.a41 * k1 + t.a43 * k; };
  StateVector k = step.Stage(0, 0) + t.in_slopes * u;
  step.Set(kInput, u2(k));
  step.Set(2, k);
  k = step.Stage(kInput, 0.5) + t.in_slopes * u2(k1);
  step.Set(kInput, u3(k));
  step.Set(3, k);
  k = step.Stage(kInput, 0.5) + t.in_slopes * u3(k2);
  step.Set(kInput, u4(k));
  step.Set(4, k);
  const StateVector k4 = step.Stage(kInput, 1) + t.in_slopes * u4(k3);
  const StateVector result = t.whole * u + t.b1 * k1 + t.b23 * (k2 + k3) + t.b4 * k4;
  step.Set(0, result);
  step.Set(1, u);
  const auto& [start, middle, end] = t.effect;
  return {middle * k2 - start * k1, end * k4 - middle * k3, middle * (k3 - k2), result - u4(k3)};
}

}  // namespace nablacl::solve
