#pragma once

#include <string>

#include "expr/graph/graph.hpp"

namespace nablacl::expr {

Parity ParityOf(Term term);

/// The axes with walls along which `symbol` is odd in k, so that it turns sines into cosines and back.
/// Throws InputError if it is neither even nor odd.
AxisMask FlippedAxes(Term symbol);

/// The axes of the grid whose basis is sine.
AxisMask SineAxes(const Grid& grid);

/// The sine axes in which a multiplier expands `operand`. Where the operand has no firm parity, a derivative follows
/// the symmetry that it shows, and other multipliers take the grid's basis. Throws InputError if parities are mixed.
/// Along the axes `in_cosines`, any operand is expanded in cosines.
AxisMask ExpansionOf(Term operand, bool for_derivative, AxisMask in_cosines = 0);

/// Throws InputError unless `term` can be expanded in sines along `odd` and in cosines along the other walls.
void CheckParity(Term term, AxisMask odd, const std::string& needed_by);

}  // namespace nablacl::expr
