#pragma once

#include "expr/graph.hpp"

namespace nablacl::expr {

struct Degree {
  int polynomial = 0;  ///< the highest degree in the fields among the polynomial terms; −1 if there is none
  bool has_other_terms = false;
};

/// A reduction counts as a number.
Degree DegreeOf(Term term);

}  // namespace nablacl::expr
