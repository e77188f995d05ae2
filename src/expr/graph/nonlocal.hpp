#pragma once

#include "expr/graph/graph.hpp"

// Builds the nodes that look beyond one point, and rewrites whole graphs.
namespace nablacl::expr {

/// Multiplies the modes of `operand`, expanded in sines along `odd`, by `symbol`.
Term Filter(Term symbol, Term operand, AxisMask odd);

/// A derivative of the series of `operand`, expanded in sines along `odd`. It stays a node until lowering, where the
/// basis of each axis says what it does to the coefficients.
struct Differentiation {
  static constexpr int kLaplacian = 3;

  int axis = 0;  ///< or kLaplacian
  AxisMask odd = 0;
};
Term Differentiate(Differentiation how, Term operand);
Differentiation DifferentiationOf(Term derivative);

/// What a multiplier or a derivative does in the Fourier, sine and cosine bases.
struct Multiplication {
  Term symbol, operand;
  AxisMask odd = 0;
};
std::optional<Multiplication> AsMultiplication(Term term);

/// 1/k², and 0 for the mean.
Term InverseSquaredWavenumber(Graph& graph);
/// A symbol without its terms in 1/k², such as those of a projection.
Term WithoutPressure(Term symbol);

/// By the transform of `kernel` plus `symbol`. The operand is zero beyond the box along the `open` axes, and continues
/// as the grid says along the others.
Term Convolve(Term kernel, Term symbol, Term operand, AxisMask open);

/// The real or the imaginary parts of the caller's array over the modes.
struct ModeArray {
  /// What it is at −k. An array of the whole spectrum is read there, and one of kx ≥ 0 alone is even or odd.
  enum Symmetry { kWhole, kWholeReflected, kEven, kOdd };

  int array = 0;
  int part = 0;
  Symmetry symmetry = kWhole;
};
Term ModeArrayTerm(Graph& graph, ModeArray what);
ModeArray ModeArrayOf(Term term);
/// The field with these Fourier coefficients.
Term WithCoefficients(Term symbol);
Term Reduce(ReduceKind reduction, Term operand);
Term UserCall(int function, const std::vector<Term>& arguments);

/// The same operation on other arguments, simplified anew.
Term Rebuild(Term term, const std::vector<Term>& arguments);

/// Replaces each node for which `replace` gives a term, and simplifies all above it anew.
Term Substitute(Term root, const std::function<std::optional<Term>(Term)>& replace);
inline Term Substitute(Term root, Term old_term, Term new_term) {
  return Substitute(root, [&](Term term) { return term == old_term ? std::optional(new_term) : std::nullopt; });
}

/// A symbol at k = 0; 0 if it has no value there.
Term ValueAtZero(Term symbol);
/// A symbol with the sign of the wavenumber reversed along `axes`.
Term Reflect(Term symbol, AxisMask axes);
/// The symbol that acts on conj(f) as `symbol` does on f. It is the same one if real fields stay real.
Term ConjugateSymbol(Term symbol);

}  // namespace nablacl::expr
