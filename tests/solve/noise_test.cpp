#include <Random123/philox.h>

#include <boost/test/unit_test.hpp>

#include "support/engines.hpp"

namespace nablacl::test {

BOOST_AUTO_TEST_SUITE(noise)

using std::numbers::pi;

BOOST_AUTO_TEST_CASE(IsPhiloxModeForModeOnEveryEngineAndGrid) {
  for (const auto& [points, passes] : {std::pair(std::size_t{8}, kLibrary), {20, kFused}}) {
    Problem problem(Backend(), Grid({points, points}, {2 * pi}), passes.Options());
    problem.Field("u", problem.Parse("random(7, 2*pi*k)"));  // each mode has variance 1
    const Spectrum spectrum = Simulation(problem).ReadStored("u");
    for (const int y : {-3, 0, 2}) {
      for (const std::uint32_t x : {1, 3}) {
        const auto bits = r123::Philox4x32()({{x, static_cast<std::uint32_t>(y), 0, 0}}, {{7, 0}});
        const Complex expected =
            std::polar(std::sqrt(-std::log((bits.v[0] + 0.5) / 0x1p32)), 2 * pi * bits.v[1] / 0x1p32);
        BOOST_CHECK_SMALL(std::abs(spectrum.values[(y + points) % points * spectrum.modes[0] + x] - expected), 1e-14);
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(HasItsSpectrumAndIsRealBetweenWalls) {
  Problem problem(Backend(), Grid({256, 256}, {100, 150}, {0}, {Basis::kSine, Basis::kFourier}));
  const Expr u = problem.Field("u", problem.Parse("random(1, 3*(k > 2)*(k < 4))"));
  // The first is a sum over modes, and the second one over the points.
  const std::vector<double> measured =
      Simulation(problem).Measure({Mean(u * u), Mean(Pow(u, 4)), Mean(Dot(Grad(u), Grad(u)))});
  BOOST_CHECK_CLOSE_FRACTION(measured[0], 6.0, 0.02);
  BOOST_CHECK_CLOSE_FRACTION(measured[1], 3 * 6 * 6.0, 0.05);  // a Gaussian's
  BOOST_CHECK_CLOSE_FRACTION(measured[2], 4 * 4 * 4 - 2 * 2 * 2.0, 0.02);
}

BOOST_AUTO_TEST_CASE(WhiteNoiseInjectsAtTheSameRateForAnyStep) {
  Problem problem(Backend(), Grid({256, 256}, {200}));
  const Expr u = problem.Field("u", 0);
  problem.Evolve(u, problem.Parse("white_noise(1, (k > 1)*(k < 3))"));
  for (const double step : {0.5, 0.07}) {
    Simulation simulation(problem, Stepping{.stepper = "etdrk2", .step = step});
    simulation.AdvanceTo(1.5);
    BOOST_CHECK_CLOSE_FRACTION(simulation.Measure(Mean(u * u)), 2 * 1.5, 0.03);
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace nablacl::test
