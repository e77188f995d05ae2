// 2-D Navier-Stokes for the vorticity: an array of vortices drifts with a wind and decays, as in the exact solution.
#include <iostream>
#include <nablacl/nablacl.hpp>
#include <numbers>

int main() {
  using namespace nablacl;

  const OpenclBackend backend("auto");
  Problem flow(backend, Grid({64, 64}, {2 * std::numbers::pi}));
  const Expr x = flow.X(), y = flow.Y(), t = flow.Time();
  const Expr nu = flow.Parameter("nu", 0.01), wind = Vector({1, 0.5});

  const Expr exact = 2 * Sin(x - wind[0] * t) * Sin(y - wind[1] * t) * Exp(-2 * nu * t);
  const Expr omega = flow.Field("omega", exact);
  const Expr u = wind - Curl(InvLap(omega));
  flow.Evolve(omega, -Advect(u, omega) + nu * Lap(omega));

  Simulation simulation(flow, Stepping{.cfl = 0.5, .velocity = u});
  simulation.AdvanceTo(5);
  std::cout << "steps = " << simulation.GetClock().steps << '\n'
            << "error = " << simulation.Measure(Max(Abs(omega - exact))) << '\n';
}
