#include "nablacl/expr/calculus.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "expr/analysis/derivative.hpp"
#include "expr/analysis/parity.hpp"
#include "expr/graph/algebra.hpp"
#include "expr/graph/evaluate.hpp"
#include "expr/graph/nonlocal.hpp"
#include "expr/language/operands.hpp"
#include "expr/language/walls.hpp"
#include "nablacl/core/error.hpp"

namespace nablacl {

using expr::Graph;
using expr::kI;
using expr::MapComponents;
using expr::RankOf;
using expr::ReduceKind;
using expr::ScalarOf;
using expr::Term;
using expr::Terms;
using expr::TermsOf;

namespace {

Graph& GridGraphOf(const Expr& f) {
  if (expr::GraphOf(f)->grid.Dimensions() == 0) {
    throw InputError("this operator needs an expression on a grid, not a plain constant");
  }
  return *expr::GraphOf(f);
}

int DimensionsOf(const Expr& f) { return GridGraphOf(f).grid.Dimensions(); }

void CheckSpansGrid(const Expr& u, std::string_view user) {
  if (!u.IsVector()) throw InputError(fmt::format("{} needs a vector, but this is {}", user, RankOf(u)));
  if (u.Size() < DimensionsOf(u)) {
    throw InputError(
        fmt::format("{} needs a component for each of the {} axes, but this is {}", user, DimensionsOf(u), RankOf(u)));
  }
}

Expr Filter(Term symbol, const Expr& f) {
  expr::CheckNoWavenumbers(f);
  expr::FlippedAxes(symbol);
  if (const Graph& graph = *symbol->graph; graph.grid.HasChebyshevAxis() && symbol.Uses(UsesChebyshevMode(graph))) {
    throw InputError(fmt::format("a chebyshev axis has no wavenumber, so a multiplier cannot use k or k{}",
                                 AxisName(graph.grid.Dimensions() - 1)));
  }
  return MapComponents({f}, [&](const Terms& t) {
    return symbol.IsUniform() ? symbol * t[0] : Filter(symbol, t[0], ExpansionOf(t[0], false));
  });
}

Expr FilterByMatrix(const expr::TermMatrix& symbols, const Expr& f) {
  if (!f.IsVector() || f.Size() != std::ssize(symbols.front())) {
    throw InputError(fmt::format("a matrix of {0} columns acts on a vector of {0} components, but this is {1}",
                                 symbols.front().size(), RankOf(f)));
  }
  std::vector<Expr> rows(symbols.size());
  for (std::size_t row = 0; row < rows.size(); ++row) {
    for (int column = 0; column < f.Size(); ++column) rows[row] = rows[row] + Filter(symbols[row][column], f[column]);
  }
  return Vector(rows);
}

/// 0 along an axis that the grid lacks.
Expr Partial(const Expr& f, int axis) {
  GridGraphOf(f);
  expr::CheckNoWavenumbers(f);
  return MapComponents({f}, [&](const Terms& t) { return Derivative(t[0], axis); });
}

Term CheckedSymbol(const Expr& symbol, std::string_view user) {
  const Term term = ScalarOf(symbol, user);
  if (term.Uses(expr::kUsesPosition)) {
    throw InputError(fmt::format("{} may use kx, ky, kz and k, but no fields or coordinates", user));
  }
  return term;
}

/// Whether a node can be infinite although its arguments are finite.
bool CanDiverge(Term term) {
  return term.Uses(expr::kUsesK) &&
         IsOneOf(term, {"reciprocal", "pow", "log", "log2", "log10", "log1p", "atanh", "tgamma", "lgamma"});
}

/// A symbol that is infinite at k = 0 removes the mean, as inv_lap does.
Term WithoutPole(Term symbol) {
  Graph& graph = *symbol->graph;
  const Term k2 = graph.grid.HasChebyshevAxis() ? SquaredWavenumberAlongWalls(graph) : graph.SquaredWavenumber();
  const auto at_zero = [](Term part) {
    return Evaluate(part, [](Term leaf) { return leaf.Is(expr::Op::kModeArray) ? 1.0 : 0.0; });
  };
  const auto [constant, uniform, rest] = Factor(symbol);
  const double size = rest.Uses(expr::kUsesReduction) ? 0 : std::hypot(at_zero(Re(rest)), at_zero(Im(rest)));
  if (std::isnan(size))
    throw InputError("the symbol is undefined at k = 0; give its value there: where(k > 0, ..., 0)");
  if (!rest.Uses(expr::kUsesParameter | expr::kUsesClock | expr::kUsesReduction))
    return std::isinf(size) ? constant * uniform * Choose(k2, rest, rest.Constant(0)) : symbol;
  // The pole can come and go, so the kernel looks for it.
  return Contains({rest}, CanDiverge) ? constant * uniform * expr::Apply("without_pole", {rest, k2}) : symbol;
}

/// Lifts vectors in the plane, and scalars along z, to three components.
std::vector<Expr> InSpace(const Expr& u) {
  const Expr zero = 0 * (u.IsVector() ? u[0] : u);
  if (!u.IsVector()) return {zero, zero, u};
  return {u[0], u.Size() > 1 ? u[1] : zero, u.Size() > 2 ? u[2] : zero};
}

/// The reverse of InSpace, for the product of two operands with the given numbers of components.
Expr FromSpace(const std::vector<Expr>& w, int first, int second) {
  if (first == 3 || second == 3) return Vector(w);
  return first == second ? w[2] : Vector({w[0], w[1]});
}

void CheckHasRotation(const Expr& u, std::string_view user) {
  const bool in_plane = expr::GraphOf(u)->grid.Dimensions() == 2;
  if (u.IsVector() ? u.Size() == 3 || (in_plane && u.Size() == 2) : in_plane && u.IsScalar()) return;
  throw InputError(
      fmt::format("{} needs a vector of {} components, but this is {}", user, in_plane ? "2 or 3" : "3", RankOf(u)));
}

Expr Reduce(ReduceKind reduction, const Expr& f) {
  expr::CheckNoWavenumbers(f);
  return MapComponents({f}, [&](const Terms& t) { return Reduce(reduction, t[0]); });
}

Expr Noise(const Expr& seed, const Expr& spectrum, bool is_white) {
  if (!seed.IsScalar()) {
    std::vector<Expr> components;
    for (int i = 0; i < seed.Shape()[0]; ++i) components.push_back(Noise(seed[i], spectrum, is_white));
    return Vector(components);
  }
  const std::vector<Expr> operands = expr::Unify({seed, spectrum});
  Graph& graph = GridGraphOf(operands[0]);
  const Term number = Re(TermsOf(operands[0])[0]);
  graph.stated.ForMembers([&](std::size_t) {
    const std::complex<double> value = seed.Value();
    if (value != std::floor(value.real()) || value.real() < 0 || value.real() >= 0x1p32)
      throw InputError("a seed is a whole number from 0 to 4294967295");
  });
  const double first_seed = graph.Freeze(number);
  const Term density = CheckedSymbol(operands[1], "a spectrum");
  if (density->is_complex || Reflect(density, expr::kUsesK) != density || FlippedAxes(density) != 0) {
    throw InputError("a spectrum must be real, and even in the wavenumbers");
  }
  if (Factor(density).rest.Uses(expr::kUsesReduction))
    throw InputError("a mean, integral, min or max can only be a factor of the whole spectrum");
  const Term noise = graph.Intern({.op = expr::Op::kRandom,
                                   .tag = is_white,
                                   .arguments = {expr::Varies({number}) ? number : graph.Seed(first_seed), density},
                                   .uses = expr::kUsesPosition | expr::kUsesState},
                                  expr::kUsesK);
  return ToExpr(expr::GraphOf(operands[0]), {noise}, false);
}

}  // namespace

Expr Derivative(const Expr& f, int axis) {
  expr::CheckHasAxis(GridGraphOf(f).grid, axis);
  return Partial(f, axis);
}

Expr Grad(const Expr& f) {
  if (f.IsTensor()) throw InputError("grad needs a scalar or a vector, but this is " + RankOf(f));
  // A flow in the plane may have a component along z.
  const int rows = f.Size() == 3 ? 3 : DimensionsOf(f);
  std::vector<Expr> components;
  for (int axis = 0; axis < rows; ++axis) components.push_back(Partial(f, axis));
  return Vector(components);
}

Expr Div(const Expr& u) {
  CheckSpansGrid(u.IsTensor() ? Transpose(u)[0] : u, "div");
  Expr sum = Partial(u[0], 0);
  for (int axis = 1; axis < DimensionsOf(u); ++axis) sum = sum + Partial(u[axis], axis);
  return sum;
}

Expr Curl(const Expr& u) {
  CheckHasRotation(u, "curl");
  const std::vector<Expr> v = InSpace(u);
  const auto component = [&](int p, int q) { return Partial(v[q], p) - Partial(v[p], q); };
  return FromSpace({component(1, 2), component(2, 0), component(0, 1)}, 2, u.Size());
}

Expr Lap(const Expr& f) {
  GridGraphOf(f);
  expr::CheckNoWavenumbers(f);
  return MapComponents({f}, [](const Terms& t) { return Laplacian(t[0]); });
}

Expr InvLap(const Expr& f) {
  if (GridGraphOf(f).grid.HasChebyshevAxis()) return InvLap(f, WallValue(0), WallValue(0));
  return Filter(-InverseSquaredWavenumber(GridGraphOf(f)), f);
}

Expr Project(const Expr& u) {
  CheckSpansGrid(u, "project");
  Graph& graph = GridGraphOf(u);
  expr::CheckNoWavenumbers(u);
  if (graph.grid.HasChebyshevAxis()) return expr::ProjectBetweenWalls(u);
  Terms terms = TermsOf(u);
  for (int axis = 0; axis < u.Size() && graph.walls != 0; ++axis) {
    const expr::AxisMask free_slip = graph.walls & 1U << axis;
    try {
      CheckParity(terms[axis], free_slip, fmt::format("the {} component of project's argument", AxisName(axis)));
    } catch (const InputError& error) {
      throw InputError(
          fmt::format("{}. A flow slips freely along sine and cosine walls; for no-slip walls, make the last "
                      "axis chebyshev and give 'walls'",
                      error.what()));
    }
    terms[axis] = Filter(graph.Constant(1), terms[axis], free_slip);
  }
  // These derivatives act on the series, also where a formula has an exact one: it is the series that is projected.
  Term divergence = graph.Constant(0);
  for (int axis = 0; axis < u.Size(); ++axis) divergence = divergence + SeriesDerivative(terms[axis], axis);
  const Term potential = Filter(-InverseSquaredWavenumber(graph), divergence, 0);
  for (int axis = 0; axis < u.Size(); ++axis) terms[axis] = terms[axis] - SeriesDerivative(potential, axis);
  return ToExpr(expr::GraphOf(u), terms, true);
}

Expr Cross(const Expr& u, const Expr& v) {
  const std::vector<Expr> operands = expr::Unify({u, v});
  for (const Expr& operand : operands) CheckHasRotation(operand, "cross");
  if (!u.IsVector() && !v.IsVector()) throw InputError("cross needs a vector, but got two scalars");
  const std::vector<Expr> a = InSpace(operands[0]), b = InSpace(operands[1]);
  const auto component = [&](int p, int q) { return a[p] * b[q] - a[q] * b[p]; };
  return FromSpace({component(1, 2), component(2, 0), component(0, 1)}, u.Size(), v.Size());
}

Expr Advect(const Expr& u, const Expr& f) {
  const std::vector<Expr> operands = expr::Unify({u, f});
  const int dimensions = DimensionsOf(operands[0]);
  const Expr velocity = dimensions == 1 && u.IsScalar() ? Vector({operands[0]}) : operands[0];
  CheckSpansGrid(velocity, "advect's first argument");
  Expr sum = velocity[0] * Partial(operands[1], 0);
  for (int axis = 1; axis < dimensions; ++axis) sum = sum + velocity[axis] * Partial(operands[1], axis);
  return sum;
}

Expr Multiplier(const Expr& symbol, const Expr& f) {
  const std::vector<Expr> operands = expr::Unify({symbol, f});
  expr::TermMatrix matrix;
  for (const Expr& entry : operands[0].Components()) {
    if (matrix.empty() || std::ssize(matrix.back()) == symbol.Shape().back()) matrix.emplace_back();
    matrix.back().push_back(WithoutPole(CheckedSymbol(symbol.IsTensor() ? entry : symbol, "a multiplier's symbol")));
  }
  return symbol.IsTensor() ? FilterByMatrix(matrix, operands[1]) : Filter(matrix[0][0], operands[1]);
}

Expr Solve(const Expr& matrix, const Expr& f) {
  const std::vector<Expr> operands = expr::Unify({matrix, f});
  if (std::ranges::none_of(TermsOf(matrix), [](const Term& entry) { return entry.Uses(expr::kUsesK); }))
    return matrix.IsScalar() ? f / matrix : Dot(Inverse(matrix), f);
  if (matrix.IsScalar()) return Multiplier(1 / matrix, f);
  for (const Expr& entry : matrix.Components()) CheckedSymbol(entry, "a matrix with wavenumbers");
  return FilterByMatrix(expr::InverseSymbol(expr::SquareMatrixOf(operands[0], "solve")), operands[1]);
}

Expr AnyParity(const Expr& f) {
  if (expr::GraphOf(f)->walls == 0) return f;
  return MapComponents({f}, [](const Terms& t) { return Apply("any_parity", t); });
}

Expr Mean(const Expr& f) {
  expr::CheckNoWavenumbers(f);
  return Reduce(ReduceKind::kMean, expr::WithQuadrature(f));
}
Expr Integral(const Expr& f) {
  Graph& graph = GridGraphOf(f);
  return ToExpr(expr::GraphOf(f), {graph.Number("volume", graph.grid.Volume())}, false) * Mean(f);
}
Expr Mean(const Expr& f, const std::vector<int>& axes) {
  const Grid& grid = GridGraphOf(f).grid;
  expr::CheckNoWavenumbers(f);
  expr::AxisMask along = 0;
  for (const int axis : axes) {
    expr::CheckHasAxis(grid, axis);
    if ((along >> axis & 1) != 0) throw InputError(fmt::format("the axis {} is named twice", AxisName(axis)));
    along |= 1U << axis;
  }
  if (std::ssize(axes) == grid.Dimensions()) return Mean(f);
  return expr::MeanOfPoints(along >> (grid.Dimensions() - 1) != 0 ? expr::WithQuadrature(f) : f, along);
}

Expr Integral(const Expr& f, const std::vector<int>& axes) {
  Expr integral = Mean(f, axes);
  Graph& graph = GridGraphOf(f);
  for (const int axis : axes) integral = ToExpr(expr::GraphOf(f), {LengthOf(graph, axis)}, false) * integral;
  return integral;
}

Expr Min(const Expr& f) { return Reduce(ReduceKind::kMin, f); }
Expr Max(const Expr& f) { return Reduce(ReduceKind::kMax, f); }

Expr Random(const Expr& seed, const Expr& spectrum) { return Noise(seed, spectrum, false); }
Expr WhiteNoise(const Expr& seed, const Expr& spectrum) { return Noise(seed, spectrum, true); }

}  // namespace nablacl
