#pragma once

#include "nablacl/expr/expr.hpp"
#include "nablacl/expr/tensor.hpp"

// Operators that look beyond one point. docs/language.md defines each.
namespace nablacl {

Expr Derivative(const Expr& f, int axis);
inline Expr Dx(const Expr& f) { return Derivative(f, 0); }
inline Expr Dy(const Expr& f) { return Derivative(f, 1); }
inline Expr Dz(const Expr& f) { return Derivative(f, 2); }
/// Of a vector it is a tensor, with the derivative's index first.
Expr Grad(const Expr& f);
/// Of a tensor, over its first index.
Expr Div(const Expr& u);
/// In two dimensions a scalar stands for a vector along z, here and in Cross.
Expr Curl(const Expr& u);
Expr Lap(const Expr& f);
/// The solution of zero mean or, between Chebyshev walls, that which is 0 on them.
Expr InvLap(const Expr& f);
/// Between Chebyshev walls. Each condition is a vector [a, b, g], for a·φ + b·∂φ = g with the derivative along the
/// axis.
Expr InvLap(const Expr& f, const Expr& lower, const Expr& upper);
inline Expr WallValue(const Expr& g) { return Vector({1, 0, g}); }
inline Expr WallSlope(const Expr& g) { return Vector({0, 1, g}); }
/// The values at a Chebyshev wall. They are constant along the axis.
Expr AtLowerWall(const Expr& f);
Expr AtUpperWall(const Expr& f);
/// Removes the gradient part and keeps the mean.
Expr Project(const Expr& u);
Expr Cross(const Expr& u, const Expr& v);
/// (u·∇)f
Expr Advect(const Expr& u, const Expr& f);

/// Multiplies each Fourier mode of `f` by `symbol`, an expression in the wavenumbers. A matrix acts on a vector.
Expr Multiplier(const Expr& symbol, const Expr& f);
/// The v with Multiplier(matrix, v) = f or, if the matrix has no wavenumbers, with Dot(matrix, v) = f.
Expr Solve(const Expr& matrix, const Expr& f);

/// ∫ kernel(x − x′) f(x′) dx′ over the box, with f zero outside it.
Expr Convolve(const Expr& kernel, const Expr& f);
/// The same with f periodic, and the separation taken to the nearest image.
Expr PeriodicConvolve(const Expr& kernel, const Expr& f);
/// Solves ∇²φ = f in space that is unbounded along the open axes, with f zero beyond the box there. The other axes are
/// periodic, or mirrored at their walls. Without a list, every axis that has no walls is open.
Expr InvLapFree(const Expr& f);
Expr InvLapFree(const Expr& f, const std::vector<int>& open_axes);

/// Lifts the parity check from a term, which is then expanded in whichever basis its place needs.
Expr AnyParity(const Expr& f);

/// Reductions over the grid points.
Expr Mean(const Expr& f);
Expr Integral(const Expr& f);
Expr Min(const Expr& f);
Expr Max(const Expr& f);
/// Along some axes only. The result is constant along those.
Expr Mean(const Expr& f, const std::vector<int>& axes);
Expr Integral(const Expr& f, const std::vector<int>& axes);

/// A Gaussian field of zero mean whose variance is ∫ spectrum(k) dk. A seed gives the same field on every device
/// and, mode for mode, at every resolution. A vector of seeds gives a vector.
Expr Random(const Expr& seed, const Expr& spectrum);
/// Like Random, but drawn anew for each step and divided by √dt: white in time.
Expr WhiteNoise(const Expr& seed, const Expr& spectrum);

}  // namespace nablacl
