#pragma once

#include <array>

#include "expr/graph/graph.hpp"

// From the spectrum E(k) of a random field to the size of its modes.
namespace nablacl::expr {

/// The root mean square of each mode's coefficient: a symbol. The grid keeps the modes up to `highest_mode` along each
/// axis. Throws InputError if those hold almost nothing of the spectrum.
///
/// A mode stands for one cell of the lattice of wavevectors, so its variance is E(|k|) times the cell's share of the
/// shell at |k|. Summed over the lattice, that only approximates ∫E dk, and badly for a narrow band or at small k. One
/// more factor, the same for all modes, makes the sum exact. It is taken over the unbounded lattice, so it does not
/// depend on the resolution.
Term NoiseAmplitude(Term spectrum, const std::array<int, 3>& highest_mode);

/// That factor, for an Op::kLatticeFactor node.
double LatticeFactorValue(Term node, const Values& values);

}  // namespace nablacl::expr
