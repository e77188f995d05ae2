#include "expr/analysis/derivative.hpp"

#include <algorithm>
#include <cmath>

#include "expr/analysis/chain_rule.hpp"
#include "expr/analysis/parity.hpp"
#include "expr/graph/algebra.hpp"
#include "expr/graph/evaluate.hpp"
#include "expr/graph/nonlocal.hpp"

namespace nablacl::expr {
namespace {

constexpr double kUnbounded = std::numeric_limits<double>::infinity();

enum class Smoothness { kSmooth, kKinked, kJumps };

/// How a term depends on one axis.
struct Dependence {
  bool has_series = false;   ///< through fields and multipliers
  bool has_formula = false;  ///< through the coordinate, or through a convolution in free space
  bool has_offset = false;   ///< a constant is added to a sine series, so the sum has neither symmetry at the walls
  Smoothness smoothness = Smoothness::kSmooth;  ///< of the formulas
  double highest_mode = 0;                      ///< of the formulas, if they are sums of the box's own waves

  bool Varies() const { return has_series || has_formula; }
};

bool IsLinearInCoordinates(Term term) {
  return !Contains({term}, [](Term part) {
    const bool is_scaled = part.Is(Op::kMul) && part[0].Is(Op::kConstant);
    return !is_scaled && !part.Is(Op::kAdd) && !part.Is(Op::kConstant) && !part.Is(Op::kCoordinate);
  });
}

/// Whether a term may be zero somewhere in the box, whatever the parameters are.
bool MayVanish(Term term) {
  if (term.IsUniform()) return term.Is(0.0);
  if (term->is_complex || !IsLinearInCoordinates(term) || Varies({term})) return true;
  const Grid& grid = term->graph->grid;
  int positive_corners = 0, negative_corners = 0;
  for (int corner = 0; corner < 8; ++corner) {
    const double value =
        Evaluate(term, [&](Term x) { return grid.Origin(x->tag) + (corner >> x->tag & 1) * grid.Length(x->tag); });
    positive_corners += value > 0 ? 1 : 0;
    negative_corners += value < 0 ? 1 : 0;
  }
  return positive_corners < 8 && negative_corners < 8;
}

class Differentiator {
 public:
  /// `in_box`: whether the coordinates stay in the box. In a convolution's kernel they do not.
  Differentiator(int axis, bool in_box) : axis_(axis), in_box_(in_box) {}

  Term operator()(Term term) {
    if (const auto known = derivatives_.find(term); known != derivatives_.end()) return known->second;
    return derivatives_[term] = Compute(term);
  }

  /// Whether the derivative of the term's series is its true one.
  bool IsSeries(Term term) {
    // Across Chebyshev walls the product rule is exact, and spares a trip to the modes and back.
    if (term->graph->grid.IsChebyshev(axis_)) return !IsArithmetic(term) && !term.Is(Op::kCoordinate);
    const Dependence dependence = DependenceOf(term);
    if (dependence.has_offset) return false;
    if (!dependence.has_formula) return true;
    // Such long waves leave the product with a field below the grid's highest mode, and the series needs fewer
    // transforms than the product rule.
    const Grid& grid = term->graph->grid;
    return dependence.has_series && !grid.HasWalls(axis_) &&
           6 * dependence.highest_mode <= static_cast<double>(grid.Points(axis_));
  }

  const Dependence& DependenceOf(Term term) {
    if (const auto known = dependences_.find(term); known != dependences_.end()) return known->second;
    return dependences_[term] = Analyse(term);
  }

 private:
  Term Compute(Term term) {
    const Dependence dependence = DependenceOf(term);
    if (!dependence.Varies()) return term.Constant(0);
    if (IsSeries(term)) return SeriesDerivative(term, axis_);
    if (term.Is(Op::kCoordinate)) return term.Constant(1);
    if (term.Is(Op::kConvolve)) return OfConvolution(term);
    const auto of = [this](Term argument) { return (*this)(argument); };
    const auto is_fixed = [&](Term argument) { return !DependenceOf(argument).Varies(); };
    if (term.Is(Op::kAdd) || (term.Is(Op::kMul) && std::ranges::any_of(term->arguments, is_fixed)))
      return ChainRule(term, of);
    // Across a jump only the series conserves a flux. At a kink, the product rule would make a jump.
    if (dependence.smoothness >= (dependence.has_series ? Smoothness::kKinked : Smoothness::kJumps))
      return SeriesDerivative(term, axis_);
    Term derivative = ChainRule(term, of);
    if (IsCone(term)) derivative = Choose(IsRoot(term) ? term[0] : term, derivative, term.Constant(0));
    return dependence.has_series && term->graph->walls != 0 ? Apply("any_parity", {derivative}) : derivative;
  }

  /// The derivative moves onto a smooth kernel, and else onto the source, which must then vanish at the box's edge.
  Term OfConvolution(Term term) {
    Differentiator of_kernel(axis_, false);
    const auto open = static_cast<AxisMask>(term->tag);
    if ((open >> axis_ & 1) != 0 && term[1].Is(0.0) && !Contains({term[0]}, Op::kArray) &&
        of_kernel.DependenceOf(term[0]).smoothness == Smoothness::kSmooth) {
      const Term kernel = of_kernel(term[0]);
      return kernel.Is(0.0) ? kernel : Convolve(kernel, term[1], term[2], open);
    }
    return Convolve(term[0], term[1], (*this)(term[2]), open);
  }

  /// Whether it is a sum of squares that may all be zero at once.
  bool TouchesZero(Term term) const {
    return std::ranges::all_of(Summands(term), [&](Term summand) {
      const Term square = Factor(summand).rest;
      return square.Is(Op::kMul) && square[0] == square[1] && (!in_box_ || MayVanish(square[0]));
    });
  }

  /// Whether a call has a tip, as the distance from a point has.
  bool IsCone(Term call) const {
    const auto may_vanish = [&](Term side) { return side.Is(0.0) || TouchesZero(side * side); };
    if (IsCall(call, "hypot") || IsCall(call, "modulus")) return std::ranges::all_of(call->arguments, may_vanish);
    return IsRoot(call) && TouchesZero(call[0]);
  }

  static bool IsRoot(Term call) { return IsCall(call, "sqrt") || IsCall(call, "cbrt") || IsCall(call, "pow"); }

  Smoothness SmoothnessOf(Term call, Smoothness of_arguments) {
    const bool is_switched_whole = IsCall(call, "choose") && !DependenceOf(call[0]).Varies();
    if (call.Is(Op::kUserCall) || (Jumps(call) && !is_switched_whole)) return Smoothness::kJumps;
    // The root of a kink, as in sqrt(max(0, 1 - x^2)), has an infinite slope.
    if (IsRoot(call) && of_arguments == Smoothness::kKinked) return Smoothness::kJumps;
    return HasKink(call) || IsCone(call) ? std::max(of_arguments, Smoothness::kKinked) : of_arguments;
  }

  double HighestModeOf(Term call) const {
    const std::optional<Term> wavenumber = WavenumberOf(call, axis_);
    if (!wavenumber || !wavenumber->Is(Op::kConstant)) return kUnbounded;
    const double mode = std::abs((*wavenumber)->value) / call->graph->grid.Fundamental(axis_);
    return std::abs(mode - std::rint(mode)) <= 1e-14 * mode ? std::rint(mode) : kUnbounded;
  }

  bool AddsOffset(Term sum) {
    const auto is_offset = [&](Term fixed, Term other) {
      return !DependenceOf(fixed).Varies() && DependenceOf(other).has_series && (ParityOf(other).odd >> axis_ & 1) != 0;
    };
    return is_offset(sum[0], sum[1]) || is_offset(sum[1], sum[0]);
  }

  Dependence Analyse(Term term) {
    if (term.IsUniform() || (term.Is(Op::kCoordinate) && term->tag != axis_)) return {};
    if (term.Is(Op::kCoordinate)) return {.has_formula = true, .highest_mode = kUnbounded};
    if (term.Is(Op::kConvolve)) return {.has_series = true, .has_formula = true, .highest_mode = kUnbounded};
    if (!IsArithmetic(term) && !term.Is(Op::kUserCall)) return {.has_series = true};
    Dependence all;
    for (const Term& argument : term->arguments) {
      const Dependence part = DependenceOf(argument);
      all = {all.has_series || part.has_series, all.has_formula || part.has_formula, all.has_offset || part.has_offset,
             std::max(all.smoothness, part.smoothness),
             term.Is(Op::kMul) ? all.highest_mode + part.highest_mode : std::max(all.highest_mode, part.highest_mode)};
    }
    if (term.Is(Op::kAdd)) all.has_offset = all.has_offset || AddsOffset(term);
    const bool takes_chain_rule = all.has_formula || all.has_offset || term->graph->grid.IsChebyshev(axis_);
    if (term.Is(Op::kAdd) || term.Is(Op::kMul) || !takes_chain_rule) return all;
    all.smoothness = SmoothnessOf(term, all.smoothness);
    all.highest_mode = HighestModeOf(term);
    return all;
  }

  int axis_;
  bool in_box_;
  TermMap<Dependence> dependences_;
  TermMap<Term> derivatives_;
};

}  // namespace

Term SeriesDerivative(Term term, int axis) {
  if (axis >= term->graph->grid.Dimensions()) return term.Constant(0);
  return Differentiate({axis, ExpansionOf(term, true)}, term);
}

Term Derivative(Term term, int axis) {
  return axis < term->graph->grid.Dimensions() ? Differentiator(axis, true)(term) : term.Constant(0);
}

Term Laplacian(Term term) {
  Graph& graph = *term->graph;
  std::vector<Differentiator> along;
  for (int axis = 0; axis < graph.grid.Dimensions(); ++axis) along.emplace_back(axis, true);
  const auto is_series = [&](Term part) {
    return std::ranges::all_of(along, [&](Differentiator& d) { return d.IsSeries(part); });
  };
  const auto of_series = [&](Term part) {
    return Differentiate({Differentiation::kLaplacian, ExpansionOf(part, true)}, part);
  };
  if (term.IsUniform()) return graph.Constant(0);
  if (graph.grid.HasChebyshevAxis())
    return std::ranges::fold_left(along, graph.Constant(0),
                                  [&](const Term& sum, Differentiator& d) { return sum + d(d(term)); });
  if (is_series(term)) return of_series(term);
  Term series = graph.Constant(0), others = series;
  for (const Term& summand : Summands(term)) {
    Term& sum = is_series(summand) && !summand.IsUniform() ? series : others;
    sum = sum + summand;
  }
  Term sum = of_series(series);
  for (Differentiator& d : along) sum = sum + d(d(others));
  return sum;
}

std::optional<Term> WavenumberOf(Term term, int axis) {
  if ((!IsCall(term, "sin") && !IsCall(term, "cos")) || term.Uses(kUsesState)) return std::nullopt;
  const Term x = term->graph->Coordinate(axis);
  Term wavenumber = term.Constant(0);
  for (const Term& summand : Summands(term[0])) {
    const auto [constant, uniform, rest] = Factor(summand);
    if (rest == x) {
      wavenumber = wavenumber + constant * uniform;
    } else if (Contains({rest}, [&](Term part) { return part == x; })) {
      return std::nullopt;
    }
  }
  return wavenumber;
}

}  // namespace nablacl::expr
