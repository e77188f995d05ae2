#pragma once

#include <optional>

#include "solve/model/minimal_polynomial.hpp"

namespace nablacl::solve {

struct System;

/// Stored fields that constant linear terms couple, to each other and to no further field.
struct CoupledBlock {
  std::vector<int> fields;
  expr::TermMatrix coupling;  ///< their part of L, less each field's RateParts::linear
  SplitMatrix z;              ///< their part of L·dt
  /// If there is one, functions of z are kept as polynomials in z, which takes fewer numbers than whole matrices.
  std::optional<MinimalPolynomial> polynomial;
  /// The |coupling|·dt up to which that polynomial rounds well.
  double most_phase = 0;
};

/// Moves those terms from the remainders into the system's blocks, as far as docs/steppers.md says. `step` is the
/// longest that will be taken, if that is known.
void FindCoupledBlocks(System& system, std::optional<double> step);

}  // namespace nablacl::solve
