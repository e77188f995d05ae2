#pragma once

#include "spectral/basis/band.hpp"

namespace nablacl::solve {

/// Whether a term is 0 for all wavenumbers, coordinates, times and parameters, although it may not look so. The test
/// knows arithmetic only, and takes each function for an unknown: so it may miss a zero, but finds no false one.
///
/// It holds for the modes of `band` other than the mean and the Nyquist modes.
bool Vanishes(expr::Term term, const spectral::Band& band);

/// The same for the mean, k = 0.
bool VanishesForTheMean(expr::Term term, const spectral::Band& band);

inline bool VanishesForAllModes(const expr::Term& term, const spectral::Band& band) {
  return Vanishes(term, band) && VanishesForTheMean(term, band);
}

}  // namespace nablacl::solve
