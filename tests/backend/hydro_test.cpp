#include <cmath>

#include "backend/fixtures.hpp"
#include "hydro/solver.hpp"

namespace hydro {

using nablacl::test::WithBackend;

BOOST_FIXTURE_TEST_SUITE(hydrodynamics, WithBackend)

BOOST_AUTO_TEST_CASE(ConformalBjorkenFlowCoolsAtSecondOrder, *boost::unit_test::label("small")) {
  const auto error = [&](double courant) {
    Solver<double> solver(
        backend, {{3, 2, 2}, {9, 9, 9}}, EquationOfState::Conformal(), [](double, auto) { return Fluid{30}; }, 0.5);
    solver.AdvanceTo(1, courant);
    return std::abs(solver.PeakEnergyDensity() / (30 * std::pow(2, -4.0 / 3)) - 1);
  };
  const double coarse = error(1), fine = error(0.5);
  BOOST_TEST(fine < 1e-4);
  BOOST_TEST(std::log2(coarse / fine) == 2, boost::test_tools::tolerance(0.05));
}

BOOST_AUTO_TEST_CASE(BjorkenFlowKeepsItsEntropyWithATabulatedEquationOfState) {
  // p = T^4 + T^8, so that s = dp/dT and e = T s - p, and the speed of sound changes along the way.
  const auto energy = [](double t) { return 3 * std::pow(t, 4) + 7 * std::pow(t, 8); };
  const auto entropy = [](double t) { return 4 * std::pow(t, 3) + 8 * std::pow(t, 7); };
  std::vector<std::array<double, 2>> rows;
  for (int i = 40; i < 400; ++i) rows.push_back({energy(i / 200.0), std::pow(i / 200.0, 4) + std::pow(i / 200.0, 8)});
  const EquationOfState table(rows);
  const Flow flow = BjorkenFlow(table, 1, energy(1.2));
  const double end = entropy(1.2) / entropy(0.6);

  Solver<float> solver(backend, {}, table, flow, 1);
  solver.AdvanceTo(end, 0.2);
  BOOST_TEST(solver.PeakEnergyDensity() == energy(0.6), boost::test_tools::tolerance(1e-4));
  BOOST_TEST(flow(end, {}).e == energy(0.6), boost::test_tools::tolerance(1e-5));
  nablacl::test::CheckThrows([] { EquationOfState({{1, 0.3}, {2, 1.5}}); }, {"row 2", "dp/de"});
}

BOOST_AUTO_TEST_CASE(GubserFlowConvergesAtSecondOrder) {
  const Flow exact = GubserFlow(1, 1, 1);
  const auto error = [&](int n) {
    Solver<double> solver(backend, {{n, n, 1}, {8.0 / n, 8.0 / n, 1}}, EquationOfState::Conformal(), exact, 1);
    solver.AdvanceTo(1.5, 8.0 / n);
    return solver.ErrorAgainst(exact);
  };
  const double coarse = error(48), fine = error(96);
  BOOST_TEST(fine < 2e-3);
  BOOST_TEST(std::log2(coarse / fine) > 1.8);
}

// In Milne coordinates, a fluid at rest in the laboratory streams along eta, which tries that axis and the source
// terms.
BOOST_AUTO_TEST_CASE(AFluidAtRestStaysAsItIs) {
  const Flow at_rest = [](double, const std::array<double, 3>& point) {
    return Fluid{2, {0, 0, -std::sinh(point[2])}};
  };
  const Grid grid{{1, 1, 100}, {1, 1, 0.04}};
  Solver<double> solver(backend, grid, EquationOfState::Conformal(), at_rest, 1);
  solver.AdvanceTo(1.5, 0.2);
  const std::vector<Fluid> cells = solver.Cells();
  // The edges, where the fluid flows in, have not reached these cells.
  for (std::size_t cell = 25; cell < 75; ++cell) {
    BOOST_TEST(cells[cell].e == 2, boost::test_tools::tolerance(1e-3));
    BOOST_TEST(std::abs(cells[cell].u[2] + std::sinh(grid.Centre(cell)[2])) < 1e-3);
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace hydro
