#include <boost/test/unit_test.hpp>

#include "codegen/device_profile.hpp"
#include "support/engines.hpp"

// The kernels that are generated for other vendors' GPUs run here, on any device, and give what its own kernels do.
namespace nablacl::test {
namespace {

struct Flow {
  Grid grid;
  std::vector<std::array<std::string, 3>> fields;  ///< the name, the initial value and the rate of each
};

Grid UnitCells(const std::vector<std::size_t>& points) { return Grid(points, {points.begin(), points.end()}); }

Flow Mhd(const std::vector<std::size_t>& points) {
  return {UnitCells(points),
          {{"u", "project(random([1, 2, 3], k^2))", "project(cross(u, curl(u)) + cross(curl(b), b)) + lap(u)/50"},
           {"b", "project(random([4, 5, 6], k^2))", "curl(cross(u, b)) + lap(b)/50"}}};
}

Flow Vorticity(const std::vector<std::size_t>& points) {
  return {UnitCells(points), {{"w", "random(1, k^3)", "-advect(curl(-inv_lap(w)), w) + lap(w)/5"}}};
}

/// What one step adds to all stored modes.
std::vector<double> StepOf(const Flow& flow, const OpenclBackend& backend, Precision precision) {
  Problem problem(backend, flow.grid, {precision, Engine::kFused});
  for (const auto& [name, initial, rate] : flow.fields) problem.Field(name, problem.Parse(initial));
  for (const auto& [name, initial, rate] : flow.fields) problem.Evolve(problem.Parse(name), problem.Parse(rate));
  Simulation simulation(problem, Stepping{.stepper = "rk4", .step = 0.05});
  std::vector<Spectrum> before;
  for (const std::string& name : simulation.StoredNames()) before.push_back(simulation.ReadStored(name));
  simulation.Step(1);
  std::vector<double> change;
  for (std::size_t field = 0; field < before.size(); ++field) {
    const Spectrum after = simulation.ReadStored(simulation.StoredNames()[field]);
    for (std::size_t mode = 0; mode < after.values.size(); ++mode) {
      const Complex difference = after.values[mode] - before[field].values[mode];
      change.insert(change.end(), {difference.real(), difference.imag()});
    }
  }
  return change;
}

void CheckProfile(std::string_view name, const Flow& flow) {
  const DeviceInfo example = codegen::ProfileNamed(name).ExampleDevice();
  DeviceInfo device = Backend().Info();
  device.vendor = example.vendor;
  device.name = example.name;
  device.type = example.type;
  device.max_work_group_size = std::min(device.max_work_group_size, example.max_work_group_size);
  device.local_memory_bytes = std::min(device.local_memory_bytes, example.local_memory_bytes);
  const Precision precision = example.fp64 ? Precision::kDouble : Precision::kSingle;
  const double error = RelativeError(StepOf(flow, OpenclBackend("auto", {.described_as = device}), precision),
                                     StepOf(flow, Backend(), precision));
  BOOST_TEST(error < (example.fp64 ? 1e-11 : 1e-3), name << " on " << flow.grid.Points(0) << " points: " << error);
}

}  // namespace

BOOST_AUTO_TEST_SUITE(profile_values)

// As write_kernels does, which needs no such card.
BOOST_AUTO_TEST_CASE(EachExampleDevicePlansALargeGrid) {
  for (const char* name : {"nvidia", "amd-cdna", "amd-rdna", "intel-max"}) {
    const OpenclBackend backend("auto", {.described_as = codegen::ProfileNamed(name).ExampleDevice()});
    Problem problem(backend, Grid({512, 512, 512}, {1}));
    const Expr u = problem.Field("u", 0);
    problem.Evolve(u, problem.Parse("lap(u) - u*dx(u)"));
    BOOST_TEST(!Simulation(problem, Stepping{.step = 1}).KernelSources().empty(), name);
  }
}

// The grids are just too large to count as small, and one axis has the length of a large run.
BOOST_AUTO_TEST_CASE(TeamsShareTheRowsOfMhd, *WideOnly()) { CheckProfile("amd-cdna", Mhd({512, 24, 24})); }

BOOST_AUTO_TEST_CASE(LongRowsLoadTheirFieldsInTurn) { CheckProfile("amd-rdna", Vorticity({4096, 72})); }

BOOST_AUTO_TEST_CASE(LongRowsTakeLargeWorkGroups) { CheckProfile("intel-max", Vorticity({4096, 72})); }

BOOST_AUTO_TEST_CASE(PartsShareLongColumns) { CheckProfile("intel-xe", Vorticity({72, 4096})); }

BOOST_AUTO_TEST_SUITE_END()

}  // namespace nablacl::test
