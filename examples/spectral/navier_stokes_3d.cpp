// 3-D Navier-Stokes: the start of the Taylor-Green vortex at Re = 1600.
#include <iomanip>
#include <iostream>
#include <nablacl/nablacl.hpp>
#include <numbers>

int main() {
  using namespace nablacl;

  const OpenclBackend backend("auto");
  Problem flow(backend, Grid({32, 32, 32}, {2 * std::numbers::pi}));
  const Expr x = flow.X(), y = flow.Y(), z = flow.Z();
  const Expr nu = flow.Parameter("nu", 1.0 / 1600);

  const Expr u = flow.VectorField("u", {Sin(x) * Cos(y) * Cos(z), -Cos(x) * Sin(y) * Cos(z), 0});
  const Expr omega = Curl(u);
  flow.Evolve(u, Project(Cross(u, omega)) + nu * Lap(u));

  Simulation simulation(flow, Stepping{.stepper = "rk4", .step = 0.025});
  std::cout << std::setprecision(10);
  for (const double time : {0.0, 0.25, 0.5, 0.75, 1.0}) {
    simulation.AdvanceTo(time);
    const std::vector<double> values = simulation.Measure({Mean(Dot(u, u)) / 2, Mean(Dot(omega, omega)) / 2});
    std::cout << "t = " << time << "\tenergy = " << values[0] << "\tenstrophy = " << values[1] << '\n';
  }
}
