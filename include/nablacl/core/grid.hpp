#pragma once

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

namespace nablacl {

/// How fields continue past the ends of an axis. All but a Fourier axis have a wall at each end.
enum class Basis {
  kFourier,    ///< periodic
  kSine,       ///< zero at the walls
  kCosine,     ///< zero slope at the walls
  kChebyshev,  ///< any conditions at the walls; only for the last axis
};

/// A box of points, evenly spaced along all but a Chebyshev axis. Lists are in x, y, z order; arrays are stored
/// [z][y][x].
class Grid {
 public:
  static constexpr std::size_t kMostPointsPerAxis = std::size_t{1} << 26;

  /// `length`, `origin` and `basis` each hold one entry for each axis, or one for all. Throws InputError.
  Grid(std::vector<std::size_t> points, std::vector<double> length, std::vector<double> origin = {0},
       std::vector<Basis> basis = {Basis::kFourier});

  /// No axes: the domain of constant expressions.
  Grid() = default;

  /// The same box at another resolution.
  Grid WithPoints(std::vector<std::size_t> points) const { return {std::move(points), length_, origin_, basis_}; }

  int Dimensions() const { return static_cast<int>(points_.size()); }
  std::size_t Points(int axis) const { return axis < Dimensions() ? points_[axis] : 1; }
  double Length(int axis) const { return length_.at(axis); }
  double Origin(int axis) const { return origin_.at(axis); }
  Basis BasisOf(int axis) const { return axis < Dimensions() ? basis_[axis] : Basis::kFourier; }
  bool HasWalls(int axis) const { return BasisOf(axis) != Basis::kFourier; }

  bool IsChebyshev(int axis) const { return BasisOf(axis) == Basis::kChebyshev; }
  bool HasChebyshevAxis() const { return Dimensions() > 0 && IsChebyshev(Dimensions() - 1); }
  /// Along a Chebyshev axis, the mean one.
  double Spacing(int axis) const { return Length(axis) / static_cast<double>(Points(axis)); }
  /// origin + index·spacing; between walls, half a spacing further. A Chebyshev axis has Gauss's points:
  /// origin + length·sin²(π (index + ½)/2N).
  double Coordinate(int axis, std::size_t index) const;
  /// The inverse of that, for a coordinate in the box.
  double IndexAt(int axis, double coordinate) const;
  /// The wavenumber of mode 1: 2π/length, or π/length between walls.
  double Fundamental(int axis) const;
  /// The width Δk of the shells of a spectrum: the largest fundamental wavenumber, a Chebyshev axis apart.
  double ShellWidth() const;

  std::size_t TotalPoints() const { return Points(0) * Points(1) * Points(2); }
  /// Those that share one index along the last axis.
  std::size_t PointsAcross() const { return (Dimensions() > 1 ? Points(0) : 1) * (Dimensions() > 2 ? Points(1) : 1); }
  double Volume() const;

 private:
  std::vector<std::size_t> points_;
  std::vector<double> length_;
  std::vector<double> origin_;
  std::vector<Basis> basis_;
};

/// 'x', 'y' or 'z'.
constexpr char AxisName(int axis) { return static_cast<char>('x' + axis); }

/// What follows a value's name for each of its components, row by row: "" for a scalar, ".x" for a vector, ".xy" for a
/// tensor. `shape` has the extent of each index. Beyond three components, indices count from 1: ".4", ".14".
std::vector<std::string> ComponentSuffixes(const std::vector<int>& shape);

}  // namespace nablacl
