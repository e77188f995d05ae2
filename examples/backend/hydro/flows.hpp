#pragma once

#include <array>
#include <functional>

#include "equation_of_state.hpp"

namespace hydro {

/// The energy density in GeV/fm^3, and the four-velocity (u^x, u^y, tau u^eta).
struct Fluid {
  double e = 0;
  std::array<double, 3> u{};
};

/// A fluid at the proper time tau (fm/c) and the point (x, y, eta).
using Flow = std::function<Fluid(double tau, const std::array<double, 3>& point)>;

/// Bjorken's uniform, boost-invariant flow with `e0` at `tau0`: entropy density times tau stays constant.
Flow BjorkenFlow(const EquationOfState& equation_of_state, double tau0, double e0);

/// Gubser's flow of a conformal fluid, which also expands transversely on the scale 1 / q (Phys. Rev. D 82, 085027).
/// It has `e0` on the axis at `tau0`.
Flow GubserFlow(double q, double tau0, double e0);

/// A Gaussian at rest with `e0` at its centre. It is an initial state only.
Flow Fireball(const std::array<double, 3>& width, double e0);

}  // namespace hydro
