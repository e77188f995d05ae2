#pragma once

#include <array>
#include <compare>
#include <cstddef>

#include "expr/graph/graph.hpp"
#include "nablacl/core/grid.hpp"
#include "nablacl/spectral/truncation.hpp"

namespace nablacl::spectral {

using expr::AxisMask;

/// The points that a transform runs over.
struct Space {
  enum Kind {
    kOwn,      ///< the problem's grid
    kPadded,   ///< the grid, followed by as many zeros along each open axis: for a convolution
    kDoubled,  ///< as long, but holding separations of both signs: for a convolution's kernel
  };
  static const Space kGrid;

  bool IsOpen(int axis) const { return (open >> axis & 1) != 0; }
  auto operator<=>(const Space&) const = default;

  Kind kind = kOwn;
  AxisMask open = 0;
};
inline constexpr Space Space::kGrid{};

/// One axis of a Band.
struct BandAxis {
  int length = 1;  ///< of the transform: twice `points` between walls and with zero padding
  int points = 1;
  int limit = 0;  ///< the highest kept mode
  int modes = 1;  ///< how many are stored: from 0 up along x and between walls, else of both signs
  Basis basis = Basis::kFourier;
  int weight = 0;  ///< see Band::reach

  /// A wall is a mirror: the transform runs over the points and their mirror images.
  bool HasWalls() const { return basis != Basis::kFourier; }
  bool KeepsNyquist() const { return 2 * limit == length; }
  bool operator==(const BandAxis&) const = default;
};

/// The transform lengths and the kept modes, along x, y and z.
struct Band {
  std::array<BandAxis, 3> axes;
  int dimensions = 0;
  /// If above 0, only the modes with Σ weight·m² ≤ reach are kept: a sphere. The others are stored too, as zeros.
  int reach = 0;

  bool IsInSphere(const std::array<int, 3>& mode) const;
  const BandAxis& operator[](int axis) const { return axes[axis]; }
  AxisMask NyquistAxes() const;
  std::size_t TotalLength() const;
  bool operator==(const Band&) const = default;
};

/// For each axis, the degree of the products that are to be free of aliases.
struct Degrees : std::array<double, 3> {
  Degrees(double all = 1) : array{all, all, all} {}  // NOLINT(google-explicit-constructor)
};

/// Keeps the modes with (degree + 1)·|m| < length, or all of them up to degree 1; or else a sphere. Throws InputError
/// if the grid does not allow the truncation.
Band MakeBand(const Grid& grid, Space space, const Degrees& degrees = {}, Truncation truncation = Truncation::kBox);

/// The modes at which symbols are sampled: 0, 1, 4, 16, ... and the highest along each axis, with both signs.
std::vector<std::array<int, 3>> SampleModes(const Band& band);

/// The distance between two points, as a Graph::Number.
expr::Term SpacingOf(expr::Graph& graph, int axis);

/// 1 for all modes but the Nyquist mode along `axis`.
expr::Term BelowNyquist(expr::Graph& graph, const Band& band, int axis);

}  // namespace nablacl::spectral
