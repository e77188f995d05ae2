#include "expr/graph/chebyshev.hpp"

#include <cmath>
#include <numbers>
#include <string>

#include "expr/graph/algebra.hpp"
#include "expr/graph/nonlocal.hpp"

namespace nablacl::expr {
namespace {

double PointTableValue(PointTable table, double angle, std::size_t index, std::size_t points) {
  const double sign = index % 2 == 0 ? 1 : -1;
  switch (table) {
    case PointTable::kPosition: return std::pow(std::sin(angle / 2), 2);
    case PointTable::kInverseSpacing: return 2 * static_cast<double>(points) / std::numbers::pi / std::sin(angle);
    case PointTable::kLowerWall: return sign / std::tan(angle / 2);
    case PointTable::kUpperWall: return (points % 2 == 0 ? -sign : sign) * std::tan(angle / 2);
    case PointTable::kQuadrature: break;
  }
  long double weight = 1;  // Fejér's first rule
  for (std::size_t n = 2; n < points; n += 2) {
    const double turn = static_cast<double>(n * (2 * index + 1) % (4 * points)) / static_cast<double>(2 * points);
    weight -= 2 * std::cos(std::numbers::pi * turn) / static_cast<double>(n * n - 1);
  }
  return static_cast<double>(weight);
}

}  // namespace

std::size_t FieldArguments(const Term& job) {
  return static_cast<ColumnJob>(job->tag) == ColumnJob::kPoisson ? 3 : job->arguments.size();
}

Term ColumnResult(ColumnJob job, const std::vector<Term>& arguments, int result, bool is_lowered) {
  Graph& graph = *arguments.front()->graph;
  const Term whole = graph.Intern({.op = Op::kColumnJob,
                                   .tag = static_cast<int>(job),
                                   .arguments = arguments,
                                   .uses = is_lowered ? kUsesModes : kUsesPosition},
                                  kUsesK);
  return graph.Intern({.op = Op::kColumnResult, .tag = result, .arguments = {whole}, .is_complex = is_lowered});
}

Term PointTableTerm(Graph& graph, PointTable table) {
  return graph.Intern({.op = Op::kPointTable, .tag = static_cast<int>(table), .uses = kUsesPosition});
}

std::vector<double> PointTableValues(PointTable table, std::size_t points) {
  std::vector<double> values;
  for (std::size_t index = 0; index < points; ++index) {
    const double angle = std::numbers::pi * (static_cast<double>(index) + 0.5) / static_cast<double>(points);
    values.push_back(PointTableValue(table, angle, index, points));
  }
  return values;
}

Term SquaredWavenumberAlongWalls(Graph& graph) {
  Term sum = graph.Constant(0);
  for (int axis = 0; axis + 1 < graph.grid.Dimensions(); ++axis) sum = sum + Norm(graph.Wavenumber(axis));
  return sum;
}

Term AtWall(const Term& formula, bool is_upper) {
  Graph& graph = *formula->graph;
  const int axis = graph.grid.Dimensions() - 1;
  const double place = graph.grid.Origin(axis) + (is_upper ? graph.grid.Length(axis) : 0);
  return Substitute(formula, graph.Coordinate(axis), graph.Number(is_upper ? "upper wall" : "lower wall", place));
}

Term LengthOf(Graph& graph, int axis) {
  return graph.Number("length " + std::to_string(axis), graph.grid.Length(axis));
}

}  // namespace nablacl::expr
