#pragma once

#include "nablacl/solve/problem.hpp"
#include "spectral/basis/band.hpp"

// A tensor field that starts symmetric, and whose equation keeps it so, is stored once.
namespace nablacl::solve {

/// For each component below the diagonal of such a field, the one above.
expr::TermMap<expr::Term> FindTwins(const std::vector<Problem::FieldInfo>& fields, const spectral::Band& band);

/// The term with those components replaced.
expr::Term WithTwins(const expr::Term& term, const expr::TermMap<expr::Term>& twins);

/// Whether `value` is a tensor that equals its transpose, given that the twins are equal.
bool IsSymmetric(const Expr& value, const expr::TermMap<expr::Term>& twins, const spectral::Band& band);

}  // namespace nablacl::solve
