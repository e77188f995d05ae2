#pragma once

#include <array>
#include <complex>
#include <cstdint>
#include <vector>

#include "fft/geometry.hpp"
#include "fft/providers/native/core_transform.hpp"

// Every kind of transform, in either direction, is one complex forward transform with some rearranging around it. That
// rearranging is data, so one kernel serves them all. A slot holds one real number of a line: slots 2p and 2p + 1 are
// the two parts of the complex number at place p.
namespace nablacl::fft::native {

using Slots = std::vector<std::uint32_t>;

/// Steps that each make two slots from two others, with a 2 × 2 matrix.
struct Mixes {
  Slots slots;                                ///< for each step: two to read, two to write
  std::vector<std::complex<double>> factors;  ///< for each step: the two rows

  void Add(std::array<std::uint32_t, 2> from, std::array<std::uint32_t, 2> to, std::array<double, 4> matrix);
  /// One slot becomes a multiple of another.
  void Copy(std::uint32_t from, std::uint32_t to, double factor);
};

struct LineMap {
  Slots inputs, outputs;  ///< for each real number of a line in memory
  Slots places;           ///< of the modes, for the step between a real line and a complex one, and for twiddle factors
  Mixes before, after;
  bool is_inverse = false;  ///< whether that step comes before the transform
  double scale = 1;         ///< that the input needs
};

/// The length of the complex transform that serves a kind.
std::size_t CoreLength(FftKind kind, std::size_t length);
/// Whether that holds a real line of twice its length.
bool PairsPoints(FftKind kind, std::size_t length);

/// For the direction that reads `from`, with FFTW's scaling.
LineMap MapLine(const CoreTransform& core, FftKind kind, int length, Side from);

/// For a complex transform. Swapping real and imaginary parts before and after it makes it an inverse one.
LineMap MapComplexLine(const CoreTransform& core, bool swaps_input, bool swaps_output);

}  // namespace nablacl::fft::native
