// The time from starting the hydrodynamics example's process to its exit after one finished step, with each cache cold
// or warm. NABLACL_DEVICE chooses the device.

#include <fmt/core.h>

#include <cstdlib>
#include <filesystem>

#include "hydro/solver.hpp"
#include "support/timing.hpp"

namespace {

namespace fs = std::filesystem;

void TakeOneStep() {
  const nablacl::OpenclBackend backend;
  hydro::Solver<double> solver(backend, {{200, 200, 1}, {0.05, 0.05, 1}}, hydro::EquationOfState::Conformal(),
                               hydro::GubserFlow(1, 1, 1), 1);
  solver.AdvanceTo(1.005, 0.2);
  backend.Finish();
}

enum class Cache { kOff, kCold, kWarm };

double StartupSeconds(const fs::path& folder, Cache ours, Cache drivers) {
  setenv("NABLACL_CACHE_DIR", ours == Cache::kOff ? "off" : (folder / "nablacl").c_str(), 1);
  for (const char* variable : {"POCL_CACHE_DIR", "CUDA_CACHE_PATH"}) setenv(variable, (folder / "driver").c_str(), 1);
  const auto run = [&] {
    if (ours == Cache::kCold) fs::remove_all(folder / "nablacl");
    if (drivers == Cache::kCold) fs::remove_all(folder / "driver");
    if (std::system("exec \"$STARTUP_BENCHMARK\" step") != 0) throw nablacl::Error("the step failed");
  };
  return nablacl::benchmark::MedianSeconds(run, [] {}, 3);
}

}  // namespace

int main(int argc, char**) {
  if (argc > 1) {
    TakeOneStep();
    return 0;
  }
  setenv("STARTUP_BENCHMARK", fs::read_symlink("/proc/self/exe").c_str(), 1);
  std::string folder = fs::temp_directory_path() / "nablacl-XXXXXX";
  if (!mkdtemp(folder.data())) throw nablacl::Error("cannot make " + folder);

  const double cold = StartupSeconds(folder, Cache::kCold, Cache::kCold);
  const auto report = [&](std::string_view caches, double seconds) {
    fmt::print("{:<38} {:>7.3f} s {:>6.1f}x\n", caches, seconds, cold / seconds);
  };
  report("both caches cold", cold);
  report("both warm", StartupSeconds(folder, Cache::kWarm, Cache::kWarm));
  report("nablacl's warm, the driver's cold", StartupSeconds(folder, Cache::kWarm, Cache::kCold));
  report("nablacl's off, the driver's cold", StartupSeconds(folder, Cache::kOff, Cache::kCold));
  report("nablacl's off, the driver's warm", StartupSeconds(folder, Cache::kOff, Cache::kWarm));
  fs::remove_all(folder);
}
