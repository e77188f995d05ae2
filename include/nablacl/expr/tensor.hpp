#pragma once

#include "nablacl/expr/expr.hpp"

// The algebra of vectors and tensors at each point. A tensor is a Vector of its rows.
namespace nablacl {

/// Contracts the last index of `a` with the first of `b`, without conjugation.
Expr Dot(const Expr& a, const Expr& b);
/// The tensor a_i b_j.
Expr Outer(const Expr& a, const Expr& b);
Expr Transpose(const Expr& a);
Expr Trace(const Expr& a);
Expr Det(const Expr& a);
Expr Inverse(const Expr& a);
Expr Identity(int order);

}  // namespace nablacl
