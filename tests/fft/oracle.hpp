#pragma once

#include <complex>
#include <cstddef>
#include <vector>

#include "nablacl/fft/fft_spec.hpp"

namespace nablacl::test {

/// A dense row-major array, the batch first. Real numbers have a zero imaginary part.
using Values = std::vector<std::complex<double>>;

/// The batch, then the shape of the signal or of the spectrum.
std::vector<std::size_t> Extents(const FftSpec& spec, bool spectrum);

/// The position in `Extents` of the axis that a real transform halves.
std::size_t HalvedAxis(const FftSpec& spec);

/// NumPy's and SciPy's result, by FFTW in double precision, one axis at a time.
Values Oracle(const FftSpec& spec, bool inverse, Values input);

}  // namespace nablacl::test
