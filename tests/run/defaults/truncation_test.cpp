#include "run/defaults/typed_run.hpp"
#include "support/engines.hpp"

namespace nablacl::test {

BOOST_AUTO_TEST_SUITE(truncation)

// Every mode up to 15 of 32 is strong, so the products alias as much as they can.
const std::string kRough = R"(
grid: {points: [32, 32], length: 2*pi, dealias: shifts}
fields: {w: 'random(1, k < 15)/4'}
equations: {w: 'multiplier(k < 15.08, cos(x)*w - advect(curl(-inv_lap(w)), w) - dx(w^2)/9)'}
time: {stepper: rk4, step: 0.02, end: 0.4}
diagnostics: {values: {a: 'mean(w*random(2, k < 15))', b: 'mean(w*random(3, k < 15))', c: 'mean(w*random(4, k < 15))'}}
)";

BOOST_AUTO_TEST_CASE(ShiftsLeaveAliasingOfFirstOrderInTheStep, *WideOnly()) {
  const TypedRun exact(kRough, {"grid.points=[48, 48]", "grid.dealias=auto"});
  const auto error = [&](const Overrides& overrides) {
    const TypedRun run(kRough, overrides);
    return std::hypot(run["a"] - exact["a"], run["b"] - exact["b"], run["c"] - exact["c"]);
  };
  const double aliased = error({"grid.dealias=none"}), coarse = error({}), fine = error({"time.step=0.005"});
  BOOST_TEST(coarse < aliased / 10);
  BOOST_TEST(fine < coarse / 3);
}

// The values are those of the reference solution of the High-Order CFD Workshop.
BOOST_AUTO_TEST_CASE(TheTaylorGreenVortexFollowsTheReference) {
  const std::string vortex = R"(
grid: {points: [16, 16, 16], length: 2*pi, dealias: shifts}
fields: {u: [sin(x)*cos(y)*cos(z), -cos(x)*sin(y)*cos(z), 0]}
equations: {u: 'project(cross(u, curl(u))) + lap(u)/1600'}
time: {stepper: rk4, step: 0.01, end: 0.1}
diagnostics: {values: {energy: 'mean(dot(u, u))/2', enstrophy: 'mean(dot(curl(u), curl(u)))/2'}}
)";
  const TypedRun run(vortex);
  run.Check(1e-9, {{"energy", 0.124953117517}, {"enstrophy", 0.375249931114}});
  CheckSays(run.log, "kept modes: |m| <= 7, 7, 7, within a sphere; phase shifts for degree 2");
}

BOOST_AUTO_TEST_CASE(ShiftsAreRefusedWhereTheyCannotWork) {
  CheckThrows([] { Checked(kRough, {"grid.truncation=box"}); }, {"sphere of modes, not a box"});
  CheckThrows([] { Checked(kRough, {"grid.basis=cosine", "equations.w=w^2"}); }, {"periodic box"});
  CheckThrows([] { Checked(kRough, {"equations.w=w*inv_lap_free(w)"}); }, {"free space"});
}

/// Sums the modes on the host, one by one.
std::vector<double> ShellEnergyOf(const Spectrum& spectrum, const Grid& grid) {
  std::vector<double> shells;
  std::size_t index = 0;
  for (const std::complex<double> coefficient : spectrum.values) {
    double square = 0, weight = 0.5 / grid.ShellWidth();
    std::size_t rest = index++;
    for (int axis = 0; axis < grid.Dimensions(); rest /= spectrum.modes[axis++]) {
      const int extent = spectrum.modes[axis], place = static_cast<int>(rest % extent);
      const bool is_one_sided = axis == 0 || grid.HasWalls(axis);
      square += std::pow((is_one_sided || 2 * place <= extent ? place : place - extent) * grid.Fundamental(axis), 2);
      const bool is_nyquist = (grid.HasWalls(axis) ? 1 : 2) * place == static_cast<int>(grid.Points(axis));
      weight *= is_one_sided && place > 0 && !is_nyquist ? 2 : 1;
    }
    const auto shell = static_cast<std::size_t>(std::sqrt(square) / grid.ShellWidth() + 0.5 + 1e-12);
    shells.resize(std::max(shells.size(), shell + 1));
    shells[shell] += weight * std::norm(coefficient);
  }
  return shells;
}

BOOST_AUTO_TEST_CASE(TheDeviceSumsShellsAsTheHostDoes) {
  using enum Basis;
  const auto check = [](const Grid& grid, const ProblemOptions& options, double size, double tolerance) {
    Problem problem(Backend(), grid, options);
    const Expr u = problem.Field("u", size * problem.Parse("1 + random(1, 1)"));
    Simulation simulation(problem);
    const std::vector<double> found = simulation.ShellEnergy(u);
    std::vector<double> expected = ShellEnergyOf(simulation.ReadStored("u"), grid);
    BOOST_TEST(simulation.ShellEnergy(u) == found);
    while (expected.size() > found.size() && expected.back() == 0) expected.pop_back();
    BOOST_TEST(found == expected, boost::test_tools::tolerance(tolerance) << boost::test_tools::per_element());
  };
  check(Grid({20, 12, 9}, {4, 2, 3}), {}, 1, 1e-13);
  check(Grid({30, 16}, {2, 1}, {0}, {kFourier, kCosine}), {.precision = Precision::kSingle}, 1e-25, 1e-5);
  check(Grid({24, 24}, {1}), {.dealias_degree = 2, .truncation = Truncation::kSphere}, 1, 1e-13);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace nablacl::test
