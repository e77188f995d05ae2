#include "flows.hpp"

#include <cmath>

namespace hydro {

Flow BjorkenFlow(const EquationOfState& equation_of_state, double tau0, double e0) {
  // The flow is uniform, so one integration serves all the points of a time.
  return [=, known_tau = tau0, known_e = e0](double tau, const std::array<double, 3>&) mutable {
    if (tau != known_tau) {
      // d ln e / d ln tau = -(1 + p / e), by the midpoint rule.
      constexpr int kSteps = 100'000;
      const double step = std::log(tau / tau0) / kSteps;
      double log_e = std::log(e0);
      for (int i = 0; i < kSteps; ++i) {
        log_e -= step * (1 + equation_of_state.Ratio(log_e - step / 2 * (1 + equation_of_state.Ratio(log_e))));
      }
      known_tau = tau;
      known_e = std::exp(log_e);
    }
    return Fluid{known_e};
  };
}

Flow GubserFlow(double q, double tau0, double e0) {
  return [=](double tau, const std::array<double, 3>& point) {
    // Lengths in units of 1 / q.
    const double x = q * point[0], y = q * point[1], r2 = x * x + y * y, t = q * tau, t0 = q * tau0;
    const double spread = 1 + 2 * (t * t + r2) + std::pow(t * t - r2, 2), spread0 = std::pow(1 + t0 * t0, 2);
    const double u_over_r = 2 * t / std::sqrt(spread);
    return Fluid{e0 * std::pow(t0 * spread0 / (t * spread), 4.0 / 3), {u_over_r * x, u_over_r * y, 0}};
  };
}

Flow Fireball(const std::array<double, 3>& width, double e0) {
  return [=](double, const std::array<double, 3>& point) {
    double exponent = 0;
    for (int axis = 0; axis < 3; ++axis) exponent += std::pow(point[axis] / width[axis], 2) / 2;
    // A dilute background, since the scheme cannot follow a fluid into true vacuum.
    return Fluid{e0 * (std::exp(-exponent) + 1e-8)};
  };
}

}  // namespace hydro
