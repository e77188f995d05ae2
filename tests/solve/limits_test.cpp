#include <boost/test/unit_test.hpp>
#include <cmath>
#include <cstring>
#include <numeric>
#include <regex>

#include "spectral/runtime/point_array.hpp"
#include "support/check_throws.hpp"
#include "support/engines.hpp"

// A device's limits on one buffer and on a kernel's arguments change no result. Small grids run under small limits.
namespace nablacl::test {

BOOST_AUTO_TEST_SUITE(limits)

using Equations = std::vector<std::array<std::string, 3>>;  // a field, its initial value and its rate

Passes WithBuffersOf(std::size_t bytes, Passes passes) {
  passes.tuning.max_buffer_bytes = bytes;
  return passes;
}

Passes WithArgumentsOf(std::size_t bytes, Passes passes) {
  passes.tuning.max_parameter_bytes = bytes;
  return passes;
}

Simulation Start(const Grid& grid, const Equations& equations, const Passes& passes, const Stepping& stepping) {
  Problem problem(Backend(), grid, passes.Options());
  for (const auto& [field, initial, rate] : equations) problem.Field(field, problem.Parse(initial));
  for (const auto& [field, initial, rate] : equations) problem.Evolve(problem.Parse(field), problem.Parse(rate));
  return Simulation(problem, stepping);
}

/// All stored modes after enough steps to make the conjugate ones equal, with a restart on the way.
std::vector<double> Outcome(Simulation& simulation) {
  for (int step = 0; step < 2; ++step) simulation.Step(1);
  simulation.Restore(simulation.GetClock(), [&](const std::string& name) { return simulation.ReadStored(name); });
  for (int step = 0; step < 3; ++step) simulation.Step(1);
  std::vector<double> parts;
  for (const std::string& name : simulation.StoredNames()) {
    for (const Complex mode : simulation.ReadStored(name).values) parts.insert(parts.end(), {mode.real(), mode.imag()});
  }
  return parts;
}

void CheckPieces(const Grid& grid, const Equations& equations, std::size_t limit, std::vector<Passes> ways,
                 const Stepping& stepping = {.stepper = "rk4", .step = 0.02}) {
  std::vector<double> expected;
  {
    Simulation whole = Start(grid, equations, kFused, stepping);
    expected = Outcome(whole);
  }
  if (World().Size() > 1) ways.push_back({"shared memory", Engine::kFused, {}, true});
  for (const Passes& passes : ways) {
    BOOST_TEST_INFO_SCOPE(passes.name);
    Simulation simulation = Start(grid, equations, WithBuffersOf(limit, passes), stepping);
    BOOST_CHECK_SMALL(RelativeError(Outcome(simulation), expected), 1e-12);
    for (const auto& [name, bytes, count] : Backend().MemoryAccount()) {
      if (name == "state") BOOST_TEST(count > 1U);
      if (std::regex_search(name, std::regex("^(state|stage|planes|rows|intermediate|all_|slab|spectrum|points)")))
        BOOST_TEST(bytes <= count * limit, name << " has " << bytes << " bytes");
    }
  }
}

BOOST_AUTO_TEST_CASE(PiecesChangeNothingIn3d, *WideOnly()) {
  const Equations flow = {{"u", "project(random([1, 2, 3], k^2))", "project(cross(u, curl(u))) + lap(u)/50"}};
  const Grid grid({12, 8, 10}, {12}, {0}, {Basis::kFourier, Basis::kFourier, Basis::kCosine});
  CheckPieces(grid, flow, 6'000 / World().Size(), {kFused, kGpuShape, kLibrary});
}

// Here one field exceeds a buffer, and a nested term takes a second round.
BOOST_AUTO_TEST_CASE(PiecesChangeNothingIn2d) {
  const Equations nested = {{"u", "random(1, exp(-k^2))", "u*dy(u^2)/10 + dx(u) + lap(u)/5"}};
  CheckPieces(Grid({80, 30}, {80, 30}), nested, 3'000, {kFused, kGpuShape, kLibrary},
              {.stepper = "etdrk2", .step = 0.02});
}

// One launch runs many stages here, and their coefficients are in a state copy too.
BOOST_AUTO_TEST_CASE(PiecesChangeNothingIn1d) {
  const Equations pair = {{"u", "random(1, k)", "lap(u) - dx(u*v)"}, {"v", "random(2, k)", "lap(v) + u^2"}};
  CheckPieces(Grid({64}, {64}), pair, 600, {kFused}, {.stepper = "etdrk4", .step = 0.02, .tolerance = 1e-4});
}

// Samples, results and values kept between rounds are cut too. The user's code may reuse the names of our arrays.
BOOST_AUTO_TEST_CASE(ValuesAtThePointsMayExceedABuffer) {
  const Grid grid({16, 14}, {4, 3});
  std::vector<double> values(grid.TotalPoints());
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = std::sin(static_cast<double>(i * i));
  const auto solve = [&](const Passes& passes) {
    Problem problem(Backend(), grid, passes.Options());
    problem.Field("f", problem.Samples(Own(grid, values)));
    problem.DefineFunction("twice", 1, "real twice(real a) { real rows[] = {a, a}; return rows[0] + rows[1]; }");
    Simulation simulation(problem);
    const Expr potential = problem.Parse("twice(inv_lap_free(f))");
    if (passes.tuning.max_buffer_bytes > 0)
      CheckThrows([&] { simulation.Evaluate({potential}, {SlabBuffer(grid)}); }, {"largest buffer", "640 bytes"});
    return simulation.Read(potential);
  };
  BOOST_CHECK_SMALL(RelativeError(solve(WithBuffersOf(700, kFused)), solve(kFused)), 1e-13);
}

BOOST_AUTO_TEST_CASE(BoxesAndRangesOfPointsCrossPieces) {
  const Grid grid({3, 2, 5}, {1});
  const spectral::PointArray array(Backend(), {grid, {}, Precision::kDouble, 100}, "values");
  std::vector<double> values(grid.TotalPoints()), range(20);
  std::iota(values.begin(), values.end(), 0);
  array.Write(Backend(), values);
  const std::vector<unsigned char> bytes = array.ReadBox(Backend(), {3, 2, 5}, {1, 1, 1}, {2, 1, 4});
  std::vector<double> box(bytes.size() / sizeof(double));
  std::memcpy(box.data(), bytes.data(), bytes.size());
  BOOST_TEST(box == std::vector<double>({10, 11, 16, 17, 22, 23, 28, 29}));
  array.ReadAsync(Backend(), {reinterpret_cast<unsigned char*>(range.data()), 20 * sizeof(double)}, 7 * sizeof(double))
      .wait();
  BOOST_TEST(range == std::vector(values.begin() + 7, values.begin() + 27));
}

/// Of the program's kernels, in double precision.
std::size_t ArgumentBytes(const std::string& source) {
  const std::size_t start = source.find("#define ARGUMENTS");
  const std::string list = source.substr(start, source.find('\n', start) - start);
  return 4 * sizeof(int) + 8 * (std::ranges::count(list, ',') - 3);
}

BOOST_AUTO_TEST_CASE(FourHundredTermsPassInAKibibyte) {
  constexpr int kTerms = 399;  // and the array that is read
  const Grid grid({8}, {8});
  for (const Precision precision : {Precision::kDouble, Precision::kSingle}) {
    Problem problem(Backend(), grid, WithArgumentsOf(1024, kFused).Options(precision));
    Expr sum = problem.Field("u", 1);
    for (int i = 0; i < kTerms; ++i) {
      sum = Abs(sum + problem.Parameter("p" + std::to_string(i), i));
    }
    Simulation simulation(problem);
    BOOST_TEST(simulation.Read(sum).front() == 1 + kTerms * (kTerms - 1) / 2);
    problem.SetParameter("p398", 0);
    BOOST_TEST(simulation.Read(sum).front() == 1 + (kTerms - 1) * (kTerms - 2) / 2);
    const Expr more = Abs(sum + problem.Parameter("extra", 1));
    CheckThrows([&] { simulation.Read(more); }, {"over 400"});
  }
}

// The terms in t change at every stage, and the library engine would take two buffers for each field.
BOOST_AUTO_TEST_CASE(ArgumentsStayWithinTheLimit) {
  constexpr std::size_t kLimit = 104;
  Equations ring;
  for (int i = 0; i < 4; ++i) {
    const std::string own = "u" + std::to_string(i), next = "u" + std::to_string((i + 1) % 4),
                      n = std::to_string(i + 1);
    ring.push_back({own, "random(" + n + ", k)", "cos(" + n + "*t)*dx(" + own + "*" + next + ")"});
  }
  const Grid grid({16}, {16});
  const Stepping stepping{.stepper = "rk4", .step = 0.05};
  Simulation plain = Start(grid, ring, kLibrary, stepping);
  BOOST_TEST(ArgumentBytes(plain.KernelSources().front()) > kLimit);
  const std::vector<double> expected = Outcome(plain);
  Simulation packed = Start(grid, ring, WithArgumentsOf(kLimit, kLibrary), stepping);
  BOOST_TEST(ArgumentBytes(packed.KernelSources().front()) <= kLimit);
  BOOST_CHECK_SMALL(RelativeError(Outcome(packed), expected), 1e-13);
  CheckThrows([&] { Start(grid, ring, WithArgumentsOf(48, kLibrary), stepping); }, {"so many arrays", "allows 48"});
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace nablacl::test
