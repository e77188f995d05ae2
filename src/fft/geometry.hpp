#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <vector>

#include "nablacl/fft/fft_spec.hpp"

namespace nablacl::fft {

/// The two arrays of a transform. A direction is named by the side that it reads.
enum Side { kSignal, kSpectrum };

constexpr Side Other(Side side) { return side == kSignal ? kSpectrum : kSignal; }

using nablacl::NameOf;
constexpr std::string_view NameOf(Side side) { return side == kSignal ? "signal" : "spectrum"; }

enum class Role {
  kIndependent,  ///< A batch, or an axis that the plan leaves alone.
  kCoupled,      ///< Transformed by another pass of the same plan.
  kTransformed,
  kHalved,  ///< Transformed, and only length / 2 + 1 long in the spectrum.
};

struct Axis {
  std::size_t length = 1;
  Role role = Role::kIndependent;
  std::array<std::size_t, 2> stride = {0, 0};  ///< By side, in that side's elements.

  std::size_t LengthIn(Side side) const { return role == Role::kHalved && side == kSpectrum ? length / 2 + 1 : length; }
  bool IsTransformed() const { return role == Role::kTransformed || role == Role::kHalved; }
};

/// A transform as plain data, with every default filled in.
struct Geometry {
  static constexpr std::size_t kMaxAxes = 4;

  FftKind kind = FftKind::kComplex;
  Precision precision = Precision::kDouble;
  std::vector<Axis> axes;  ///< The batch included, and none of length 1.
  std::array<bool, 2> split = {false, false};
  std::array<double, 2> scale = {1, 1};  ///< By direction.

  bool IsComplex(Side side) const { return kind == FftKind::kComplex || (kind == FftKind::kReal && side == kSpectrum); }

  /// Of one buffer, so of one part where the side is split.
  std::size_t ElementBytes(Side side) const { return BytesOf(precision) * (IsComplex(side) && !split[side] ? 2 : 1); }

  /// From the first element to the end of the last, gaps included.
  std::size_t Bytes(Side side) const;

  /// Whether each line of the spectrum starts where that of the signal does, so that one can replace the other.
  bool SidesCoincide() const;

  /// Whether two real lines may share a complex transform, and so their rounding errors and NaNs: only if the plan
  /// mixes them anyway.
  bool MayPairLines() const { return axes.size() > 1 && axes[1].role == Role::kCoupled; }

  /// Lays a side out with no gaps, the first axis fastest. `padded` leaves room for the spectrum in each real line.
  void MakeDense(Side side, bool padded);

  /// Tells geometries apart exactly.
  std::string Key() const;
};

/// Checks `spec` and fills in its defaults. Throws InputError.
Geometry Resolve(const FftSpec& spec);

/// What a forward and an inverse transform along an axis multiply by, unscaled.
double RoundTripFactor(FftKind kind, std::size_t length);

}  // namespace nablacl::fft
