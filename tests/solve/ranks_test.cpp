#include <boost/test/unit_test.hpp>

#include "support/check_throws.hpp"
#include "support/engines.hpp"

// Several ranks against one. The engines' own tests also run on several, against the host.
namespace nablacl::test {

BOOST_AUTO_TEST_SUITE(ranks)

Simulation NavierStokes(const Grid& grid, const Communicator& communicator) {
  Problem problem(Backend(), grid, {.tuning = {.always_exchange = true}, .communicator = communicator});
  const Expr u = problem.VectorField("u", {0, 0, 0});
  problem.Evolve(u, Project(Cross(u, Curl(u))) + 0.01 * Lap(u));
  return Simulation(problem, Stepping{.stepper = "rk4", .step = 0.1});
}

BOOST_AUTO_TEST_CASE(MemoryFallsWithTheRanksAndOnlyKeptModesTravel) {
  const Grid grid({512, 512, 512}, {1});
  const SimulationSummary one = NavierStokes(grid, {}).Summary(), each = NavierStokes(grid, World()).Summary();
  const double ranks = World().Size();
  BOOST_TEST(each.device_bytes < 1.1 * one.device_bytes / ranks);
  // Five fields go out and three come back, with 171 by 341 modes at each z.
  const double kept = 8 * 16.0 * 171 * 341 * 512 / ranks * (ranks - 1) / ranks;
  BOOST_TEST(each.exchanged_bytes >= kept);
  BOOST_TEST(each.exchanged_bytes < 1.06 * kept);
  BOOST_TEST(one.exchanged_bytes == 0U);
}

BOOST_AUTO_TEST_CASE(TooManyRanksAreRefused) {
  const std::size_t fewer = World().Size() - 1;
  CheckThrows([&] { NavierStokes(Grid({32, 32, fewer}, {1}), World()); },
              {"at most " + std::to_string(fewer) + " ranks", "points along z"});
  CheckThrows([] { Simulation(Problem(Backend(), Grid({64}, {1}), {.communicator = World()})); }, {"1-D", "one rank"});
}

BOOST_AUTO_TEST_CASE(RanksMustShareTheirProblem) {
  Problem problem(Backend(), Grid({32, 32}, {1}), {.communicator = World()});
  problem.Field("u", World().Rank() == 1 ? Sin(problem.X()) : Cos(problem.X()));
  CheckThrows([&] { Simulation(problem).Start(); }, {"ranks 0 and 1 differ"});
}

/// Noise, a reduction and a step that adapts, between walls along x: there every mode has a stored conjugate.
BOOST_AUTO_TEST_CASE(StepsAsOneRankDoes) {
  const Grid grid({40, 18}, {4, 3}, {0}, {Basis::kCosine, Basis::kFourier});
  const auto run = [&](const Communicator& communicator) {
    Problem problem(Backend(), grid, {.communicator = communicator});
    const Expr u = problem.Field("u", problem.Parse("random(1, exp(-k^2/200)/10)"));
    problem.Evolve(u, problem.Parse("-u*dy(u) + 0.01*lap(u) - mean(u^2)*u + white_noise(2, exp(-k^2/100)/100)"));
    Simulation simulation(problem, Stepping{.stepper = "etdrk2", .cfl = 0.5, .velocity = Vector({0, u})});
    simulation.AdvanceTo(0.2);
    return std::pair(simulation.GetClock(), simulation.ReadStored("u"));
  };
  const auto [clock, own] = run(World());
  const auto [expected_clock, whole] = run({});
  BOOST_TEST(clock.steps > 4);
  BOOST_TEST(clock.steps == expected_clock.steps);
  BOOST_CHECK_CLOSE_FRACTION(clock.next_step, expected_clock.next_step, 1e-12);
  auto value = own.values.begin();
  for (const int y : own.Indices(1)) {
    for (const int x : own.Indices(0))
      BOOST_CHECK_SMALL(std::abs(*value++ - whole.values[y * whole.modes[0] + x]), 1e-14);
  }
  const std::vector<std::size_t> counts = World().AllGather(std::vector{own.values.size()});
  BOOST_TEST(std::reduce(counts.begin(), counts.end()) == whole.values.size());
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace nablacl::test
