// Rotating stratified turbulence, with its waves integrated exactly and explicitly: what a step costs, and what a given
// accuracy does. Usage: coupling_benchmark POINTS_FOR_COST [POINTS_FOR_ACCURACY]

#include <fmt/core.h>

#include <chrono>
#include <cmath>
#include <exception>
#include <string>

#include "nablacl/nablacl.hpp"

namespace {

using namespace nablacl;

struct Flow {
  Flow(const OpenclBackend& backend, std::size_t points, double frequency)
      : problem(backend, Grid({points, points, points}, {2 * M_PI})) {
    problem.Parameter("N", frequency);
    problem.Parameter("f", frequency / 2);
    problem.Parameter("nu", 0.01);
    problem.Parameter("kappa", 0.005);
    u = problem.Field("u", problem.Parse("project(random([1, 2, 3], 0.01*k^4*exp(-(k/2.5)^2)))"));
    const Expr b = problem.Field("b", 0);
    problem.Evolve(u, problem.Parse("project(cross(u, curl(u) + [0, 0, f]) + [0, 0, b]) + nu*lap(u)"));
    problem.Evolve(b, problem.Parse("-advect(u, b) - N^2*u.z + kappa*lap(b)"));
  }

  Problem problem;
  Expr u;
};

template <class Work>
double SecondsFor(const OpenclBackend& backend, Simulation& simulation, const Work& work) {
  simulation.Start();
  backend.Finish();
  const auto start = std::chrono::steady_clock::now();
  work();
  simulation.Start();  // launches what it has held back
  backend.Finish();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

void CompareCosts(const OpenclBackend& backend, std::size_t points) {
  const Flow flow(backend, points, 4);
  const int steps = backend.Info().IsGpu() ? 16 : 2;
  for (const bool adapts : {false, true}) {
    std::vector<Simulation> both;
    for (const bool is_exact : {false, true}) {
      const Stepping fixed{.step = 1e-3, .exact_coupling = is_exact}, adaptive{.cfl = 0.5, .exact_coupling = is_exact};
      both.emplace_back(flow.problem, adapts ? adaptive : fixed).Step(1);
    }
    std::array best = {HUGE_VAL, HUGE_VAL};
    for (int turn = 0; turn < 8; ++turn) {
      Simulation& simulation = both[turn % 2];
      const double seconds = SecondsFor(backend, simulation, [&] {
        for (int step = 0; step < steps; ++step) simulation.Step(1e9);
      });
      best.at(turn % 2) = std::min(best.at(turn % 2), seconds / steps);
    }
    const auto bytes = [&](int which) {
      return static_cast<double>(both[which].Summary().device_bytes) / std::pow(points, 3);
    };
    fmt::print("{}^3, {}: explicit {:.4g} ms, exact {:.4g} ms, ratio {:.3f}; bytes a point {:.1f} and {:.1f}\n", points,
               adapts ? "cfl" : "fixed step", 1e3 * best[0], 1e3 * best[1], best[1] / best[0], bytes(0), bytes(1));
  }
}

/// The error of u at t = 1, against 8,000 explicit steps.
void CompareErrors(const OpenclBackend& backend, std::size_t points) {
  constexpr double kFrequency = 200;
  const Flow flow(backend, points, kFrequency);
  std::vector<double> truth;
  const auto run = [&](double phase, bool is_exact) {
    const Stepping stepping{.step = phase / kFrequency, .exact_coupling = is_exact};
    Simulation simulation(flow.problem, stepping);
    simulation.Step(1);
    const double seconds = SecondsFor(backend, simulation, [&] { simulation.AdvanceTo(1); });
    const std::vector<double> u = simulation.Read(flow.u);
    if (truth.empty()) truth = u;
    double error = 0, size = 0;
    for (std::size_t i = 0; i < u.size(); ++i) {
      error += std::pow(u[i] - truth[i], 2);
      size += std::pow(truth[i], 2);
    }
    fmt::print("{} N dt = {}: error {:.2g} in {:.3g} s\n", is_exact ? "exact" : "explicit", phase,
               std::sqrt(error / size), seconds);
  };
  for (const double phase : {0.025, 0.05, 0.1, 0.2, 0.5, 1.0, 2.0, 5.0}) run(phase, false);
  for (const double phase : {1, 2, 5, 10}) run(phase, true);
}

}  // namespace

int main(int count, char** arguments) try {
  const OpenclBackend backend("auto", {.precision = Precision::kDouble});
  fmt::print("{}\n", backend.Info().Summary());
  CompareCosts(backend, count > 1 ? std::stoul(arguments[1]) : 128);
  if (count > 2) CompareErrors(backend, std::stoul(arguments[2]));
} catch (const std::exception& error) {
  fmt::print(stderr, "error: {}\n", error.what());
  return 1;
}
