#include "expr/graph/algebra.hpp"
#include "expr/graph/evaluate.hpp"
#include "solve/control/step_control.hpp"
#include "solve/linear/phi.hpp"
#include "support/check_throws.hpp"
#include "support/engines.hpp"

namespace nablacl::test {

BOOST_AUTO_TEST_SUITE(steppers)

/// A travelling soliton of the nonlinear Schrödinger equation, in a potential that is uniform but changes with time.
struct Soliton {
  Soliton() {
    problem.Parameter("g", 1);
    psi = problem.Field("psi", problem.Parse("sech(x)*exp(i*x/2)"), {.complex = true});
    problem.Evolve(psi, problem.Parse("i*(lap(psi)/2 + (g*abs(psi)^2 + cos(t))*psi)"));
    error = problem.Parse("max(abs(psi - sech(x - t/2)*exp(i*(x/2 + 3*t/8 + sin(t)))))");
  }

  Problem problem{Backend(), Grid({768}, {64}, {-32})};
  Expr psi, error;
};

BOOST_FIXTURE_TEST_CASE(EachHasItsOrderOnANonlinearProblem, Soliton) {
  const std::map<std::string, int> orders = {{"rk4", 4},    {"lsrk4", 4},  {"ifrk4", 4}, {"etdrk2", 2},
                                             {"etdrk4", 4}, {"etdab2", 2}, {"strang", 2}};
  for (const std::string& stepper : StepperNames()) {
    std::vector<double> errors;
    for (const double step : {0.012, 0.006}) {
      Simulation simulation(problem, Stepping{.stepper = stepper, .step = step});
      simulation.AdvanceTo(1);  // no whole number of steps
      errors.push_back(simulation.Measure(error));
    }
    BOOST_TEST_INFO(stepper << ": " << errors[0] << ", " << errors[1]);
    BOOST_CHECK_SMALL(std::log2(errors[0] / errors[1]) - orders.at(stepper), 0.15);
  }
}

BOOST_FIXTURE_TEST_CASE(AToleranceSetsTheError, Soliton) {
  std::vector<double> steps;
  for (const double tolerance : {1e-5, 1e-10}) {
    Simulation simulation(problem, Stepping{.tolerance = tolerance});
    simulation.AdvanceTo(0.7);
    simulation.AdvanceTo(3);
    steps.push_back(static_cast<double>(simulation.GetClock().steps));
    BOOST_TEST(simulation.Time() == 3);
    BOOST_TEST(simulation.Measure(error) < 5 * tolerance * steps.back());
  }
  BOOST_CHECK_CLOSE_FRACTION(steps[1] / steps[0], 10.0, 0.3);  // the fifth root of the tolerances' ratio
}

/// Continues `to` from where `from` stands.
void CopyRun(Simulation& from, Simulation& to) {
  to.Restore(from.GetClock(), [&](const std::string& name) { return from.ReadStored(name); });
}

/// The largest difference of a stored array, relative to its root mean square.
double Distance(Simulation& simulation, Simulation& truth) {
  double worst = 0;
  for (const std::string& name : truth.StoredNames()) {
    const Spectrum ours = simulation.ReadStored(name), theirs = truth.ReadStored(name);
    double difference = 0, size = 0;
    for (std::size_t k = 0; k < ours.values.size(); ++k) {
      difference += (k == 0 ? 1 : 2) * std::norm(ours.values[k] - theirs.values[k]);
      size += (k == 0 ? 1 : 2) * std::norm(theirs.values[k]);
    }
    worst = std::max(worst, std::sqrt(difference / size));
  }
  return worst;
}

/// Takes steps until t = 2, each beside eight shorter ones from the same state, and returns the largest error.
double WorstStep(Simulation& simulation, Simulation& fine, int most_steps) {
  double worst = 0;
  for (int step = 0; step < most_steps && simulation.Time() < 2; ++step) {
    const double start = simulation.Time();
    CopyRun(simulation, fine);
    simulation.Step(2);
    for (int part = 1; part <= 8; ++part) fine.AdvanceTo(std::lerp(start, simulation.Time(), part / 8.0));
    worst = std::max(worst, Distance(simulation, fine));
  }
  return worst;
}

/// Burgers's equation, and beside it a field that only follows a wave: its slope does not depend on itself.
struct BurgersAndWave {
  BurgersAndWave() {
    const Expr u = problem.Field("u", problem.Parse("sin(x) + cos(2*x)/3"));
    const Expr w = problem.Field("w", problem.Parse("exp(i*x)"), {.complex = true}),
               c = problem.Field("c", problem.Parse("1 + sin(2*x)"));
    for (const char* name : {"a", "nu", "omega"}) problem.Parameter(name, 0);
    problem.Evolve(u, problem.Parse("nu*lap(u) - a*u*dx(u)"));
    problem.Evolve(w, problem.Parse("i*omega*w"));
    problem.Evolve(c, problem.Parse("re(w)^2 - c"));
  }
  void Set(double a, double nu, double omega) {
    problem.SetParameter("a", a);
    problem.SetParameter("nu", nu);
    problem.SetParameter("omega", omega);
  }

  Problem problem{Backend(), Grid({64}, {2 * std::numbers::pi})};
};

BOOST_FIXTURE_TEST_CASE(EveryStepKeepsTheTolerance, BurgersAndWave) {
  constexpr double kTolerance = 1e-6;
  Simulation start(problem), fine(problem, Stepping{.step = 1});
  for (const char* stepper : {"etdrk4", "ifrk4", "rk4", "lsrk4", "etdrk2"}) {
    Simulation simulation(problem, Stepping{.stepper = stepper, .step = 1, .tolerance = kTolerance});
    // A front, stiff damping, and the wave alone.
    for (const auto& [a, nu, omega] : {std::array{1.0, 0.02, 0.0}, {4.0, 2.0, 0.0}, {0.0, 0.0, 2 * std::numbers::pi}}) {
      Set(a, nu, omega);
      simulation.Restore({}, [&](const std::string& name) { return start.ReadStored(name); });
      const double worst = WorstStep(simulation, fine, 30);
      BOOST_TEST_CONTEXT(stepper << " with a = " << a) {
        BOOST_TEST(worst < kTolerance);
        BOOST_TEST(worst > kTolerance / 1e4);
      }
    }
    // The step that was planned is now far too long, and has to be taken again.
    Set(50, 0.1, 300);
    const double planned = simulation.GetClock().next_step;
    BOOST_TEST_CONTEXT(stepper) {
      BOOST_TEST(WorstStep(simulation, fine, 1) < kTolerance);
      BOOST_TEST(simulation.GetClock().last_step < planned / 10);
    }
  }
}

BOOST_AUTO_TEST_CASE(AToleranceSeesForcingInTime) {
  // A small, fast part on a large, slow one. The run lasts whole periods, so one step over it would see only zeros.
  Problem problem(Backend(), Grid({4}, {1}));
  const Expr u = problem.Field("u", 1);
  problem.Evolve(u, problem.Parse("t + sin(8*pi*t)^2/1000"));
  Simulation simulation(problem, Stepping{.tolerance = 1e-9});
  simulation.AdvanceTo(1);
  BOOST_CHECK_SMALL(simulation.Measure(Mean(u)) - 1.5005, 1e-9 * static_cast<double>(simulation.GetClock().steps));
}

BOOST_AUTO_TEST_CASE(WithAToleranceARestartIsBitForBitWhateverRunsBetweenSteps) {
  Problem problem(Backend(), Grid({8, 8}, {2 * std::numbers::pi}));
  const Expr force = problem.Field("f", problem.Parse("cos(y)"));
  const Expr u = problem.VectorField("u", {problem.Parse("sin(y) + cos(2*y)"), problem.Parse("sin(2*x)")});
  problem.Evolve(u, problem.Parameter("a", 1) * force * u - Advect(u, u) + Lap(u) / 100);
  const Stepping stepping{.stepper = "rk4", .tolerance = 1e-6};
  Simulation first(problem, stepping), second(problem, stepping);
  for (int step = 0; step < 7; ++step) first.Step(10);
  CopyRun(first, second);
  for (int step = 0; step < 10; ++step) {
    if (step == 5) problem.SetParameter("a", 30);
    first.Step(10);
    second.Step(10);
    second.Measure(Max(Dot(u, u)));
  }
  BOOST_TEST(first.Time() == second.Time());
  for (const std::string& name : first.StoredNames())
    BOOST_TEST((first.ReadStored(name).values == second.ReadStored(name).values));
}

BOOST_AUTO_TEST_CASE(ABlowUpEndsInAStepErrorAndLeavesTheLastGoodState) {
  Problem problem(Backend(), Grid({4}, {1}), {.precision = Precision::kSingle});
  const Expr u = problem.Field("u", 1);
  problem.Evolve(u, u * u);
  Simulation simulation(problem, Stepping{.tolerance = 1e-6});
  simulation.AdvanceTo(0.5);
  BOOST_CHECK_CLOSE_FRACTION(simulation.Measure(Mean(u)), 2.0, 1e-5);
  BOOST_CHECK_THROW(simulation.AdvanceTo(2), StepError);
  BOOST_CHECK_CLOSE_FRACTION(simulation.Time(), 1.0, 1e-4);
  BOOST_TEST(!simulation.NonFiniteField());
}

BOOST_FIXTURE_TEST_CASE(ARestartIsBitForBit, Soliton) {
  const Stepping stepping{.stepper = "etdab2", .step = 0.01};
  Simulation first(problem, stepping), second(problem, stepping);
  first.AdvanceTo(0.055);
  CopyRun(first, second);
  first.AdvanceTo(0.2);
  second.AdvanceTo(0.2);
  BOOST_TEST(first.StoredNames().size() == 4);
  for (const std::string& name : first.StoredNames())
    BOOST_TEST((first.ReadStored(name).values == second.ReadStored(name).values));
  BOOST_TEST(!first.NonFiniteField());
  problem.SetParameter("g", 1e200);
  first.AdvanceTo(0.3);
  BOOST_TEST(first.NonFiniteField().value_or("") == "psi");
}

BOOST_AUTO_TEST_CASE(StrangIsOfSecondOrderWithDampingToo) {
  Problem problem(Backend(), Grid({4}, {1}));
  const Expr u = problem.Field("u", 1);
  problem.Evolve(u, Lap(u) + u - u * u * u * 2);
  std::vector<double> errors;
  for (const double step : {0.02, 0.01}) {
    Simulation simulation(problem, Stepping{.stepper = "strang", .step = step});
    simulation.AdvanceTo(1);
    errors.push_back(simulation.Measure(Mean(u)) - 1 / std::sqrt(2 - std::exp(-2.0)));
  }
  BOOST_CHECK_CLOSE_FRACTION(errors[0] / errors[1], 4.0, 0.05);
}

BOOST_AUTO_TEST_CASE(PhiIsAccurateForZeroTinyAndComplexArguments) {
  expr::Graph graph{Grid()};
  const expr::Term re = graph.AddParameter("re"), im = graph.AddParameter("im"), z = re + expr::kI * im;
  const auto phi = solve::Phi(z, expr::Apply("exp", {z}), true);
  for (const Complex value :
       {Complex(), {1e-300, 0}, {-1e-9, 0}, {0, 1e-5}, {-0.6, 0.79}, {-0.6, 0.81}, {0, 4}, {-5, 0}, {2, 0}}) {
    graph.stated.Set(re->tag, value.real());
    graph.stated.Set(im->tag, value.imag());
    for (int n = 1; n <= 3; ++n) {
      std::complex<long double> series = 0;
      for (int power = 60; power >= 0; --power)
        series = series * std::complex<long double>(value) + 1 / std::tgamma(power + n + 1.0L);
      BOOST_TEST_INFO("phi " << n << " of " << value);
      BOOST_CHECK_SMALL(std::abs(Complex(Evaluate(Re(phi[n])), Evaluate(Im(phi[n]))) / Complex(series) - 1.0), 4e-15);
    }
  }
}

BOOST_AUTO_TEST_CASE(FixedStepsLandWithoutASliver) {
  Clock clock;
  for (int row = 1; row <= 1000; ++row) {
    while (clock.time != row * 0.1) solve::Tick(clock, solve::Land(clock, 0.001, row * 0.1, false), row * 0.1);
    BOOST_REQUIRE(clock.last_step == 0.001);
  }
  BOOST_TEST(clock.steps == 100000);
}

BOOST_AUTO_TEST_CASE(ACflNumberFollowsAFlowThatStartsFromRest) {
  // The velocity is sin(t), and carries c along.
  Problem problem(Backend(), Grid({32}, {2 * std::numbers::pi}));
  const Expr u = problem.Field("u", 0), c = problem.Field("c", Sin(problem.X()));
  problem.Evolve(u, Cos(problem.Time()));
  problem.Evolve(c, -Advect(u, c));
  Simulation simulation(problem, Stepping{.cfl = 0.25});
  simulation.AdvanceTo(std::numbers::pi / 2);
  BOOST_CHECK_CLOSE_FRACTION(simulation.GetClock().next_step, 0.25 * 2 * std::numbers::pi / 32, 1e-6);
  simulation.AdvanceTo(5);
  BOOST_CHECK_SMALL(simulation.Measure(problem.Parse("max(abs(c - sin(x - 1 + cos(t))))")), 1e-4);
  BOOST_TEST(simulation.GetClock().steps < 200);
}

BOOST_AUTO_TEST_CASE(RoundingCannotGrowWhereThePointsDoNotSeeIt) {
  // Swift-Hohenberg stripes along y: the unstable modes lie where conjugates are stored twice.
  Problem problem(Backend(), Grid({8, 24}, {1, 4 * std::numbers::pi}));
  const Expr u = problem.Field("u", problem.Parse("cos(y + 1) + sin(y/2)/3"));
  problem.Evolve(u, problem.Parse("-2*lap(u) - lap(lap(u)) - u^3"));
  Simulation simulation(problem, Stepping{.step = 0.1});
  simulation.AdvanceTo(150);
  BOOST_CHECK_CLOSE_FRACTION(simulation.Measure(Mean(u * u)), 2.0 / 3, 1e-6);  // the one-mode balance
}

BOOST_AUTO_TEST_CASE(LinearProblemsAreExactAtAnyStepAndKeepNyquist) {
  Problem problem(Backend(), Grid({8}, {2 * std::numbers::pi}));
  const Expr u = problem.Field("u", problem.Parse("sin(x) + cos(4*x)"));
  problem.Evolve(u, problem.Parse("dx(dx(u))/10 - dx(u)"));
  Simulation simulation(problem, Stepping{.step = 10});
  simulation.AdvanceTo(2);
  BOOST_CHECK_SMALL(simulation.Measure(problem.Parse("max(abs(u - exp(-t/10)*sin(x - t) - exp(-1.6*t)*cos(4*x)))")),
                    1e-14);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace nablacl::test
