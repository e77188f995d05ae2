#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

#include "expr/graph/algebra.hpp"
#include "expr/graph/evaluate.hpp"
#include "expr/graph/nonlocal.hpp"
#include "expr/language/operands.hpp"
#include "nablacl/core/error.hpp"
#include "nablacl/expr/calculus.hpp"

namespace nablacl {

using expr::AxisMask;
using expr::Graph;
using expr::Term;
using expr::Terms;
using std::numbers::pi;

namespace {

Graph& GraphOfSource(const Expr& f) {
  Graph& graph = *expr::GraphOf(f);
  if (graph.grid.Dimensions() == 0) throw InputError("free space needs an expression on a grid, not a plain constant");
  if (graph.grid.HasChebyshevAxis())
    throw InputError("convolutions and free space need a grid without a chebyshev axis");
  expr::CheckNoWavenumbers(f);
  return graph;
}

Expr ConvolveWith(const Expr& kernel, const Expr& f, bool is_open) {
  const std::vector<Expr> operands = expr::Unify({kernel, f});
  Graph& graph = GraphOfSource(operands[1]);
  if (graph.walls != 0) throw InputError("a convolution has no walls: every axis must have the fourier basis");
  const Term g = expr::ScalarOf(operands[0], "a convolution's kernel");
  const auto is_formula = [](Term term) {
    return IsArithmetic(term) || term.Is(expr::Op::kUserCall) || term->arguments.empty();
  };
  if (g.Uses(expr::kUsesK | expr::kUsesState) || !std::ranges::all_of(expr::PostOrder({g}), is_formula)) {
    throw InputError(
        "a convolution's kernel is a formula in x, y and z, which stand for the separation, or an operator's kernel "
        "array");
  }
  const AxisMask open = is_open ? (1U << graph.grid.Dimensions()) - 1 : 0;
  return expr::MapComponents({operands[1]}, [&](const Terms& t) { return Convolve(g, graph.Constant(0), t[0], open); });
}

// No two points of the box are more than its length apart. So the Green's function may be cut off there, and then has a
// transform without a pole at the modes of the doubled box.

/// Across the other axes, a mode of wavenumber κ has the Green's function −exp(−κ|x|)/2κ, or |x|/2.
Term SymbolOfOneOpenAxis(Graph& graph, int axis) {
  const Term length = 2 * pi / graph.Fundamental(axis), k2 = graph.SquaredWavenumber();
  const Term across = Substitute(k2, graph.Wavenumber(axis), graph.Constant(0));
  const Term sign = expr::Apply("rint", {expr::Apply("cos", {length * graph.Wavenumber(axis)})});
  const Term decay = expr::Apply("expm1", {-length * expr::Apply("sqrt", {across})});
  return Choose(k2, (Grouped(sign - 1.0) + sign * decay) / k2, 0.5 * length * length);
}

Term SymbolOfOpenAxes(Graph& graph, AxisMask open) {
  if (std::has_single_bit(open)) return SymbolOfOneOpenAxis(graph, std::countr_zero(open));
  const double a = graph.grid.Length(std::countr_zero(open)), b = graph.grid.Length(std::bit_width(open) - 1);
  const std::string role = fmt::format(" of open axes {}", open);
  const Term sum = graph.Number("square length" + role, a * a) *
                   graph.Intern({.op = expr::Op::kGreen, .tag = static_cast<int>(open), .uses = expr::kUsesK});
  if (std::popcount(open) == 3) return sum;
  // The integral of ln(r)/2π over the doubled box.
  const double integral =
      (a * b * (std::log(a * a + b * b) - 3) + a * a * std::atan(b / a) + b * b * std::atan(a / b)) / pi;
  return Choose(graph.SquaredWavenumber(), sum, graph.Number("mean" + role, integral));
}

}  // namespace

Expr Convolve(const Expr& kernel, const Expr& f) { return ConvolveWith(kernel, f, true); }
Expr PeriodicConvolve(const Expr& kernel, const Expr& f) { return ConvolveWith(kernel, f, false); }

Expr InvLapFree(const Expr& f) { return InvLapFree(f, {}); }

Expr InvLapFree(const Expr& f, const std::vector<int>& open_axes) {
  Graph& graph = GraphOfSource(f);
  AxisMask open = open_axes.empty() ? ((1U << graph.grid.Dimensions()) - 1) & ~graph.walls : 0;
  for (const int axis : open_axes) {
    expr::CheckHasAxis(graph.grid, axis);
    if (graph.grid.HasWalls(axis))
      throw InputError(fmt::format("the {} axis has walls, so it cannot be open", AxisName(axis)));
    open |= 1U << axis;
  }
  if (open == 0) throw InputError("every axis has walls, so none is open; use inv_lap");
  const Term symbol = SymbolOfOpenAxes(graph, open);
  return expr::MapComponents({f}, [&](const Terms& t) { return Convolve(graph.Constant(0), symbol, t[0], open); });
}

}  // namespace nablacl
