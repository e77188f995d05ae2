#include "spectral/measure.hpp"

#include <unistd.h>

#include <filesystem>
#include <random>

#include "nablacl/nablacl.hpp"
#include "support/timing.hpp"

namespace nablacl::benchmark {
namespace {

double Time(const OpenclBackend& backend, const std::function<void()>& run) {
  return MedianSeconds(run, [&] { backend.Finish(); }, 5);
}

/// Appends a field of the first member in the baseline's order. The negative x modes of a complex field are in its
/// conjugate.
void AppendModes(Simulation& simulation, const std::string& name, const Box& box, std::vector<double>& out) {
  const Spectrum own = simulation.ReadStored(name);
  const Spectrum conjugate = box.modes[0] > own.modes[0] ? simulation.ReadStored("conj(" + name + ")") : Spectrum{};
  const std::size_t first = out.size();
  out.resize(first + 2 * box.Kept());
  auto* modes = reinterpret_cast<std::complex<double>*>(&out[first]);
  std::size_t index = 0;
  for (int z = 0; z < own.modes[2]; ++z) {
    for (int y = 0; y < own.modes[1]; ++y) {
      const int ky = box.ModeInRow(1, y), kz = box.ModeInRow(2, z);
      for (int x = 0; x < own.modes[0]; ++x, ++index) {
        if (!conjugate.values.empty() && x > 0)
          modes[box.StateIndex(-x, -ky, -kz)] = std::conj(conjugate.values[index]);
        modes[box.StateIndex(x, ky, kz)] = own.values[index];
      }
    }
  }
}

Measurement MeasureSteps(const OpenclBackend& backend, const Case& spec, const Job& job) {
  const auto problem = spec.MakeProblem(backend, {.engine = job.engine, .tuning = job.tuning, .tune = job.tunes});
  Simulation simulation(*problem, job.stepping);
  const SimulationSummary& summary = simulation.Summary();
  const bool is_complex = problem->Fields()[0].value.IsComplex();
  Measurement measured{.box = BoxOf(problem->GetGrid(), summary.highest_mode, is_complex)};
  std::vector<std::string> names = simulation.StoredNames();
  std::erase_if(names, [](const std::string& name) { return name.starts_with("conj"); });
  for (const std::string& name : names) {
    if (job.records) AppendModes(simulation, name, measured.box, measured.input);
  }
  simulation.AdvanceTo(Case::kStep);
  // The four stages mix all fields, so the first one speaks for them.
  if (job.records) AppendModes(simulation, names[0], measured.box, measured.result);
  measured.bytes = backend.MemoryInUse();
  // The stages of rk4 read or write the state 12 times at the least.
  const std::size_t state = simulation.Members() * names.size() * measured.box.Kept() * 2 * BytesOf(spec.precision);
  if (summary.pass_bytes > 0 && spec.equation != "boussinesq" && !spec.shifts)
    measured.traffic = 4 * simulation.Members() * summary.pass_bytes + 12 * state;
  // Small problems take many steps between outputs, as in a real run.
  const double steps =
      measured.box.Points() * (spec.points.size() > 1 ? simulation.Members() : 1) < (1 << 18) ? 128 : 1;
  measured.seconds = Time(backend, [&] { simulation.AdvanceTo(simulation.Time() + steps * Case::kStep); }) / steps;
  return measured;
}

template <class R>
Measurement MeasurePoisson(const OpenclBackend& backend, const Case& spec, const Job& job) {
  const Grid grid = spec.MakeGrid();
  SpectralOperator solver(backend, grid, {spec.precision, job.engine});
  const Expr f = solver.Input("f");
  solver.SetOutput(spec.equation == "poisson" ? InvLap(f) : InvLapFree(f));
  std::vector<R> values(grid.TotalPoints());
  std::minstd_rand random(1);
  for (R& value : values) value = (static_cast<R>(random() % 2001) - 1000) / 1024;
  // Solvers in free space agree only on a source that is resolved, and vanishes at the edges.
  for (std::size_t point = 0; spec.equation == "poisson_free" && point < values.size(); ++point) {
    double square = 0;
    std::size_t rest = point;
    for (int axis = 0; axis < 3; rest /= grid.Points(axis++))
      square +=
          std::pow(static_cast<double>(rest % grid.Points(axis)) / static_cast<double>(grid.Points(axis)) - 0.48, 2);
    values[point] = static_cast<R>(square < 0.23 ? std::exp(-170 * square) : 0);
  }
  const Buffer<R> source(backend.Allocate("source", sizeof(R) * values.size()));
  const Buffer<R> solution(backend.Allocate("solution", source.Bytes()));
  backend.Write(source, values);
  Measurement measured{.seconds = Time(backend, [&] { solver.Apply({source}, {solution}); }),
                       .bytes = backend.MemoryInUse(),
                       .box = BoxOf(grid, {}, false)};
  if (!job.records) return measured;
  const std::vector<R> result = backend.Read(solution, 0, values.size() / 8);
  measured.input.assign(values.begin(), values.end());
  measured.result.assign(result.begin(), result.end());
  return measured;
}

}  // namespace

Box BoxOf(const Grid& grid, const std::vector<int>& limits, bool is_complex) {
  Box box{.dimensions = grid.Dimensions()};
  for (int axis = 0; axis < grid.Dimensions(); ++axis) {
    box.points[axis] = static_cast<int>(grid.Points(axis));
    box.fundamental[axis] = grid.Fundamental(axis);
    box.limit[axis] = limits.empty() ? 0 : limits[axis];
    box.modes[axis] = (axis > 0 || is_complex ? 2 : 1) * box.limit[axis] + 1;
  }
  box.row = is_complex ? box.points[0] : box.points[0] / 2 + 1;
  return box;
}

Measurement Measure(const OpenclBackend& backend, const Case& problem, const Job& job) {
  if (!problem.IsPoisson()) return MeasureSteps(backend, problem, job);
  return (problem.precision == Precision::kDouble ? MeasurePoisson<double> : MeasurePoisson<float>)(backend, problem,
                                                                                                    job);
}

// The loop waits for the device every 128 steps or sooner, so over a multiple of that it runs at the device's pace.
double MeasureRunFile(const Case& problem, const std::string& device, double expected) {
  struct Enough {};
  const long block =
      problem.MakeGrid().TotalPoints() * (problem.points.size() > 1 ? std::max(problem.members, 1UZ) : 1) >= (1 << 21)
          ? 4
          : 128;
  const long first = 2 * block, steps = block * std::lround(std::ceil(0.1 / (expected * static_cast<double>(block))));
  const auto folder = std::filesystem::temp_directory_path() / ("nablacl-benchmark-" + std::to_string(getpid()));
  std::chrono::steady_clock::time_point start, end;
  long step = 0;
  const auto poll = [&] {
    end = std::chrono::steady_clock::now();
    if (step == first) start = end;
    if (step++ == first + steps) throw Enough();  // a request to stop would write a checkpoint
    return Request::kNone;
  };
  try {
    Run(ParseSettings(problem.RunFile(), "benchmark.yaml", {"device=" + device}), {.output = folder, .poll = poll});
  } catch (const Enough&) {
    std::filesystem::remove_all(folder);
  }
  return std::chrono::duration<double>(end - start).count() / static_cast<double>(steps);
}

double CopyBandwidth(const OpenclBackend& backend) {
  const std::size_t count = std::min(std::size_t{1} << 30, backend.Info().max_allocation_bytes) / sizeof(cl_float4);
  const auto from = backend.Allocate("from", count * sizeof(cl_float4)), to = backend.Allocate("to", from.Bytes());
  backend.Fill(Buffer<float>(from), 1.0F);
  const Kernel copy = backend
                          .CompileSource(
                              "kernel void copy(global const float4* a, global float4* b) { b[get_global_id(0)] = "
                              "a[get_global_id(0)]; }")
                          .CreateKernel("copy");
  copy.SetArgument(0, from);
  copy.SetArgument(1, to);
  return 2 * static_cast<double>(from.Bytes()) / Time(backend, [&] { backend.Enqueue(copy, {count}); });
}

}  // namespace nablacl::benchmark
