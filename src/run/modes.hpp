#pragma once

#include <vector>

#include "nablacl/core/grid.hpp"
#include "nablacl/spectral/spectrum.hpp"

// Work on Fourier coefficients on the host.
namespace nablacl::run {

/// The same function on another grid of the same box, with all of that grid's modes: cut off, or padded with zeros.
/// A rank holds the same modes of both.
Spectrum Regrid(const Spectrum& spectrum, const Grid& from, const Grid& to);

}  // namespace nablacl::run
