#include "solve/control/time_dependence.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "expr/analysis/chain_rule.hpp"
#include "expr/graph/algebra.hpp"

namespace nablacl::solve {

using namespace expr;

namespace {

/// Evenly spread over [0, 1) for n = 1, 2, ..., and with no period that a wave could share.
double Scattered(int n, double stride = std::numbers::phi) { return std::fmod(n * stride, 1.0); }

/// Changes its value where the formula jumps or changes sign.
Term MarkOf(Term formula) {
  if (IsCall(formula, "fmod") || IsCall(formula, "remainder"))
    return Apply("rint", {(formula[0] - formula) / formula[1]});
  return IsOneOf(formula, {"floor", "ceil", "round", "rint", "trunc"}) ? formula : Apply("sign", {formula});
}

}  // namespace

TimeDependence::TimeDependence(const System& system) : system_(system) {
  const Term time = system.graph->Time();
  TermMap<Term> slopes;  // of each part that the host can evaluate
  std::vector<Term> formulas, marks;
  std::vector<Term> roots = system.Rates();
  for (const WallPart& part : system.wall_parts) {
    for (const WallCondition& condition : part.conditions) roots.push_back(condition.value);
  }
  for (const Term& term : PostOrder(roots)) {
    const auto is_known = [&](Term argument) { return slopes.contains(argument); };
    if (term->is_complex || term.Is(Op::kPointTable) || term.Uses(kUsesState | kUsesReduction | kUsesK)) continue;
    if (!term->arguments.empty() && (!IsArithmetic(term) || !std::ranges::all_of(term->arguments, is_known))) continue;
    if (term == time || !term.Uses(kUsesClock)) {
      slopes[term] = time.Constant(term == time ? 1 : 0);
      continue;
    }
    slopes[term] = ChainRule(term, [&](Term argument) { return slopes.at(argument); });
    formulas.push_back(term);
    marks.insert(marks.end(), {MarkOf(term), Apply("sign", {slopes.at(term)})});
  }
  formulas_ = formulas.size();
  varies_ = Varies(formulas);
  const Grid& grid = system.graph->grid;
  const int points = formulas.empty() ? 0 : std::ranges::all_of(formulas, &Term::IsUniform) ? 1 : 6;
  for (int n = 1; n <= points; ++n) {
    Point& point = points_.emplace_back();
    for (int axis = 0; axis < grid.Dimensions(); ++axis)
      point.at(axis) = grid.Origin(axis) + grid.Length(axis) * Scattered(n, std::cbrt(2.0 + axis));
  }
  formulas.insert(formulas.end(), marks.begin(), marks.end());
  evaluate_ = system_.EvaluatorOf(formulas);
}

TimeDependence::Values TimeDependence::At(double time, const Point& point) {
  system_.Set(system_.graph->Time(), time);
  Values values = evaluate_([&](Term coordinate) { return point.at(coordinate->tag); });
  std::ranges::replace_if(values, [](double value) { return !std::isfinite(value); }, 0.0);
  return values;
}

/// Adds a probe on each side of each feature. Returns false if there are too many for one step.
bool TimeDependence::AddFeatures(std::map<double, Values>& probes, const Point& point) {
  const std::size_t most_probes = 64 + 8 * formulas_;
  const double close = 1e-12 * (probes.rbegin()->first - probes.begin()->first);
  for (std::size_t mark = formulas_; mark < 3 * formulas_; ++mark) {
    for (auto next = std::next(probes.begin()); next != probes.end(); ++next) {
      const auto& [from, before] = *std::prev(next);
      double early = from, late = next->first;
      if (before[mark] == next->second[mark] || late - early <= close) continue;
      for (double middle = std::midpoint(early, late); late - early > close && early < middle && middle < late;
           middle = std::midpoint(early, late)) {
        (At(middle, point)[mark] == before[mark] ? early : late) = middle;
      }
      for (const double side : {early, late}) probes.try_emplace(side, At(side, point));
      if (probes.size() > most_probes) return false;
    }
  }
  return true;
}

bool TimeDependence::IsResolvedAt(double start, double step, double accuracy, const Point& point) {
  constexpr int kInside = 6, kAround = 12;
  const Values first = At(start, point), middle = At(start + step / 2, point), last = At(start + step, point);
  std::map<double, Values> probes = {{start, first}, {start + step / 2, middle}, {start + step, last}};
  for (int n = 1; n <= kInside; ++n)
    probes.try_emplace(start + Scattered(n) * step, At(start + Scattered(n) * step, point));
  if (!AddFeatures(probes, point)) return false;
  // A formula's size is what it often reaches within a few steps, so the far tail of a pulse needs no short steps.
  std::vector<Values> around = {first, middle, last};
  for (int n = 1; n <= kAround; ++n) around.push_back(At(std::max(start + (9 * Scattered(n) - 4) * step, 0.0), point));
  for (std::size_t f = 0; f < formulas_; ++f) {
    std::vector<double> sizes;
    for (const Values& values : around) sizes.push_back(std::abs(values[f]));
    std::ranges::nth_element(sizes, sizes.begin() + 2, std::greater());
    for (const auto& [time, values] : probes) {
      const double s = (time - start) / step;
      const double parabola =
          first[f] + s * (last[f] - first[f]) + 2 * s * (s - 1) * (first[f] - 2 * middle[f] + last[f]);
      if (std::abs(values[f] - parabola) > accuracy * sizes[2] + std::numeric_limits<double>::min()) return false;
    }
  }
  return true;
}

bool TimeDependence::IsResolved(double start, double step, double accuracy) {
  const auto is_resolved = [&] {
    return std::ranges::all_of(points_, [&](const Point& point) { return IsResolvedAt(start, step, accuracy, point); });
  };
  if (!varies_) return is_resolved();
  bool holds = true;
  system_.ForLiveMembers([&](std::size_t) { holds = holds && is_resolved(); });
  return holds;
}

}  // namespace nablacl::solve
