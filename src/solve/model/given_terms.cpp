#include "solve/model/given_terms.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <random>
#include <set>

#include "expr/analysis/derivative.hpp"
#include "expr/graph/algebra.hpp"
#include "expr/graph/evaluate.hpp"
#include "expr/graph/nonlocal.hpp"

namespace nablacl::solve {

using namespace expr;

namespace {

class ForcingFinder {
 public:
  /// The terms of a sum that hold no field. Those under a multiplier are set aside.
  Term operator()(Term term) {
    if (const auto known = known_.find(term); known != known_.end()) return known->second;
    return known_[term] = Find(term);
  }

  std::set<Term> under_multipliers;

 private:
  Term Find(Term term) {
    const Term zero = term.Constant(0);
    if (term.IsUniform() || term.Is(Op::kCoordinate)) return term;
    if (term.Is(Op::kPointTable)) return zero;
    if (term.Is(Op::kAdd)) return (*this)(term[0]) + (*this)(term[1]);
    if (term.Is(Op::kMul)) {
      const auto has_fields = [](Term factor) { return !factor.IsUniform() && factor.Uses(kUsesState); };
      return has_fields(term[0]) && has_fields(term[1]) ? zero : (*this)(term[0]) * (*this)(term[1]);
    }
    if (IsCall(term, "any_parity")) return (*this)(term[0]);
    if (IsCall(term, "choose") && term[0].IsUniform()) {
      const Term on = Choose(term[0], term.Constant(1), zero);
      return on * (*this)(term[1]) + (1.0 - on) * (*this)(term[2]);
    }
    if (const std::optional<Multiplication> by = AsMultiplication(term)) under_multipliers.insert((*this)(by->operand));
    return !term.Uses(kUsesState) && !Contains({term}, [](Term part) { return AsMultiplication(part).has_value(); })
               ? term
               : zero;
  }

  TermMap<Term> known_;
};

/// The wavenumber of a sine or cosine along an axis, if the grid cannot tell it from a lower one.
std::optional<double> UnsampledWavenumber(Term term, int axis, const Values& values) {
  const Grid& grid = term->graph->grid;
  const std::optional<Term> wavenumber = WavenumberOf(term, axis);
  if (!wavenumber || !wavenumber->IsKnownToHost()) return std::nullopt;
  const double value = std::abs(Evaluate(*wavenumber, values)), share = value * grid.Spacing(axis) / std::numbers::pi;
  // Of the shortest wave, only the phase with its crests at the points is seen.
  const bool is_unseen = IsCall(term, grid.HasWalls(axis) ? "cos" : "sin");
  return share > (is_unseen ? 1 - 1e-9 : 1 + 1e-9) ? std::optional(value) : std::nullopt;
}

/// The mean square of `part` over the variance of `whole`, from scattered points between those of the grid.
double ShareOfVariance(Term part, Term whole, const Values& parameters) {
  constexpr int kSamples = 4096;
  const Grid& grid = whole->graph->grid;
  Evaluator evaluate({Re(part), Im(part), Re(whole), Im(whole)}, parameters);
  std::mt19937 random(1);
  std::vector<std::complex<WideReal>> wholes;
  std::complex<WideReal> mean;
  WideReal square = 0, variance = 0;
  for (int sample = 0; sample < kSamples; ++sample) {
    std::array<double, 3> point{};
    for (int axis = 0; axis < grid.Dimensions(); ++axis)
      point.at(axis) = grid.Origin(axis) + grid.Length(axis) * std::ldexp(random(), -32);
    const std::vector<double>& values = evaluate([&](Term coordinate) { return point.at(coordinate->tag); });
    square += std::norm(std::complex<WideReal>(values[0], values[1]));
    mean += wholes.emplace_back(values[2], values[3]) / WideReal{kSamples};
  }
  for (const std::complex<WideReal> value : wholes) variance += std::norm(value - mean);
  return static_cast<double>(square / variance);
}

}  // namespace

std::vector<Term> ForcingsOf(Term rate) {
  ForcingFinder find;
  find.under_multipliers.insert(find(rate));
  std::set<Term> forcings;
  for (const Term& sum : find.under_multipliers) {
    std::map<Term, Term> by_schedule;
    for (const Term& summand : Summands(sum)) {
      const auto [constant, uniform, rest] = Factor(summand);
      Term steady = constant * rest, schedule = rate.Constant(1);
      for (const Term& factor : ProductLeaves(uniform)) {
        Term& side = factor.Uses(kUsesClock | kUsesReduction) ? schedule : steady;
        side = side * factor;
      }
      Term& forcing = by_schedule.try_emplace(schedule, rate.Constant(0)).first->second;
      if (!rest.Is(1.0)) forcing = forcing + steady;
    }
    for (const auto& entry : by_schedule) {
      if (!entry.second.IsUniform()) forcings.insert(entry.second);
    }
  }
  return {forcings.begin(), forcings.end()};
}

std::optional<std::string> CheckSampling(Term formula, const Values& values, const std::string& what) {
  if (!IsFormula(formula)) return std::nullopt;
  const Grid& grid = formula->graph->grid;
  std::string cause;
  // Only in sums and products is a wave's share the same as its effect.
  const Term sampled = Substitute(formula, [&](Term term) -> std::optional<Term> {
    for (int axis = 0; axis < grid.Dimensions(); ++axis) {
      const std::optional<double> wavenumber = UnsampledWavenumber(term, axis, values);
      if (!wavenumber) continue;
      cause = fmt::format("has the wavenumber {:.4g} along {}, but the points there can only hold those below {:.4g}",
                          *wavenumber, AxisName(axis), std::numbers::pi / grid.Spacing(axis));
      return term.Constant(0);
    }
    return term.Is(Op::kAdd) || term.Is(Op::kMul) ? std::nullopt : std::optional(term);
  });
  const double share = cause.empty() ? 0 : ShareOfVariance(formula - sampled, formula, values);
  if (share > 0.9) throw InputError(fmt::format("{} {}; it needs more points", what, cause));
  if (!(share > 1e-5)) return std::nullopt;
  return fmt::format("{:.2g}% of {} {}; it needs more points", 100 * share, what, cause);
}

}  // namespace nablacl::solve
