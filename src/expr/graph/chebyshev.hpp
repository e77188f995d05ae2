#pragma once

#include "expr/graph/graph.hpp"

// The nodes for a Chebyshev axis. Along it a field is c₀ + 2 Σ cₙ Tₙ(cos θ), with θ from 0 at the lower wall to π at
// the upper one. That is a cosine series in θ, so the transforms treat it as one. A column is all n for one wavenumber
// along the walls. Whatever is no multiplier for such a series is a job on columns.
namespace nablacl::expr {

enum class ColumnJob {
  kDerivative,  ///< (f); only lowering makes it
  kProjection,  ///< (one component for each axis), with as many results. Nothing flows through the walls
  kPoisson,     ///< (f, g, g′, a, b, a′, b′): ∇²φ = f, with a φ + b ∂φ = g at the lower wall, and likewise at the upper
};

/// How many of a job's first arguments are fields. The others are uniform.
std::size_t FieldArguments(const Term& job);

/// The arguments are either all real values, or else lowered, with modes for the fields.
Term ColumnResult(ColumnJob job, const std::vector<Term>& arguments, int result, bool is_lowered = false);

/// A number for each point of the axis.
enum class PointTable {
  kPosition,        ///< as a share of the length
  kInverseSpacing,  ///< times the length
  // The mean over the points of one of these times a field is its true mean, or its value at a wall.
  kQuadrature,
  kLowerWall,
  kUpperWall,
};

Term PointTableTerm(Graph& graph, PointTable table);
std::vector<double> PointTableValues(PointTable table, std::size_t points);

/// The square of the wavenumber along the walls.
Term SquaredWavenumberAlongWalls(Graph& graph);
/// The bit in Node::uses of the number n, which stands in the place of the last axis's wavenumber.
inline unsigned UsesChebyshevMode(const Graph& graph) { return unsigned{kUsesKx} << (graph.grid.Dimensions() - 1); }
/// A formula with the coordinate of one wall filled in.
Term AtWall(const Term& formula, bool is_upper);
Term LengthOf(Graph& graph, int axis);

}  // namespace nablacl::expr
