// Ideal relativistic hydrodynamics, as an example of a code that brings its own kernels. See docs/hydrodynamics.md.

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <filesystem>
#include <fstream>

#include "settings.hpp"

namespace hydro {
namespace {

void WriteCells(const std::string& file, const Grid& grid, const std::vector<Fluid>& cells) {
  std::ofstream csv(file);
  csv.precision(17);
  csv << "x,y,eta,e,ux,uy,tau_ueta\n";
  for (std::size_t cell = 0; const auto& [e, u] : cells) {
    const auto [x, y, eta] = grid.Centre(cell++);
    csv << x << ',' << y << ',' << eta << ',' << e << ',' << u[0] << ',' << u[1] << ',' << u[2] << '\n';
  }
  if (!csv.flush()) throw nablacl::Error("cannot write " + file);
}

template <class Real>
void Run(const Settings& settings, const std::string& output) {
  const nablacl::OpenclBackend backend(settings.device);
  Solver<Real> solver(backend, settings.grid, settings.equation_of_state, settings.flow, settings.start);
  std::printf("# %s\n%8s %7s %14s %14s %10s\n", backend.Info().Summary().c_str(), "tau", "steps", "peak_e", "energy",
              settings.flow_is_exact ? "error" : "");
  for (int row = 0; solver.Tau() < settings.end; ++row) {
    const double tau = settings.start + row * settings.every;
    solver.AdvanceTo(tau > settings.end - 1e-9 * settings.every ? settings.end : tau, settings.courant);
    const double energy = solver.Energy();
    if (!std::isfinite(energy)) throw nablacl::Error("the state is no longer finite; lower time.courant");
    std::printf("%8.3f %7zu %14.7g %14.7g", solver.Tau(), solver.Steps(), solver.PeakEnergyDensity(), energy);
    if (settings.flow_is_exact) std::printf(" %10.2e", solver.ErrorAgainst(settings.flow));
    std::printf("\n");
  }
  if (!output.empty()) WriteCells(output, settings.grid, solver.Cells());
}

}  // namespace
}  // namespace hydro

int main(int argc, char** argv) try {
  if (argc < 2 || argc > 3) throw nablacl::InputError("usage: hydro SETTINGS.yaml [FINAL_STATE.csv]");
  const std::string output = argc == 3 ? argv[2] : "";
  if (std::filesystem::exists(output)) throw nablacl::InputError(output + " exists already");
  const hydro::Settings settings = hydro::ReadSettings(argv[1]);
  settings.single_precision ? hydro::Run<float>(settings, output) : hydro::Run<double>(settings, output);
} catch (const std::exception& error) {
  std::fprintf(stderr, "hydro: %s\n", error.what());
  return dynamic_cast<const nablacl::InputError*>(&error) ? 2 : 1;
}
