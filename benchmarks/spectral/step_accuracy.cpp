// Measures the true error of the steps that a tolerance chooses, and prints the table of docs/steppers.md.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <string>
#include <vector>

#include "nablacl/solve/simulation.hpp"

namespace {

using namespace nablacl;
using std::numbers::pi;

constexpr int kMostSteps = 200;
constexpr int kParts = 16;  // the shorter steps that stand for the truth

struct Case {
  std::string name;
  Grid grid;
  std::string initial;
  std::string rate;
  double end;
  bool is_complex = false;
};

std::vector<Case> Cases() {
  const Grid circle({128}, {2 * pi}), line({512}, {64}, {-32});
  return {
      {"Schrödinger soliton", line, "sech(x)*exp(i*x/2)", "i*(lap(u)/2 + abs(u)^2*u)", 5, true},
      {"Weakly nonlinear Schrödinger waves", circle, "(exp(i*x) + exp(-3*i*x))/10", "i*(lap(u)/2 + abs(u)^2*u)", 20,
       true},
      {"Korteweg-de Vries soliton", line, "sech(x/2)^2/2", "-6*u*dx(u) - dx(lap(u))", 10},
      {"Kuramoto-Sivashinsky", Grid({256}, {32 * pi}), "cos(x/16)*(1 + sin(x/16))", "-u*dx(u) - lap(u) - lap(lap(u))",
       50},
      {"Burgers", circle, "sin(x)", "lap(u)/20 - u*dx(u)", 3},
      {"Cahn-Hilliard", Grid({256}, {16 * pi}), "(sin(x/2) + cos(5*x/8))/10", "lap(u^3 - u - lap(u))", 50},
      {"2-D Navier-Stokes", Grid({64, 64}, {2 * pi}), "sin(x)*sin(y) + cos(2*x + y)",
       "dy(inv_lap(u))*dx(u) - dx(inv_lap(u))*dy(u) + lap(u)/100", 10},
  };
}

/// The root mean square of the difference of u, over that of the varying part of the true u.
double RelativeError(Simulation& simulation, Simulation& truth, Problem& problem, bool is_complex) {
  double difference = 0, variation = 0;
  for (const char* part : {"re(u)", "im(u)"}) {
    const std::vector<double> ours = simulation.Read(problem.Parse(part)), exact = truth.Read(problem.Parse(part));
    const double mean = std::accumulate(exact.begin(), exact.end(), 0.0) / static_cast<double>(exact.size());
    for (std::size_t at = 0; at < exact.size(); ++at) {
      difference += std::pow(ours[at] - exact[at], 2);
      variation += std::pow(exact[at] - mean, 2);
    }
    if (!is_complex) break;
  }
  return std::sqrt(difference / variation);
}

double WorstStep(Problem& problem, const Case& chosen, double tolerance) {
  Simulation simulation(problem, Stepping{.stepper = "etdrk4", .tolerance = tolerance});
  Simulation fine(problem, Stepping{.stepper = "etdrk4", .step = chosen.end});
  double worst = 0;
  for (int step = 0; step < kMostSteps && simulation.Time() < chosen.end; ++step) {
    const double start = simulation.Time();
    fine.Restore(simulation.GetClock(), [&](const std::string& name) { return simulation.ReadStored(name); });
    simulation.Step(chosen.end);
    for (int part = 1; part <= kParts; ++part) fine.AdvanceTo(std::lerp(start, simulation.Time(), 1.0 * part / kParts));
    worst = std::max(worst, RelativeError(simulation, fine, problem, chosen.is_complex));
  }
  return worst;
}

}  // namespace

int main() {
  const OpenclBackend backend("auto");
  fmt::print("| Problem | Tolerance 10⁻⁴ | 10⁻⁶ | 10⁻⁸ |\n|---|--:|--:|--:|\n");
  for (const Case& chosen : Cases()) {
    Problem problem(backend, chosen.grid);
    const Expr u = problem.Field("u", problem.Parse(chosen.initial), {.complex = chosen.is_complex});
    problem.Evolve(u, problem.Parse(chosen.rate));
    fmt::print("| {} |", chosen.name);
    for (const double tolerance : {1e-4, 1e-6, 1e-8})
      fmt::print(" {:.2f} |", WorstStep(problem, chosen, tolerance) / tolerance);
    fmt::print("\n");
  }
}
