#include "solve/linear/wall_solve.hpp"

#include <algorithm>
#include <ranges>

#include "expr/analysis/parity.hpp"
#include "expr/graph/algebra.hpp"
#include "expr/graph/chebyshev.hpp"
#include "expr/graph/nonlocal.hpp"
#include "spectral/columns/solenoidal_flow.hpp"

namespace nablacl::solve {

using namespace expr;
using spectral::BoundaryProblem;
using spectral::FieldRef;

namespace {

/// Writes the sweeps for one WallPart.
class PartWriter {
 public:
  PartWriter(const System& system, const WallPart& part, WallSolve& solve)
      : system_(system),
        graph_(*system.graph),
        solve_(solve),
        column_(graph_, system.setup.state, solve.task.column_fields) {
    for (const ImplicitGroup& group : part.groups) group.is_flow ? AddFlow(group) : AddScalars(group);
    for (const WallCondition& condition : part.conditions) AddCondition(condition);
  }

  std::vector<spectral::ColumnSweep> Write() {
    WriteSolve(
        column_, problem_, [&] { return Sources(); },
        [&](const std::vector<Term>& x) {
          for (const auto& [field, unknown] : unknowns_) Finish(field, x[unknown]);
          for (const auto& flow : flows_) flow.second.Keep(column_, x);
        });
    if (flows_.empty()) return column_.Sweeps();
    column_.Sweep(spectral::ColumnSweep::Way::kDown, [&] {
      for (const auto& [fields, flow] : flows_) {
        for (const auto& [field, value] : std::views::zip(fields, flow.Velocity(column_))) Finish(field, value);
      }
    });
    return column_.Sweeps();
  }

 private:
  Term Stepped(const Term& factor) const { return Grouped(solve_.implicit_step * factor); }

  void AddFlow(const ImplicitGroup& group) {
    std::array factors = {graph_.Constant(1), graph_.Constant(0)};
    for (const WallTerm& term : group.rates[0])
      factors.at(term.order / 2) = factors.at(term.order / 2) - Stepped(term.factor);
    std::vector<FieldRef> room;
    for (const int field : group.fields) room.push_back({WallSolve::kRight, field});
    flows_.emplace_back(group.fields, spectral::SolenoidalFlow(problem_, factors[0], factors[1], room));
  }

  // Higher derivatives take further unknowns, γ dt ∂²f, γ dt ∂⁴f and so on. With that factor the problem stays well
  // posed as the step goes to 0.
  void AddScalars(const ImplicitGroup& group) {
    const int first = static_cast<int>(problem_.room.size());
    for (const int field : group.fields) {
      unknowns_[field] = static_cast<int>(problem_.room.size());
      problem_.room.emplace_back(FieldRef{WallSolve::kRight, field});
      problem_.room.resize(problem_.room.size() + std::max(group.OrderOf(field) / 2 - 1, 0));
    }
    const std::size_t order = problem_.room.size() - first;
    auto& [plain, second, drops_highest] =
        problem_.blocks.emplace_back(ScalarMatrix(order, graph_.Constant(1)), ScalarMatrix(order, graph_.Constant(0)));
    for (const auto& [field, terms] : std::views::zip(group.fields, group.rates)) {
      const int row = unknowns_.at(field) - first;
      for (const WallTerm& term : terms) {
        Term& entry =
            (term.order == 0 ? plain : second)[row][unknowns_.at(term.field) - first + std::max(term.order / 2 - 1, 0)];
        entry = entry - (term.order > 2 ? term.factor : Stepped(term.factor));
      }
      for (int n = 1; n < group.OrderOf(field) / 2; ++n)
        second[row + n][row + n - 1] = -(n == 1 ? solve_.implicit_step : graph_.Constant(1));
      if (group.OrderOf(field) > 2) drops_highest = solve_.implicit_step;
      const auto is_derivative = [](const WallTerm& term) { return term.order > 0; };
      can_adjust_ = can_adjust_ && (group.fields.size() == 1 || std::ranges::any_of(terms, is_derivative));
    }
  }

  /// The modes of a condition's value.
  Term ValueOf(const WallCondition& condition) {
    const bool changes = condition.value.Uses(kUsesClock);
    Term value = condition.value;
    if (changes) value = value + solve_.kappa * Substitute(value, graph_.Time(), solve_.start_time);
    const WallTerm& first = condition.terms[0];
    const AxisMask odd = system_.fields.stored[first.field].odd ^ FlippedAxes(first.factor);
    Term modes = spectral::ToTerm(graph_, system_.MakeLowering().ToModes({{value, odd}}).front());
    if (Contains({modes}, Op::kForward)) {
      solve_.wall_values.variants.resize(1);
      std::vector<spectral::Assignment>& values = solve_.wall_values.variants[0];
      values.push_back({{WallSolve::kWallValues, static_cast<int>(values.size())}, modes});
      modes = spectral::Modes(graph_, values.back().target);
    }
    return changes ? modes : (solve_.kappa + 1.0) * modes;
  }

  void AddCondition(const WallCondition& given) {
    using enum BoundaryProblem::Place;
    const auto place = given.wall == Wall::kLower ? kLower : given.wall == Wall::kUpper ? kUpper : kMean;
    BoundaryProblem::Condition condition{.value = ValueOf(given)};
    for (const auto& [field, order, factor] : given.terms) {
      if (unknowns_.contains(field)) condition.probes.push_back({unknowns_.at(field), order, place, factor});
      for (const auto& [fields, flow] : flows_) {
        const auto axis = std::ranges::find(fields, field) - fields.begin();
        if (axis < std::ssize(fields))
          condition.probes.append_range(flow.Probes(static_cast<int>(axis), order, place, factor));
      }
    }
    if (given.wall != Wall::kFlux) return problem_.conditions.push_back(condition);
    const Term is_mean = Choose(SquaredWavenumberAlongWalls(graph_), graph_.Constant(0), graph_.Constant(1));
    problem_.forces.push_back({condition.probes[0].unknown, is_mean, condition});
  }

  std::vector<Term> Sources() {
    const auto right = [&](int field) { return spectral::Modes(graph_, {WallSolve::kRight, field}); };
    std::vector sources(problem_.room.size(), graph_.Constant(0));
    for (const auto& [field, unknown] : unknowns_) sources[unknown] = right(field);
    for (const auto& [fields, flow] : flows_) {
      const auto r = fields | std::views::transform(right) | std::ranges::to<std::vector>();
      std::ranges::copy(flow.Sources(column_, r), sources.begin() + flow.MeanRow(0));
    }
    return sources;
  }

  void Finish(int field, const Term& z) {
    const Term x = spectral::Modes(graph_, {WallSolve::kAdded, field}), result = solve_.alpha * z + solve_.beta * x;
    column_.Store({WallSolve::kResult, field}, can_adjust_ ? result : Choose(solve_.only_adjusts, x, result));
  }

  const System& system_;
  Graph& graph_;
  WallSolve& solve_;
  spectral::ColumnWriter column_;
  BoundaryProblem problem_;
  std::map<int, int> unknowns_;  // for each stored field outside the flows
  std::vector<std::pair<std::vector<int>, spectral::SolenoidalFlow>> flows_;
  bool can_adjust_ = true;  // not if a field meets its conditions only through another's equation, as in a wave
};

}  // namespace

WallSolve::WallSolve(const System& system)
    : implicit_step(system.graph->ClockParameter("implicit dt")),
      kappa(system.graph->ClockParameter("share of the start")),
      start_time(system.graph->ClockParameter("start of the step")),
      alpha(system.graph->ClockParameter("share of the solution")),
      beta(system.graph->ClockParameter("share of the added copy")),
      only_adjusts(system.graph->ClockParameter("only adjusts")) {
  for (const WallPart& part : system.wall_parts) task.columns.push_back(PartWriter(system, part, *this).Write());
}

}  // namespace nablacl::solve
