// Times whole steps through the public API beside hand-written cuFFT (on an NVIDIA GPU) or FFTW (on a CPU), checks
// that the results agree, and prints a Markdown table. docs/speed.md describes the method.
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <cmath>
#include <limits>
#include <random>

#include "nablacl/solve/simulation.hpp"
#include "nablacl/spectral/spectral_operator.hpp"
#include "spectral/baseline.hpp"
#include "spectral/cases.hpp"
#include "support/timing.hpp"

namespace nablacl::benchmark {
namespace {

constexpr double kForever = std::numeric_limits<double>::infinity();

struct Settings {
  std::string device = "auto";
  std::vector<std::string> cases;
  bool library = false, steppers = false, no_baseline = false, compile_only = false;
};

/// One job, with its input and the start of its result, for the baseline to repeat.
struct Measurement {
  double seconds = 0;
  std::size_t bytes = 0;
  Box box;
  std::vector<double> input, result;
};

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

/// Appends a field in the baseline's order. The negative x modes of a complex field are in its conjugate.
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

class Benchmark {
 public:
  explicit Benchmark(Settings settings) : settings_(std::move(settings)), backend_(settings_.device) {}

  /// Returns whether all results agreed.
  bool Run() {
    const bool is_gpu = backend_.Info().IsGpu();
    fmt::print(
        "{}\n\n| Equation | Grid | Precision | Step, ms | {}, ms | Ratio | Difference | Library engine, ms "
        "| etdrk4 / rk4 | cfl / rk4 | Bytes a point |\n|---|---|---|--:|--:|--:|--:|--:|--:|--:|--:|\n",
        backend_.Info().Summary(), is_gpu ? "cuFFT" : "FFTW");
    bool agreed = true;
    for (const std::string& text : settings_.cases.empty() ? DefaultCases(is_gpu) : settings_.cases) {
      try {
        agreed = PrintRow(Case(text)) && agreed;
      } catch (const OutOfMemoryError& error) {
        fmt::print("| {} | does not fit the device |\n", text);
      }
      std::fflush(stdout);
    }
    return agreed;
  }

 private:
  double Time(const std::function<void()>& run) const {
    return settings_.compile_only ? 0
                                  : MedianSeconds(
                                        run, [&] { backend_.Finish(); }, 5);
  }

  Measurement MeasureSteps(const Case& job, Engine engine, const Stepping& stepping, bool records) const {
    const auto problem = job.MakeProblem(backend_, {.engine = engine});
    Simulation simulation(*problem, stepping);
    Measurement measured{
        .box = BoxOf(problem->GetGrid(), simulation.Summary().highest_mode, problem->Fields()[0].value.IsComplex())};
    const std::vector<std::string> names = simulation.StoredNames();
    for (const std::string& name : names) {
      if (records && !name.starts_with("conj")) AppendModes(simulation, name, measured.box, measured.input);
    }
    simulation.Step(kForever);
    // The four stages mix all fields, so the first one speaks for them.
    if (records) AppendModes(simulation, names[0], measured.box, measured.result);
    measured.bytes = backend_.MemoryInUse();
    // Small problems take many steps between outputs, as in a real run.
    const double steps = measured.box.Points() < (1 << 20) ? 128 : 1;
    measured.seconds = Time([&] { simulation.AdvanceTo(simulation.Time() + steps * Case::kStep); }) / steps;
    return measured;
  }

  template <class R>
  Measurement MeasurePoisson(const Case& job, Engine engine) const {
    const Grid grid = job.MakeGrid();
    SpectralOperator solver(backend_, grid, {job.precision, engine});
    const Expr f = solver.Input("f");
    solver.SetOutput(job.equation == "poisson" ? InvLap(f) : InvLapFree(f));
    std::vector<R> values(grid.TotalPoints());
    std::minstd_rand random(1);
    for (R& value : values) value = static_cast<R>(random() % 2001) / 1024 - 1000.0F / 1024;
    const Buffer<R> source(backend_.Allocate("source", sizeof(R) * values.size()));
    const Buffer<R> solution(backend_.Allocate("solution", source.Bytes()));
    backend_.Write(source, values);
    solver.Apply({source}, {solution});
    const std::vector<R> result = backend_.Read(solution, 0, values.size() / 8);
    return {Time([&] { solver.Apply({source}, {solution}); }),
            backend_.MemoryInUse(),
            BoxOf(grid, {}, false),
            {values.begin(), values.end()},
            {result.begin(), result.end()}};
  }

  Measurement Measure(const Case& job, Engine engine, bool records) const {
    if (!job.IsPoisson()) return MeasureSteps(job, engine, {.stepper = "rk4", .step = Case::kStep}, records);
    return job.precision == Precision::kDouble ? MeasurePoisson<double>(job, engine)
                                               : MeasurePoisson<float>(job, engine);
  }

  std::unique_ptr<Baseline> MakeBaseline(const BaselineSpec& spec) const {
    if (backend_.Info().type == DeviceType::kCpu) return MakeFftwBaseline(spec);
#ifdef NABLACL_HAS_CUFFT
    if (backend_.Info().vendor.starts_with("NVIDIA")) return MakeCufftBaseline(spec);
#endif
    return nullptr;
  }

  /// The baseline's best time, and how far its result is from ours, relative to what the job changed.
  static std::pair<double, double> Compare(Baseline& baseline, const Case& job, const Measurement& ours) {
    double seconds = kForever, difference = 0, change = 0;
    for (int way = 0; baseline.Choose(way); ++way) {
      if (way == 0) {
        baseline.Write(ours.input);
        baseline.Run();
        const std::vector<double> theirs = baseline.Read(ours.result.size());
        for (std::size_t i = 0; i < theirs.size(); ++i) {
          difference += std::pow(theirs[i] - ours.result[i], 2);
          change += std::pow(theirs[i] - (job.IsPoisson() ? 0 : ours.input[i]), 2);
        }
      }
      seconds = std::min(seconds, MedianSeconds([&] { baseline.Run(); }, [&] { baseline.Finish(); }, 5));
    }
    return {seconds, std::sqrt(difference / change)};
  }

  bool PrintRow(const Case& job) const {
    const bool compares = !settings_.no_baseline && !settings_.compile_only,
               is_double = job.precision == Precision::kDouble;
    const Measurement ours = Measure(job, Engine::kAuto, compares);
    std::string versus = " | | ", library, steppers = " | ";
    bool agrees = true;
    if (const auto baseline = compares ? MakeBaseline({job.equation, ours.box, is_double, Case::kStep}) : nullptr) {
      const auto [seconds, difference] = Compare(*baseline, job, ours);
      agrees = difference < (is_double ? 1e-11 : 1e-3);
      versus = fmt::format("{:.4g} | {:.2f} | {:.0e}{}", 1e3 * seconds, seconds / ours.seconds, difference,
                           agrees ? "" : " WRONG");
    }
    if (settings_.library) library = fmt::format("{:.4g}", 1e3 * Measure(job, Engine::kLibrary, false).seconds);
    if (settings_.steppers && job.equation == "navier_stokes") {
      const auto ratio = [&](const Stepping& stepping) {
        return MeasureSteps(job, Engine::kAuto, stepping, false).seconds / ours.seconds;
      };
      steppers = fmt::format("{:.2f} | {:.2f}", ratio({.step = Case::kStep}),
                             ratio({.stepper = "rk4", .step = Case::kStep, .cfl = 0.5}));
    }
    fmt::print("| {} | {} | {} | {:.4g} | {} | {} | {} | {:.1f} |\n", job.equation, job.size, NameOf(job.precision),
               1e3 * ours.seconds, versus, library, steppers,
               static_cast<double>(ours.bytes) / static_cast<double>(ours.box.Points()));
    return agrees;
  }

  Settings settings_;
  OpenclBackend backend_;
};

}  // namespace
}  // namespace nablacl::benchmark

int main(int argc, char** argv) try {
  nablacl::benchmark::Settings settings;
  CLI::App app("Times solver steps beside hand-written cuFFT or FFTW code.");
  app.add_option("cases", settings.cases, "Such as navier_stokes:256^3:double; by default the whole table");
  app.add_option("--device", settings.device, "As for nablacl run");
  app.add_flag("--library", settings.library, "Also time the library engine");
  app.add_flag("--steppers", settings.steppers, "Also time etdrk4 and adaptive steps on Navier-Stokes");
  app.add_flag("--no-baseline", settings.no_baseline, "Skip the baseline");
  app.add_flag("--compile-only", settings.compile_only, "Only fill the kernel cache");
  CLI11_PARSE(app, argc, argv);
  return nablacl::benchmark::Benchmark(settings).Run() ? 0 : 1;
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 2;
}
