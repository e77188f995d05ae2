#pragma once

#include "expr/graph/graph.hpp"

namespace nablacl::expr {

/// The derivative of a sum, a product or a built-in function, where `of` gives the derivative of each argument.
/// It holds between the jumps and kinks of a function: that of a step is 0.
Term ChainRule(Term term, const std::function<Term(Term)>& of);

/// The same for a whole term. `of_leaf` gives the derivative of each part that is uniform, or is not arithmetic.
Term SlopeOf(Term root, const std::function<Term(Term)>& of_leaf);

/// Whether a call has a jump wherever its arguments pass some value.
bool Jumps(Term call);
/// Whether it is continuous, but its slope is not.
bool HasKink(Term call);

}  // namespace nablacl::expr
