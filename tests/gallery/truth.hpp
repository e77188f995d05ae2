#pragma once

#include <cmath>
#include <numbers>
#include <vector>

// Exact values for the gallery, from closed forms and plain sums that use nothing of the library.
namespace nablacl::test {

using std::numbers::pi;

/// Benson's series for rock salt.
inline double MadelungConstant() {
  double sum = 0;
  for (int m = 1; m < 30; m += 2) {
    for (int n = 1; n < 30; n += 2) sum += std::pow(std::cosh(pi / 2 * std::hypot(m, n)), -2);
  }
  return 12 * pi * sum;
}

struct LineCharge {
  double charge, x, y;
};

/// ½∫ρφ for well separated Gaussian charges in [0, length] × [0, 1], grounded along x and insulated along y:
/// the Green function of the grounded strip, summed over the mirror images in y.
inline double EnergyBetweenWalls(const std::vector<LineCharge>& charges, double length, double width) {
  const double scale = pi / length;
  double energy = 0;
  for (const LineCharge& a : charges) {
    for (const LineCharge& b : charges) {
      for (int shift = -30; shift <= 30; shift += 2) {
        for (const int mirror : {1, -1}) {
          const double along = std::cosh(scale * (a.y - mirror * b.y - shift));
          // Within one cloud, the geometric mean of r² is 4·width²·exp(−γ).
          const double near = &a == &b && shift == 0 && mirror == 1
                                  ? 2 * std::pow(scale * width, 2) * std::exp(-std::numbers::egamma)
                                  : along - std::cos(scale * (a.x - b.x));
          energy += a.charge * b.charge * std::log((along - std::cos(scale * (a.x + b.x))) / near) / (8 * pi);
        }
      }
    }
  }
  return energy;
}

/// ½∫ρφ, with G = 1, for two masses that are each spread as exp(−r²/width²).
inline double EnergyOfTwoClouds(double first, double second, double distance, double width) {
  return -(first * first + second * second) / (std::sqrt(2 * pi) * width) -
         first * second * std::erf(distance / (std::sqrt(2) * width)) / distance;
}

/// −∂u/∂x at x = 0 in the Cole-Hopf solution of Burgers' equation from u = −sin πx.
inline double BurgersSteepness(double nu, double time) {
  double weights = 0, squares = 0;
  for (int point = -2000; point <= 2000; ++point) {
    const double y = point * 1e-3, weight = std::exp(-(y * y / (2 * time) + std::cos(pi * y) / pi) / (2 * nu));
    weights += weight;
    squares += weight * y * y;
  }
  return (squares / weights / (2 * nu * time) - 1) / time;
}

/// Of the matrix [a b; c d], whose eigenvalues must be real.
inline double LargerEigenvalue(double a, double b, double c, double d) {
  return (a + d) / 2 + std::sqrt((a - d) * (a - d) / 4 + b * c);
}

/// Rayleigh's growth rate for rolls of wavenumber `kx` in a unit layer between free-slip walls.
inline double ConvectionGrowthRate(double rayleigh, double prandtl, double kx) {
  const double k2 = kx * kx + pi * pi;
  return LargerEigenvalue(-prandtl * k2, rayleigh * prandtl * kx * kx / k2, 1, -k2);
}

}  // namespace nablacl::test
