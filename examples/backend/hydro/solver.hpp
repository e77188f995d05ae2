#pragma once

#include <array>
#include <cstddef>
#include <nablacl/backend/opencl_backend.hpp>
#include <vector>

#include "equation_of_state.hpp"
#include "flows.hpp"

namespace hydro {

/// Cells along x, y (fm) and eta, centred on the origin. Nothing varies along an axis with one point.
struct Grid {
  std::array<int, 3> points{1, 1, 1};
  std::array<double, 3> spacing{1, 1, 1};

  std::size_t Cells() const { return std::size_t{1} * points[0] * points[1] * points[2]; }
  std::array<double, 3> Centre(std::size_t cell) const;
};

/// Ideal relativistic hydrodynamics in Milne coordinates, to second order in space and time. Real is float or double.
template <class Real>
class Solver {
 public:
  /// Takes the buffer names "table", "primitive", "conserved" and "stage ..." of the backend.
  Solver(const nablacl::OpenclBackend& backend, const Grid& grid, const EquationOfState& equation_of_state,
         const Flow& initial, double tau);

  /// Steps to exactly `tau`. No step exceeds `courant` times the time light takes to cross a cell, nor that share of
  /// tau / 20, which bounds the cooling in a step. It does not wait for the device.
  void AdvanceTo(double tau, double courant);

  double Tau() const { return tau_; }
  std::size_t Steps() const { return steps_; }
  double PeakEnergyDensity() const;
  /// The integral of tau T^{tau tau} over the cells.
  double Energy() const;
  std::vector<Fluid> Cells() const;
  /// The sum of |e - exact| over the sum of exact.
  double ErrorAgainst(const Flow& exact) const;

 private:
  nablacl::OpenclBackend backend_;
  Grid grid_;
  double tau_;
  std::size_t steps_ = 0;
  nablacl::Kernel advance_;
  nablacl::Buffer<Real> table_;
  nablacl::Buffer<Real> primitive_, conserved_, stage_primitive_, stage_conserved_;  // four numbers a cell
};

}  // namespace hydro
