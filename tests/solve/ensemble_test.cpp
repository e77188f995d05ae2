#include <boost/test/unit_test.hpp>
#include <cmath>

#include "support/engines.hpp"

namespace nablacl::test {
namespace {

/// Its texts may use `p`, which runs from 1 to 2 over the members, and `seed`.
struct System {
  struct Field {
    std::string name, initial, rate;
    bool complex = false;
  };
  Grid grid;
  std::vector<Field> fields;
  std::vector<std::pair<Wall, std::string>> conditions;
};

/// All fields of `count` of `all` members from `first` on, after six steps. One alone is no ensemble.
std::vector<double> Run(const System& system, ProblemOptions options, const std::string& stepper, Slab members,
                        std::size_t all) {
  options.members = members.count > 1 ? members.count : 0;
  Problem problem(Backend(), system.grid, options);
  std::vector<std::complex<double>> p, seeds;
  for (std::size_t member = members.first; member < members.first + members.count; ++member) {
    p.emplace_back(1 + static_cast<double>(member) / static_cast<double>(all - 1));
    seeds.emplace_back(10 * member);
  }
  problem.ParameterOfMembers("p", p);
  problem.ParameterOfMembers("seed", seeds);
  Expr sum = 0;
  for (const System::Field& field : system.fields) {
    for (const Expr& part : problem.Field(field.name, problem.Parse(field.initial), {field.complex}).Components())
      sum = sum + Abs(part + 3);
  }
  for (const System::Field& field : system.fields) problem.Evolve(problem.Parse(field.name), problem.Parse(field.rate));
  for (const auto& [wall, text] : system.conditions) problem.Condition(wall, text);
  Simulation simulation(problem, Stepping{.stepper = stepper, .step = 0.01});
  simulation.AdvanceTo(0.06);
  return simulation.Read(sum);
}

void CheckMembersEqualSingleRuns(const System& system, const ProblemOptions& options, const std::string& stepper,
                                 std::size_t all) {
  const std::vector<double> together = Run(system, options, stepper, {0, all}, all);
  for (const std::size_t member : {0UZ, all / 2, all - 1}) {
    const std::vector<double> alone = Run(system, options, stepper, {member, 1}, all);
    double error = 0;
    for (std::size_t point = 0; point < alone.size(); ++point)
      error += std::abs(together[member * alone.size() + point] - alone[point]);
    BOOST_TEST(error / static_cast<double>(alone.size()) < 1e-12, stepper << ", member " << member << ": " << error);
  }
}

const System kFlow{{{8, 6, 4}, {6}},
                   {{"u", "project(random([seed, seed + 1, seed + 2], k < 1.5))",
                     "project(cross(u, curl(u)) + [sin(p*t)*cos(pi*y/3), 0, 0]) + p*lap(u)"}}};
const System kWaves{
    {{16, 8}, {6}, {0}, {Basis::kFourier, Basis::kCosine}},
    {{"a", "random(seed, k < 2)", "p*b - a^2"}, {"b", "0", "lap(a) + white_noise(seed + 1, p*(k < 2))"}}};
const System kCondensate{{{17}, {6}}, {{"psi", "1 + random(seed, k < 3)", "i*(p*lap(psi) - abs(psi)^2*psi)", true}}};
const System kFront{{{32}, {30}}, {{"u", "random(seed, k < 1)", "-u*dx(u) - lap(u) - p*lap(lap(u))"}}};
const System kNonlocal{{{8, 8}, {6}},
                       {{"n", "2 + random(seed, k < 2)", "lap(n) + n*(1 - convolve(exp(-p*(x^2 + y^2)), n))/mean(n)"}}};
const System kConvection{
    {{8, 12}, {2, 1}, {0}, {Basis::kFourier, Basis::kChebyshev}},
    {{"u", "[0, 0]", "project(-advect(u, u) + [0, 100*p*T]) + lap(u)"},
     {"T", "p*(1 - y) + sin(pi*x)*y*(1 - y)", "-advect(u, T) + lap(T)/p"}},
    {{Wall::kLower, "u = 0"}, {Wall::kUpper, "u = 0"}, {Wall::kLower, "T = p"}, {Wall::kUpper, "T = 0"}}};

BOOST_AUTO_TEST_SUITE(ensemble)

BOOST_AUTO_TEST_CASE(MembersTakeTheirStepsInGroups) {
  ProblemOptions options = kFused.Options();
  options.tuning.members = 24;
  CheckMembersEqualSingleRuns(kFlow, options, "etdrk4", 35);
}

BOOST_AUTO_TEST_CASE(MembersShareWorkGroups) {
  ProblemOptions options = kGpuShape.Options();
  options.tuning.members = 16;
  CheckMembersEqualSingleRuns(kWaves, options, "etdab2", 35);
}

BOOST_AUTO_TEST_CASE(TheLibraryEngineTakesThemInTurn) { CheckMembersEqualSingleRuns(kCondensate, {}, "strang", 3); }

BOOST_AUTO_TEST_CASE(WallsMayDiffer) { CheckMembersEqualSingleRuns(kConvection, {}, "imex3", 3); }

BOOST_AUTO_TEST_CASE(EveryStepperOnEveryShape, *WideOnly()) {
  for (const Passes& passes : {kFused, kGpuShape, kLibrary}) {
    for (const std::string& stepper : StepperNames())
      CheckMembersEqualSingleRuns(stepper == "strang" ? System{{{16}, {6}}, kCondensate.fields} : kFront,
                                  passes.Options(), stepper, 40);
    for (const System& system : {kFlow, kWaves, kNonlocal})
      CheckMembersEqualSingleRuns(system, passes.Options(), "etdrk4", 35);
    CheckMembersEqualSingleRuns(kConvection, passes.Options(), "imex2", 33);
  }
}

BOOST_AUTO_TEST_CASE(TheFastestMemberSetsTheStepAndParametersCanChange) {
  Problem problem(Backend(), Grid({16}, {16}), {.members = 3});
  const Expr rate = problem.ParameterOfMembers("rate", {0, 0, 0}), u = problem.Field("u", 1 + problem.Member());
  problem.Evolve(u, rate - u * Dx(u));
  Simulation simulation(problem, Stepping{.cfl = 0.3});
  simulation.AdvanceTo(1);
  BOOST_TEST(simulation.GetClock().next_step == 0.1, boost::test_tools::tolerance(1e-9));
  simulation.SetParameterOfMembers("rate", {1, 0, -1});
  simulation.AdvanceTo(2);
  BOOST_TEST(simulation.Measure(std::vector{Mean(u)}) == std::vector(3, 2.0), boost::test_tools::tolerance(1e-12)
                                                                                  << boost::test_tools::per_element());
  BOOST_CHECK_THROW(simulation.SetParameterOfMembers("rate", {1, 2}), InputError);
  BOOST_CHECK_THROW(simulation.Measure(Mean(u)), InputError);
}

BOOST_AUTO_TEST_CASE(TooManyMembersAreRefusedAtOnce) {
  Problem problem(Backend(), Grid({512, 512}, {1}), {.members = 1 << 20});
  problem.Field("u", problem.Member());
  BOOST_CHECK_THROW(Simulation(problem).Start(), OutOfMemoryError);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace nablacl::test
