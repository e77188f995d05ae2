#include "expr/language/walls.hpp"

#include <fmt/format.h>

#include "expr/analysis/parity.hpp"
#include "expr/graph/algebra.hpp"
#include "expr/graph/evaluate.hpp"
#include "expr/graph/nonlocal.hpp"
#include "expr/language/operands.hpp"
#include "nablacl/core/error.hpp"
#include "nablacl/expr/calculus.hpp"

namespace nablacl {

using namespace expr;

namespace {

void CheckHasChebyshevAxis(const Expr& f, std::string_view user) {
  if (!GraphOf(f)->grid.HasChebyshevAxis())
    throw InputError(fmt::format("{} needs a grid whose last axis is chebyshev", user));
  CheckNoWavenumbers(f);
}

/// Jobs take real values, so complex ones go in two parts. `count` of the arguments are fields.
Term OfComplex(ColumnJob job, const Terms& arguments, std::size_t count, int result) {
  const auto of = [&](Term (*part)(Term)) {
    Terms parts = arguments;
    bool is_zero = true;
    for (std::size_t i = 0; i < count; ++i) {
      parts[i] = part(parts[i]);
      is_zero = is_zero && parts[i].Is(0.0);
    }
    return is_zero ? parts[0] : ColumnResult(job, parts, result);
  };
  return of(Re) + kI * of(Im);
}

Expr Weighted(const Expr& f, PointTable table) {
  return MapComponents(
      {f}, [&](const Terms& t) { return t[0].IsUniform() ? t[0] : PointTableTerm(*t[0]->graph, table) * t[0]; });
}

Expr AtOneWall(const Expr& f, PointTable wall) {
  CheckHasChebyshevAxis(f, "a value at a wall");
  const Graph& graph = *GraphOf(f);
  if (graph.grid.Dimensions() > 1) return MeanOfPoints(Weighted(f, wall), UsesChebyshevMode(graph));
  return MapComponents({Weighted(f, wall)}, [](const Terms& t) { return Reduce(ReduceKind::kMean, t[0]); });
}

}  // namespace

Expr expr::ProjectBetweenWalls(const Expr& u) {
  const Graph& graph = *GraphOf(u);
  Terms terms = TermsOf(u);
  Terms spanning(terms.begin(), terms.begin() + graph.grid.Dimensions());
  if (spanning.size() == 1) throw InputError("between Chebyshev walls, project needs two or three axes");
  for (int axis = 0; axis < std::ssize(spanning) && graph.walls != 0; ++axis) {
    const AxisMask free_slip = graph.walls & 1U << axis;
    CheckParity(spanning[axis], free_slip, fmt::format("the {} component of project's argument", AxisName(axis)));
    spanning[axis] = Filter(spanning[axis].Constant(1), spanning[axis], free_slip);
  }
  for (int axis = 0; axis < std::ssize(spanning); ++axis)
    terms[axis] = OfComplex(ColumnJob::kProjection, spanning, spanning.size(), axis);
  return ShapedLike(u, terms);
}

Expr expr::WithQuadrature(const Expr& f) {
  return GraphOf(f)->grid.HasChebyshevAxis() ? Weighted(f, PointTable::kQuadrature) : f;
}

// It keeps the modes that are constant along the axes. Between walls, only a cosine series has those.
Expr expr::MeanOfPoints(const Expr& f, AxisMask axes) {
  Graph& graph = *GraphOf(f);
  Term symbol = graph.Constant(1);
  for (int axis = 0; axis < graph.grid.Dimensions(); ++axis) {
    if ((axes >> axis & 1) != 0)
      symbol = symbol * Choose(Norm(graph.Wavenumber(axis)), graph.Constant(0), graph.Constant(1));
  }
  return MapComponents({f}, [&](const Terms& t) {
    return t[0].IsUniform() ? t[0] : Filter(symbol, t[0], ExpansionOf(t[0], false, axes));
  });
}

Expr InvLap(const Expr& f, const Expr& lower, const Expr& upper) {
  const std::vector<Expr> operands = Unify({f, lower, upper});
  CheckHasChebyshevAxis(operands[0], "inv_lap with conditions");
  Terms values, factors;
  for (const Expr& condition : {operands[1], operands[2]}) {
    if (!condition.IsVector() || condition.Size() != 3)
      throw InputError("a condition of inv_lap is value(g), slope(g), or [a, b, g] for a*value + b*slope = g");
    CheckNoWavenumbers(condition);
    const Terms parts = TermsOf(condition);
    for (const Term& factor : {parts[0], parts[1]}) {
      if (!factor.IsKnownToHost() || factor->is_complex)
        throw InputError("in a condition [a, b, g], a and b are real numbers");
      factors.push_back(factor);
    }
    if (parts[0].Is(0.0) && parts[1].Is(0.0)) throw InputError("in a condition [a, b, g], a and b cannot both be 0");
    const bool is_upper = !values.empty();
    values.push_back(IsFormula(parts[2])
                         ? AtWall(parts[2], is_upper)
                         : TermsOf(is_upper ? AtUpperWall(condition[2]) : AtLowerWall(condition[2]))[0]);
  }
  return MapComponents({operands[0]}, [&](Terms arguments) {
    arguments.append_range(values);
    arguments.append_range(factors);
    return OfComplex(ColumnJob::kPoisson, arguments, 3, 0);
  });
}

Expr AtLowerWall(const Expr& f) { return AtOneWall(f, PointTable::kLowerWall); }
Expr AtUpperWall(const Expr& f) { return AtOneWall(f, PointTable::kUpperWall); }

}  // namespace nablacl
