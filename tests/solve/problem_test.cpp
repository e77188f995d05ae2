#include "fuzz_target.hpp"
#include "support/check_throws.hpp"
#include "support/engines.hpp"

namespace nablacl::test {

BOOST_AUTO_TEST_SUITE(problem)

/// Plans `u_t = rate` for a scalar u, beside a vector v and a complex psi, without running anything.
Simulation Plan(const std::string& rate, const Grid& grid = Grid({16, 16, 16}, {1}),
                const Stepping& stepping = {.step = 1}) {
  Problem problem(Backend(), grid);
  problem.Parameter("nu", 0.1);
  const Expr u = problem.Field("u", 0), v = problem.Field("v", Vector({0, 0, 0}));
  const Expr psi = problem.Field("psi", 0, {.complex = true}), value = problem.Parse(rate);
  problem.Evolve(value.IsVector() ? v : value.IsComplex() ? psi : u, value);
  return Simulation(problem, stepping);
}

BOOST_AUTO_TEST_CASE(FindsTheFewestTransforms) {
  struct Expected {
    const char* rate;
    int rounds, inverse, forward;
  };
  const Expected cases[] = {{"nu*lap(u) + dx(v.x) + 1", 0, 0, 0},
                            {"project(cross(v, curl(v))) + nu*lap(v)", 1, 6, 3},
                            {"project(cross(v, curl(v))) - nu*project(u*v)", 1, 7, 3},
                            {"-advect(v, v)", 1, 6, 4},
                            {"dx(u^2) + nu*dx(u^3)", 1, 1, 1},
                            {"lap(u^3 - u)", 1, 1, 1},
                            {"u*v.x*(u - 2*v.x)", 1, 2, 1},
                            {"i*abs(psi)^2*psi", 1, 2, 2},
                            {"u/mean(dot(v, v))", 0, 0, 0},
                            {"u*dx(u^2)", 1, 1, 1},
                            {"u*inv_lap(u^2)", 2, 2, 2}};
  for (const Expected& expected : cases) {
    BOOST_TEST_INFO_SCOPE(expected.rate);
    const SimulationSummary summary = Plan(expected.rate).Summary();
    BOOST_TEST(summary.rounds == expected.rounds);
    BOOST_TEST(summary.inverse_transforms == expected.inverse);
    BOOST_TEST(summary.forward_transforms == expected.forward);
  }
}

BOOST_AUTO_TEST_CASE(SplitsOffTheSteadyDiagonalPart) {
  const SimulationSummary summary = Plan("nu*lap(u) + t*u + u^2", Grid({16}, {1})).Summary();
  BOOST_TEST(summary.equations.at(0).linear == "-nu*kx^2");
  BOOST_TEST(summary.equations.at(0).remainder.find("t*u") != std::string::npos);
  BOOST_TEST(summary.equations.at(0).remainder.find("nu") == std::string::npos);
}

BOOST_AUTO_TEST_CASE(ChoosesTheCutFromTheDegree) {
  const Grid line({24}, {1});
  BOOST_TEST(Plan("sin(t)*u + sin(x)", line).Summary().highest_mode.at(0) == 12);
  BOOST_TEST(Plan("sin(x)*u", line).Summary().highest_mode.at(0) == 7);
  BOOST_TEST(Plan("u^2", line).Summary().highest_mode.at(0) == 7);
  BOOST_TEST(Plan("i*abs(psi)^2*psi", line).Summary().highest_mode.at(0) == 5);
  const SimulationSummary summary = Plan("sin(u)", line).Summary();
  BOOST_TEST(summary.highest_mode.at(0) == 7);
  BOOST_TEST(summary.remarks.at(0).find("non-polynomial") != std::string::npos);
}

BOOST_AUTO_TEST_CASE(KeepsNumbersThatChangeOutOfTheKernels) {
  const auto sources = [](double nu, double step) {
    Problem problem(Backend(), Grid({16}, {1}));
    const Expr u = problem.Field("u", 0);
    problem.Evolve(u, problem.Parameter("nu", nu) * Lap(u) + u * u);
    return Simulation(problem, Stepping{.step = step}).KernelSources();
  };
  BOOST_TEST((sources(0.1, 0.5) == sources(0, 0.25)));
}

BOOST_AUTO_TEST_CASE(SharedDefinitionsDoNotMultiply) {
  const auto size = [](int levels) {
    Problem problem(Backend(), Grid({16, 16}, {1}));
    const Expr u = problem.Field("u", 0);
    Expr linear = u, product = u;
    for (int level = 0; level < levels; ++level) {
      linear = Dx(linear) + Lap(linear) + linear;
      product = Sin(product) * product + product;
    }
    problem.Evolve(u, linear * product + linear);
    return Simulation(problem, Stepping{.step = 1}).KernelSources().at(0).size();
  };
  BOOST_TEST(size(120) < 2.2 * static_cast<double>(size(60)));
}

BOOST_AUTO_TEST_CASE(RefusesWhatCannotRun) {
  Problem problem(Backend(), Grid({16, 16}, {1}, {0}, {Basis::kFourier, Basis::kSine}));
  const Expr u = problem.Field("u", 0), v = problem.Field("v", Vector({0, 0}));
  CheckThrows([&] { problem.Evolve(v, u); }, {"'v' is a vector of 2 components, but its equation gives a scalar"});
  CheckThrows([&] { problem.Evolve(u, problem.Parse("i*u")); }, {"complex value for the real field 'u'"});
  CheckThrows([&] { problem.Evolve(u, Dy(u)); }, {"parity mismatch: 'u' needs a sine series along y"});
  CheckThrows([&] { problem.Evolve(u, u + u * u); }, {"mixes sine and cosine", "any_parity"});
  CheckThrows([&] { problem.Evolve(v[0], u); }, {"only a whole field"});
  CheckThrows([&] { problem.Field("w", 0, {.basis = {{Basis::kSine, Basis::kSine}}}); }, {"x axis is periodic"});
  CheckThrows([&] { problem.Samples({1, 2}); }, {"256 points, but there are 2 samples"});
  problem.Evolve(u, u + AnyParity(u * u));
  CheckThrows([&] { problem.Evolve(u, u); }, {"two equations"});
  CheckThrows([&] { Simulation(problem, Stepping{.stepper = "rk5", .step = 1}); }, {"did you mean 'rk4'"});
  CheckThrows([&] { Simulation(problem, Stepping{}); }, {"needs a step"});
  CheckThrows([&] { Simulation(problem, Stepping{.step = -1}); }, {"must be positive"});
  CheckThrows([&] { Simulation(problem, Stepping{.stepper = "etdab2", .tolerance = 1e-6}); }, {"multistep"});
  CheckThrows([&] { Simulation(problem).Measure(u); }, {"varies over the grid"});
  CheckThrows([&] { Plan("dx(u^2)", Grid({8}, {1}), {.stepper = "strang", .step = 1}); }, {"in the form L u + V*u"});
  CheckThrows<OutOfMemoryError>([&] { Plan("u^2", Grid({8192, 8192, 8192}, {1})).Start(); },
                                {"too large for the device", "TiB"});
}

BOOST_AUTO_TEST_CASE(SaysWhatTheCutTakesAndRefusesInfiniteStarts) {
  Problem problem(Backend(), Grid({16}, {2 * std::numbers::pi}));
  problem.Parameter("a", 1);
  const Expr u = problem.Field("u", problem.Parse("(2*cos(x) + cos(6*x))/a"));
  problem.Evolve(u, u * u);
  Remarks().clear();
  Simulation(problem).Start();
  BOOST_TEST(Remarks().at(0).starts_with("the initial 'u' loses 20% of its mean square"));
  problem.SetParameter("a", 0);
  CheckThrows([&] { Simulation(problem).Start(); }, {"the initial value of 'u' is not finite"});
}

BOOST_AUTO_TEST_CASE(TwoSimulationsOfOneProblemAreIndependent) {
  Problem problem(Backend(), Grid({4}, {1}));
  problem.Parameter("a", 1);
  const Expr u = problem.Field("u", 0);
  problem.Evolve(u, problem.Parse("2*a*t"));
  Simulation first(problem, Stepping{.step = 0.25}), second(problem, Stepping{.step = 0.5});
  second.SetParameter("a", 3);
  for (int step = 0; step < 4; ++step) {
    first.Step(1);
    second.Step(2);
  }
  problem.SetParameter("a", 5);
  BOOST_CHECK_CLOSE_FRACTION(first.Measure(Mean(u)), 1.0, 1e-14);
  BOOST_TEST(first.Measure(problem.Parse("a + t")) == 6.0);
  BOOST_CHECK_CLOSE_FRACTION(second.Measure(Mean(u)), 12.0, 1e-14);
  BOOST_TEST(second.Measure(problem.Parse("a + t")) == 5.0);
}

BOOST_AUTO_TEST_CASE(AnyStringOfTokensIsPlannedOrRefused) {
  const std::vector<std::string> values = {"u", "u", "psi", "v", "v.x",   "x", "k", "t",
                                           "i", "a", "2",   "0", "1e300", ")", ""};
  const std::vector<std::string> joints = {"+", "*", "*", "/", "^", "-", ",", ")*", ")+", "<"};
  const std::vector<std::string> calls = {"dx(",  "lap(", "re(",   "mean(",         "max(",
                                          "sin(", "abs(", "curl(", "multiplier(k,", "("};
  std::mt19937 random(1);
  int planned = 0;
  for (int trial = 0; trial < 1500; ++trial) {
    std::string text;
    for (unsigned left = 1 + random() % 4; left > 0; --left) {
      if (random() % 2 == 0) text += calls[random() % calls.size()];
      text += values[random() % values.size()] + (left > 1 ? joints[random() % joints.size()] : "");
    }
    while (std::ranges::count(text, '(') > std::ranges::count(text, ')')) text += ')';
    planned += PlansEquation(static_cast<unsigned>(trial), text) ? 1 : 0;
  }
  BOOST_TEST(planned > 200);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace nablacl::test
