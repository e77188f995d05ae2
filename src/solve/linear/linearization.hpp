#pragma once

#include "solve/model/system.hpp"

namespace nablacl::solve {

/// One way in which a small change of a stored field changes the rate of another, or its own:
///
///     δ rate[target] = outer · fft(coefficient · ifft(inner · δ source))
///
/// `outer` and `inner` are symbols, and the coefficient is a lowered term at the points. For a term that never leaves
/// Fourier space, `coefficient` and `inner` are 1.
struct Coupling {
  int target = 0, source = 0;
  Term outer, coefficient, inner;
  bool is_exact = false;  ///< whether it is in one of the system's blocks
};

/// All of those in the remainders of the rates and in the blocks. Reductions and the user's own functions count as
/// fixed.
std::vector<Coupling> Linearize(const System& system);

/// The rates' linear parts in the same form, one for each evolving stored field.
std::vector<Coupling> LinearPartOf(const System& system);

/// The part of the couplings that does not depend on the state: the linear terms beside the diagonal.
std::vector<Coupling> ExplicitLinearTerms(const std::vector<Coupling>& couplings);

/// The linear terms for small changes about the fields' means, such as the plasma oscillation in dn/dt = −∂(n u)/∂x.
struct AboutMean {
  std::vector<Coupling> terms;
  std::vector<Term> means;       ///< reductions at the points
  std::vector<Term> parameters;  ///< which stand for those in `terms`
};
/// Empty where that would add nothing to the explicit linear terms and to the speeds of advection and waves.
AboutMean LinearizeAboutMean(const System& system, const std::vector<Coupling>& couplings);

// Of lowered terms.
bool HoldsEvolvingField(Term term);
bool HoldsWhiteNoise(Term term);
inline bool ChangesWithState(Term term) { return HoldsEvolvingField(term) || HoldsWhiteNoise(term); }
/// Whether a source of modes with its symbol is white noise of a strength that does not depend on the state.
inline bool IsAddedNoise(Term source, Term symbol) {
  return HoldsWhiteNoise(source) && !HoldsEvolvingField(source) && !HoldsEvolvingField(symbol);
}

}  // namespace nablacl::solve
