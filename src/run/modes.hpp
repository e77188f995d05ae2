#pragma once

#include <vector>

#include "nablacl/core/grid.hpp"
#include "nablacl/spectral/spectrum.hpp"

// Work on Fourier coefficients on the host.
namespace nablacl::run {

/// The same function on another grid of the same box, with all of that grid's modes: cut off, or padded with zeros.
/// A rank holds the same modes of both.
Spectrum Regrid(const Spectrum& spectrum, const Grid& from, const Grid& to);

/// The largest of the axes' lowest wavenumbers, so that no shell is empty. Shell n is centred on n times this.
double ShellWidth(const Grid& grid);

/// Adds the held modes' part of a real scalar's E(k) to `shells`, which grows as needed.
/// Σ E · width is half the mean square.
void AddShellEnergy(const Spectrum& spectrum, const Grid& grid, std::vector<double>& shells);

}  // namespace nablacl::run
