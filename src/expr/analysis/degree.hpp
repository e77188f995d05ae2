#pragma once

#include "expr/graph/graph.hpp"

namespace nablacl::expr {

struct Degree {
  int polynomial = 0;  ///< the highest degree among the polynomial terms; −1 if there is none
  bool has_other_terms = false;
};

/// The degree that sets the dealiasing. Each field and each noise counts once, and a reduction not at all. The
/// coefficients that vary in space count once together, since their product is one coefficient too.
Degree DegreeOf(Term term);

}  // namespace nablacl::expr
