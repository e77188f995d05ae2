#include "solve/error_estimate.hpp"

#include <functional>

#include "expr/algebra.hpp"

namespace nablacl::solve {

using namespace expr;
using spectral::Modes;
using spectral::ModeSum;

namespace {

/// Has the first stage keep the state in a register of its own, which it returns.
int KeepState(const System& system, Scheme& scheme) {
  for (int field = 0; field < system.fields.evolving; ++field) {
    scheme.task.variants.front().push_back({{scheme.registers, field}, Modes(*system.graph, {0, field})});
  }
  return scheme.registers++;
}

/// What the slopes of one stored field show of the error.
struct Differences {
  Term early, late;  // the slope's change over each half of the step
  Term response;     // between the two slopes at the midpoint, whose inputs differ by early / 2
  Term miss;         // of the last stage's input, against the result
};

/// Leaves the state before the step in register 1. Registers 2 to 4 hold the slopes, and are free after the last stage.
Differences WriteStages(StageWriter& r, const Tableau& t) {
  // An input is rebuilt from the slopes where it is needed again, so an engine that hands it over never stores it.
  const auto slope = [&](int index, double time, Term input) {
    return r.dt * r.Nonlinear(index, time) + (t.is_explicit ? r.z * input : input.Constant(0));
  };
  const Term y = r[0], k1 = r[2], k2 = r[3], k3 = r[4];
  const auto second_input = [&](Term k) { return t.half * y + t.a21 * k; };
  const auto third_input = [&](Term k) { return t.half * y + t.a32 * k; };
  const auto last_input = [&](Term k) { return t.whole * y + t.a41 * k1 + t.a43 * k; };
  Term k = slope(0, 0, y);
  r.Set(1, second_input(k));
  r.Set(2, k);
  k = slope(1, 0.5, second_input(k1));
  r.Set(1, third_input(k));
  r.Set(3, k);
  k = slope(1, 0.5, third_input(k2));
  r.Set(1, last_input(k));
  r.Set(4, k);
  k = slope(1, 1, last_input(k3));
  const Term result = t.whole * y + t.b[0] * k1 + t.b[1] * (k2 + k3) + t.b[2] * k;
  r.Set(0, result);
  r.Set(1, y);
  const auto [start, middle, end] = t.effect;
  return {middle * k2 - start * k1, end * k - middle * k3, middle * (k3 - k2), result - last_input(k3)};
}

/// part / whole, for squares with part ≤ 2·whole. The call keeps the quotient apart from factors that could overflow.
Term Share(const System& system, Term part, Term whole) {
  const double tiny = system.setup.precision == Precision::kDouble ? 1e-300 : 1e-36;
  return Apply("fmin", {part / (whole + tiny), part.Constant(2)});
}

}  // namespace

// Four stages hold no third-order solution, so both parts of the error are extrapolated from lower differences.
Estimate WriteWithSlopeEstimate(const System& system, Scheme& scheme, Tableau (*tableau_of)(const StageWriter&)) {
  // With these weights, the true errors of the problems in docs/steppers.md stay below the estimate.
  constexpr double kQuadratureWeight = 1.0 / 6, kFeedbackWeight = 0.6;
  std::vector<Differences> differences;
  for (int field = 0; field < system.fields.evolving; ++field) {
    StageWriter writer(system, scheme, field);
    differences.push_back(WriteStages(writer, tableau_of(writer)));
  }
  Estimate estimate{.squares = std::vector(system.infos.size(), system.graph->Constant(0)), .power = 4, .before = 1};
  for (std::size_t i = 0; i < system.evolving; ++i) {
    const System::Component& component = system.components[i];
    if (i > 0 && system.components[i - 1].owner == component.owner) continue;
    // |c|² at one mode, over the components of the field.
    const auto square = [&](const auto& of) {
      const Term sum =
          system.SquaredNorms([&](int f) { return std::invoke(of, differences[f]); }, true)[component.owner];
      return sum.Is(Op::kModeSum) ? sum[0] : sum;
    };
    const Term early = square(&Differences::early), bend = square([](const Differences&d) { return d.late - d.early; });
    // The third difference of the slope, if it is to the second as that is to the first.
    const Term third = bend * Share(system, bend, early + square(&Differences::late));
    // Two squares share a complex cell, so that the sweep for their sums reads little.
    const spectral::Slot a{2, component.stored}, b{3, component.stored};
    scheme.task.variants.back().push_back({a, third + kI * square(&Differences::miss)});
    scheme.task.variants.back().push_back({b, early + kI * square(&Differences::response)});
    const Term first = Modes(*system.graph, a), second = Modes(*system.graph, b), response = ModeSum(Im(second));
    // What the miss would change in the last slope, at the gain that the midpoint has shown.
    const Term feedback = ModeSum(Im(first)) * Share(system, response, ModeSum(Re(second)) + response);
    estimate.squares[component.owner] =
        kQuadratureWeight * kQuadratureWeight * ModeSum(Re(first)) + kFeedbackWeight * kFeedbackWeight * feedback;
  }
  return estimate;
}

Estimate EmbeddedEstimate(const System& system, Scheme& scheme) {
  const auto error = [&](int field) { return Modes(*system.graph, {1, field}); };
  return {.squares = system.SquaredNorms(error, true), .power = scheme.order, .before = KeepState(system, scheme)};
}

Estimate ZeroEstimate(const System& system, Scheme& scheme) {
  return {.squares = std::vector(system.infos.size(), system.graph->Constant(0)),
          .power = 1,
          .before = KeepState(system, scheme)};
}

Estimate DoublingEstimate(const System& system, Scheme& scheme) {
  // Richardson's factor holds for short steps; on stiff problems the error is often two or three times as large.
  constexpr double kMargin = 3;
  const int before = scheme.registers++, whole = scheme.registers++;
  const auto error = [&](int field) {
    return kMargin / ((1 << scheme.order) - 1) *
           (Modes(*system.graph, {0, field}) - Modes(*system.graph, {whole, field}));
  };
  return {.squares = system.SquaredNorms(error, true), .power = scheme.order + 1, .before = before, .whole = whole};
}

}  // namespace nablacl::solve
