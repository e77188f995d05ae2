#pragma once

#include <vector>

#include "expr/graph/graph.hpp"

// Small square matrices of terms.
namespace nablacl::expr {

/// By rows.
using TermMatrix = std::vector<std::vector<Term>>;

/// `value` times the identity.
TermMatrix ScalarMatrix(std::size_t order, const Term& value);
TermMatrix MatrixProduct(const TermMatrix& a, const TermMatrix& b);
std::vector<Term> MatrixProduct(const TermMatrix& a, const std::vector<Term>& v);

Term Determinant(const TermMatrix& a);
/// By Cramer's rule, which needs no pivot. Throws InputError if the determinant is 0 whatever the values.
TermMatrix InverseMatrix(const TermMatrix& a);
/// The same for a matrix of symbols, which may be singular at k = 0. The result then drops the part of the mean that
/// has no solution, as inv_lap does, and solves for the rest.
TermMatrix InverseSymbol(const TermMatrix& a);

}  // namespace nablacl::expr
