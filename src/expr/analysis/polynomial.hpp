#pragma once

#include <map>
#include <vector>

#include "expr/graph/graph.hpp"

namespace nablacl::expr {

/// A product of terms that are neither numbers, sums nor products, in ascending order.
using Monomial = std::vector<Term>;
using Polynomial = std::map<Monomial, Complex>;

/// A term with its sums multiplied out, so that spellings of one symbol come out alike. It knows that k²·(1/k²) is 1.
/// A part with very many monomials is left whole.
Polynomial Expand(Term term);

/// a + b, but 0 if only rounding is left of the two.
Complex SumOrZero(Complex a, Complex b);

}  // namespace nablacl::expr
