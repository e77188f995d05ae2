#pragma once

#include "expr/graph/chebyshev.hpp"
#include "nablacl/expr/expr.hpp"

// The operators that differ between Chebyshev walls.
namespace nablacl::expr {

/// Project(u), for a vector with a component for each axis.
Expr ProjectBetweenWalls(const Expr& u);

/// `f` with the weights by which a mean over the points is the true one, if the grid has such an axis.
Expr WithQuadrature(const Expr& f);

/// The mean over the points along some axes, but not all.
Expr MeanOfPoints(const Expr& f, AxisMask axes);

}  // namespace nablacl::expr
