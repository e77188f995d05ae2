// A condensate in a harmonic trap: finds the ground state in imaginary time, then kicks it and follows it in real time.
#include <iomanip>
#include <iostream>
#include <nablacl/nablacl.hpp>
#include <numbers>

using namespace nablacl;

namespace {

constexpr double kCoupling = 31.371;

Expr Hamiltonian(const Expr& psi, const Expr& x) {
  return -Lap(psi) / 2 + (x * x / 2 + kCoupling * Pow(Abs(psi), 2)) * psi;
}

std::vector<double> GroundState(const OpenclBackend& backend, const Grid& grid) {
  Problem problem(backend, grid);
  const Expr x = problem.X(), psi = problem.Field("psi", Exp(-x * x / 8) / 2);
  const Expr norm = Integral(psi * psi), mu = Integral(psi * Hamiltonian(psi, x)) / norm;
  // Adding mu holds the norm still, and 1 − norm draws it to 1.
  problem.Evolve(psi, (mu + 1 - norm) * psi - Hamiltonian(psi, x));

  Simulation simulation(problem, Stepping{.step = 0.01});
  simulation.AdvanceTo(12);
  std::cout << "chemical_potential = " << simulation.Measure(mu) << '\n';
  return simulation.Read(psi);
}

}  // namespace

int main() {
  const OpenclBackend backend("auto");
  const Grid grid({512}, {32}, {-16});
  std::cout << std::setprecision(9);

  Problem problem(backend, grid);
  const Expr x = problem.X(), i = std::complex(0.0, 1.0);
  const Expr psi = problem.Field("psi", problem.Samples(GroundState(backend, grid)) * Exp(i * x), {.complex = true});
  problem.Evolve(psi, -i * Hamiltonian(psi, x));

  // Whatever the coupling, the centre swings as sin t (Kohn's theorem).
  Simulation simulation(problem, Stepping{.stepper = "strang", .step = 0.001});
  simulation.AdvanceTo(std::numbers::pi / 2);
  std::cout << "centre = " << simulation.Measure(Integral(x * Pow(Abs(psi), 2))) << '\n';
}
