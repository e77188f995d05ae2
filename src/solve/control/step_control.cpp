#include "solve/control/step_control.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "nablacl/core/error.hpp"

namespace nablacl::solve {

Landing Land(const Clock& clock, double wanted, double limit, bool is_adaptive) {
  const double left = limit - clock.time - clock.time_residual;
  if (std::isinf(left)) return {wanted, false};
  const double rounding = 1e-9 * std::min(wanted, left) + 4 * std::numeric_limits<double>::epsilon() * std::abs(limit);
  if (std::abs(left - wanted) <= rounding) return {wanted, true};
  if (left < wanted) return {left, true};
  return {is_adaptive && left < 2 * wanted ? left / 2 : wanted, false};
}

void Tick(Clock& clock, Landing landing, double limit) {
  const double increment = landing.step + clock.time_residual, time = clock.time + increment;
  clock.time_residual = landing.arrives ? 0 : increment - (time - clock.time);
  clock.time = landing.arrives ? limit : time;
  clock.last_step = landing.step;
  ++clock.steps;
}

double StepForCfl(const Clock& clock, double cfl, double speed) {
  double step = std::min(cfl / speed, 2 * clock.next_step);
  if (speed > clock.speed) step = std::min(step, kMostSpeedGain * clock.last_step * speed / (speed - clock.speed));
  return step;
}

double StepForError(double step, double error, int power, double most_growth) {
  if (!std::isfinite(error)) return step / 10;
  return step * std::clamp(0.9 * std::pow(error, -1.0 / power), 0.1, most_growth);
}

void CheckStepping(const Stepping& stepping, bool is_double) {
  if (!stepping.step && !stepping.cfl && !stepping.tolerance) {
    throw InputError("time stepping needs a step, a cfl number or a tolerance");
  }
  for (const auto& [name, value] :
       {std::pair("step", stepping.step), {"cfl number", stepping.cfl}, {"tolerance", stepping.tolerance}}) {
    if (value && !(*value > 0 && std::isfinite(*value)))
      throw InputError(fmt::format("the {} must be positive, not {}", name, *value));
  }
  const double finest = is_double ? 1e-14 : 1e-6;
  if (stepping.tolerance && *stepping.tolerance < finest) {
    throw InputError(fmt::format("a tolerance below {} is lost in the rounding of this precision", finest));
  }
  if (stepping.velocity && !stepping.cfl) throw InputError("a velocity serves only to set the step from a cfl number");
}

}  // namespace nablacl::solve
