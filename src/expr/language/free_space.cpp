#include <algorithm>
#include <cmath>
#include <numbers>

#include "expr/graph/algebra.hpp"
#include "expr/graph/evaluate.hpp"
#include "expr/graph/nonlocal.hpp"
#include "expr/language/operands.hpp"
#include "nablacl/core/error.hpp"
#include "nablacl/expr/calculus.hpp"

namespace nablacl {

using expr::Graph;
using expr::Term;
using expr::Terms;

namespace {

Graph& OpenGraphOf(const Expr& f) {
  Graph& graph = *expr::GraphOf(f);
  if (graph.grid.Dimensions() == 0) throw InputError("free space needs an expression on a grid, not a plain constant");
  if (graph.walls != 0) throw InputError("free space has no walls: every axis must have the fourier basis");
  expr::CheckNoWavenumbers(f);
  return graph;
}

/// The potential of a unit charge spread as exp(−r²/width²).
Term GaussianPotential(Graph& graph, const Term& width) {
  using std::numbers::pi;
  Term s = graph.Constant(0);  // (r/width)²
  for (int axis = 0; axis < graph.grid.Dimensions(); ++axis) s = s + graph.Coordinate(axis) * graph.Coordinate(axis);
  s = 1.0 / (width * width) * s;
  const Term r = expr::Apply("sqrt", {s}), erf = expr::Apply("erf", {r});
  const double root_pi = std::sqrt(pi);
  switch (graph.grid.Dimensions()) {
    case 1: return 0.5 * width * (r * erf + 1 / root_pi * expr::Apply("exp", {-s}));
    case 2:
      return 1 / (4 * pi) * (expr::Apply("ein", {s}) + (2.0 * expr::Apply("log", {width}) - std::numbers::egamma));
    default: return -1 / (4 * pi) / width * Choose(s, erf / r, s.Constant(2 / root_pi));
  }
}

}  // namespace

Expr Convolve(const Expr& kernel, const Expr& f) {
  const std::vector<Expr> operands = expr::Unify({kernel, f});
  Graph& graph = OpenGraphOf(operands[1]);
  const Term g = expr::ScalarOf(operands[0], "a convolution's kernel");
  const auto is_formula = [](Term term) {
    return IsArithmetic(term) || term.Is(expr::Op::kUserCall) || term->arguments.empty();
  };
  if (g.Uses(expr::kUsesK | expr::kUsesState) || !std::ranges::all_of(expr::PostOrder({g}), is_formula)) {
    throw InputError("a convolution's kernel is a formula in x, y and z, which stand for the separation");
  }
  return expr::MapComponents({operands[1]}, [&](const Terms& t) { return Convolve(g, graph.Constant(0), t[0]); });
}

// Ewald's split keeps spectral accuracy with twofold padding: the smooth far field is sampled on the grid, and the
// singular near field has a known transform. The width balances their errors, both near exp(−π·length/(2·spacing)).
Expr InvLapFree(const Expr& f) {
  Graph& graph = OpenGraphOf(f);
  double length = graph.grid.Length(0), spacing = 0;
  for (int axis = 0; axis < graph.grid.Dimensions(); ++axis) {
    length = std::min(length, graph.grid.Length(axis));
    spacing = std::max(spacing, graph.grid.Spacing(axis));
  }
  if (length < 7.999 * spacing) {
    throw InputError("inv_lap_free needs a box whose shortest side is at least 8 times the widest grid spacing");
  }
  const Term width = graph.Number("width of Ewald's split", std::sqrt(2 * length * spacing / std::numbers::pi));
  const Term limit = -0.25 * width * width;
  const Term k2 = graph.SquaredWavenumber(), far = GaussianPotential(graph, width);
  const Term near = Choose(k2, expr::Apply("expm1", {limit * k2}) / k2, limit);
  return expr::MapComponents({f}, [&](const Terms& t) { return Convolve(far, near, t[0]); });
}

}  // namespace nablacl
