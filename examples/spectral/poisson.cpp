// Solves ∇²φ = f between two grounded walls, periodic along them, and compares with the exact solution.
#include <iostream>
#include <nablacl/nablacl.hpp>
#include <numbers>

int main() {
  using namespace nablacl;
  using std::numbers::pi;

  const OpenclBackend backend("auto");
  Problem problem(backend, Grid({64, 32}, {2 * pi, pi}, {0}, {Basis::kFourier, Basis::kSine}));
  const Expr x = problem.X(), y = problem.Y();

  const Expr exact = Exp(Sin(x)) * Sin(3 * y);
  const Expr f = problem.Field("f", (Pow(Cos(x), 2) - Sin(x) - 9) * exact);
  const Expr phi = InvLap(f);

  Simulation simulation(problem);
  std::cout << "error = " << simulation.Measure(Max(Abs(phi - exact))) << '\n';
}
