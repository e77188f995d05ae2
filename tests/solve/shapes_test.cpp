#include <boost/test/unit_test.hpp>
#include <limits>
#include <random>

#include "io/scratch_folder.hpp"
#include "nablacl/spectral/spectral_operator.hpp"
#include "support/engines.hpp"

// However the fused passes are shaped, they give what the library engine does. engines_test.cpp ties that to the host.
namespace nablacl::test {

BOOST_AUTO_TEST_SUITE(shapes)

struct Equation {
  std::string field, initial, rate;
};
using Equations = std::vector<Equation>;

const Equations kMhd = {
    {"u", "project(random([1, 2, 3], k^2))", "project(cross(u, curl(u)) + cross(curl(b), b)) + lap(u)/50"},
    {"b", "project(random([4, 5, 6], k^2))", "curl(cross(u, b)) + lap(b)/50"}};
// The update of w reads the stage's input of s, and nothing reads that of w.
const Equations kBuoyancy = {{"w", "random(1, k)", "dx(s) - advect(curl(-inv_lap(w)), w) + lap(w)/5"},
                             {"s", "random(2, k)", "-advect(curl(-inv_lap(w)), s) + lap(s)/9"}};

Simulation Start(const OpenclBackend& backend, const Grid& grid, const Equations& equations,
                 const ProblemOptions& options, const Stepping& stepping) {
  Problem problem(backend, grid, options);
  for (const Equation& equation : equations) problem.Field(equation.field, problem.Parse(equation.initial));
  for (const Equation& equation : equations)
    problem.Evolve(problem.Parse(equation.field), problem.Parse(equation.rate));
  return Simulation(problem, stepping);
}

/// What two steps add to all stored modes.
std::vector<double> Change(Simulation simulation) {
  const auto read = [&] {
    std::vector<double> parts;
    for (const std::string& name : simulation.StoredNames()) {
      for (const Complex mode : simulation.ReadStored(name).values)
        parts.insert(parts.end(), {mode.real(), mode.imag()});
    }
    return parts;
  };
  const std::vector<double> before = read();
  for (int step = 0; step < 2; ++step) simulation.Step(1);
  std::vector<double> after = read();
  std::ranges::transform(after, before, after.begin(), std::minus());
  return after;
}

void CheckAgainstLibrary(const Grid& grid, const Equations& equations, const Passes& passes,
                         const Stepping& stepping = {.stepper = "rk4", .step = 0.05},
                         Truncation truncation = Truncation::kBox) {
  const auto change = [&](const Passes& way) {
    ProblemOptions options = way.Options();
    options.truncation = truncation;
    return Change(Start(Backend(), grid, equations, options, stepping));
  };
  BOOST_CHECK_SMALL(RelativeError(change(passes), change(kLibrary)), 1e-11);
}

Passes GpuShapeWith(int teams, int row_elements) {
  Passes passes = kGpuShape;
  passes.tuning.teams = teams;
  passes.tuning.rows.elements = row_elements;
  return passes;
}

BOOST_AUTO_TEST_CASE(TeamsTakeTwinRowsBetweenWalls, *WideOnly()) {
  const Grid grid({16, 10, 6}, {12}, {0}, {Basis::kCosine, Basis::kFourier, Basis::kFourier});
  CheckAgainstLibrary(grid, kMhd, GpuShapeWith(2, 8));
}

// CTest runs this one under Oclgrind. Two clusters of work-groups update the modes, and overwrite their transforms.
BOOST_AUTO_TEST_CASE(ClustersHaveNoRace, *boost::unit_test::disabled()) {
  CheckAgainstLibrary(Grid({16, 4, 6}, {12}), kMhd, GpuShapeWith(2, 8));
}

/// PoCL cannot run these shapes, so there CTest runs them under Oclgrind.
bool IsNotPocl(boost::unit_test::test_unit_id) { return !Backend().Info().IsPocl(); }

BOOST_AUTO_TEST_CASE(FieldsStreamThroughTheRows, *boost::unit_test::precondition(IsNotPocl)) {
  Passes passes = kGpuShape;
  passes.tuning.streams = true;
  const Grid walls({12, 4, 6}, {12}, {0}, {Basis::kCosine, Basis::kFourier, Basis::kFourier});
  BOOST_TEST(
      Start(Backend(), walls, kMhd, passes.Options(), {"rk4", 0.05}).Summary().passes.at(3).contains("field by field"));
  CheckAgainstLibrary(walls, kMhd, passes, {"etdrk2", 0.05});
  CheckAgainstLibrary(Grid({15, 8}, {12, 8}), kBuoyancy, passes, {.stepper = "rk4", .cfl = 0.5});
  CheckAgainstLibrary(Grid({12, 8}, {12, 8}), {{"u", "random(1, k)", "sin(x)*u*inv_lap(u^2) - u*mean(u^4)"}}, passes);
}

BOOST_AUTO_TEST_CASE(PassesShareALaunch, *boost::unit_test::precondition(IsNotPocl)) {
  Passes passes = kGpuShape;
  passes.tuning.one_launch = true;
  const Grid square({16, 16}, {16});
  const std::vector<std::string> plan =
      Start(Backend(), square, kBuoyancy, passes.Options(), {"rk4", 0.05}).Summary().passes;
  BOOST_TEST(std::ranges::contains(plan, "  one launch does it all") ==
             (Backend().Info().TakesPtx() || Backend().Info().platform == "Oclgrind"));
  CheckAgainstLibrary(Grid({8, 8, 8}, {8}), kMhd, passes, {"rk4", 0.05}, Truncation::kSphereWithShifts);
  CheckAgainstLibrary(square, kBuoyancy, passes, {.cfl = 0.5});
  for (const bool chain : {false, true}) {
    passes.tuning.chain = chain;
    CheckAgainstLibrary(square, {{"u", "random(1, k)", "white_noise(2, k) - cos(t)*dx(u^2)"}}, passes);
  }
}

BOOST_AUTO_TEST_CASE(PassesLeaveOutWhatLiesBeyondTheSphere) {
  for (const Passes& passes : IsWide() ? std::vector{kFused, kGpuShape} : std::vector{kGpuShape})
    CheckAgainstLibrary(Grid({26, 22, 12}, {12}), {kMhd[0], {"b", "[0, 0, sin(x)]", "lap(b)"}}, passes,
                        {"etdrk2", 0.05}, Truncation::kSphereWithShifts);
}

BOOST_AUTO_TEST_CASE(RandomShapesAgree) {
  for (unsigned seed = 0; seed < (IsWide() ? 16 : 1); ++seed) {
    std::mt19937 random(seed);
    const auto pick = [&](const std::vector<int>& values) { return values[random() % values.size()]; };
    const auto pass = [&] { return FusedTuning::Pass{pick({0, 4, 8, 12, 16}), pick({0, 1, 2, 4}), pick({0, 0, 2})}; };
    std::vector<std::size_t> points(seed % 2 == 0 ? 2 : 3);
    for (std::size_t& count : points) count = pick({12, 15, 16, 20, 28, 32, 44, 48, 52, 64});
    std::vector<Basis> bases(points.size(), Basis::kFourier);
    if (points.size() == 3 && pick({0, 1}) == 1) bases[pick({0, 1, 2})] = Basis::kCosine;
    Passes passes = GpuShapeWith(pick({1, 2, 4}), 0);
    FusedTuning& tuning = passes.tuning;
    for (FusedTuning::Pass* each : {&tuning.first_inverse, &tuning.middle, &tuning.rows, &tuning.last_forward})
      *each = pass();
    tuning.chain = pick({0, 1, 1}) == 1;
    tuning.twins = pick({0, 1, 1}) == 1;
    BOOST_TEST_INFO_SCOPE("seed " << seed);
    CheckAgainstLibrary(Grid(points, {points.begin(), points.end()}, {0}, bases), points.size() == 3 ? kMhd : kBuoyancy,
                        passes, {.step = 0.05});
  }
}

BOOST_AUTO_TEST_CASE(LongLinesPassThroughLocalMemoryInSections, *WideOnly()) {
  Passes passes = kGpuShape;
  passes.tuning.local_memory_bytes = 2 << 10;
  CheckAgainstLibrary(Grid({8, 512}, {8, 512}), {kBuoyancy[1], {"w", "random(1, k)", "lap(w)"}}, passes);
}

BOOST_AUTO_TEST_CASE(EveryStepperHandsItsStagesOver) {
  std::vector<Stepping> steppings = {{.stepper = "ifrk4", .step = 0.05}, {.step = 0.05, .tolerance = 1e-3}};
  for (const std::string stepper : {"rk4", "lsrk4", "etdrk2", "etdrk4"}) {
    if (IsWide())
      steppings.insert(steppings.end(), {{stepper, 0.05}, {.stepper = stepper, .step = 0.05, .tolerance = 1e-2}});
  }
  for (const Stepping& stepping : steppings) {
    BOOST_TEST_INFO_SCOPE(stepping.stepper << (stepping.tolerance ? " with a tolerance" : ""));
    CheckAgainstLibrary(Grid({12, 8}, {12, 8}), kBuoyancy, kFused, stepping);
  }
}

BOOST_AUTO_TEST_CASE(InputsThatAreHandedOverTakeNoMemory) {
  const Grid grid({32, 32, 32}, {32});
  for (Passes passes : {kFused, kGpuShape}) {
    for (const std::string stepper : {"rk4", "ifrk4", "etdrk4"}) {
      const auto bytes = [&](bool chain, const std::string& name) {
        passes.tuning.chain = chain;
        passes.tuning.one_launch = false;
        return Start(Backend(), grid, kMhd, passes.Options(), {name, 0.05}).Summary().device_bytes;
      };
      BOOST_TEST_INFO_SCOPE(passes.name << ", " << stepper);
      BOOST_TEST(bytes(true, stepper) == bytes(true, "lsrk4"));  // which has two state copies
      BOOST_TEST(bytes(false, stepper) >= bytes(false, "lsrk4") + 6 * sizeof(Complex) * 11 * 21 * 21);
    }
  }
}

BOOST_AUTO_TEST_CASE(TheGpuShapeDividesToRounding) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  std::vector<double> values = {0, kInfinity, -kInfinity, 1, -2, 3, 1e-310};
  std::mt19937 random(1);
  while (values.size() < 256)
    values.push_back(
        std::ldexp(std::uniform_real_distribution(1.0, 2.0)(random), static_cast<int>(random() % 2040) - 1020));
  const Grid grid({values.size()}, {1});
  SpectralOperator invert(Backend(), grid, kGpuShape.ForOperator());
  invert.SetOutput(1 / invert.Input("f"));
  const Buffer<double> buffer = SlabBuffer(grid);
  Backend().Write(buffer, values);
  invert.Apply({buffer}, {buffer});
  const std::vector<double> results = Backend().Read(buffer);
  for (std::size_t i = 0; i < values.size(); ++i) BOOST_TEST(results[i] == 1 / values[i], "1 / " << values[i]);
}

BOOST_FIXTURE_TEST_CASE(TheTunerSearchesOnceAndKeepsTheResult, ScratchFolder) {
  int searches = 0, shapes = 0;
  const auto note = [&](std::string_view line) {
    searches += line.starts_with("tuning") ? 1 : 0;
    if (line.find("shapes of the passes") != std::string_view::npos) shapes = std::stoi(std::string(line.substr(3)));
  };
  const OpenclBackend backend("auto", {.log = note, .cache_directory = folder});
  const auto change = [&](bool tune) {
    ProblemOptions options = kGpuShape.Options();
    options.tune = tune;
    return Change(Start(backend, IsWide() ? Grid({16, 8, 16}, {16}) : Grid({16, 16}, {16}),
                        {{"u", "random(1, k)", "lap(u) - dx(u^2)"}}, options, {"etdrk2", 0.05}));
  };
  const std::vector<double> untuned = change(false);
  BOOST_TEST(searches == 0);
  const std::vector<double> tuned = change(true);
  BOOST_CHECK_SMALL(RelativeError(tuned, untuned), 1e-13);
  BOOST_TEST(change(true) == tuned);
  BOOST_TEST(searches == 1);
  BOOST_TEST(shapes >= 3);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace nablacl::test
