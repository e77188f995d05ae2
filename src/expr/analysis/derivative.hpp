#pragma once

#include "expr/graph/graph.hpp"

// Derivatives in space. A field is a Fourier series, whose derivative is a multiplier. A formula in the coordinates is
// none: the series through its samples has a jump at the edge of the box, unless the formula happens to be periodic.
// So formulas, and what they are part of, follow the rules of calculus down to the fields.
namespace nablacl::expr {

/// 0 along an axis that the grid lacks.
Term Derivative(Term term, int axis);
Term Laplacian(Term term);

/// The derivative of the series through the term's values at the points.
Term SeriesDerivative(Term term, int axis);

/// For the sine or cosine of an argument that is linear along `axis`, the wavenumber: a uniform term.
std::optional<Term> WavenumberOf(Term term, int axis);

}  // namespace nablacl::expr
