// A finite-volume gas code that keeps its own arrays and kernels, and takes only gravity from a SpectralOperator. Its
// variables alternate in one buffer, inside a layer of ghost cells, and the operator works on them as they lie.
// A small density wave collapses at Jeans's rate, √(4πGρ − c²k²). The mean density and the sound speed are 1.
#include <cmath>
#include <iostream>
#include <nablacl/nablacl.hpp>
#include <numbers>

namespace {

// Isothermal gas in a periodic box. Centred fluxes suffice while the flow is smooth.
constexpr const char* kHydro = R"(
  #pragma OPENCL EXTENSION cl_khr_fp64 : enable

  // A cell holds the density, the momentum and the acceleration.
  enum { kDensity, kMomentum, kGravity = 3, kVariables = 5 };

  // Launched over all cells. Each ghost cell copies the one that it stands for.
  kernel void fill_ghosts(global double* u) {
    const int width = get_global_size(0), n = width - 2, x = get_global_id(0), y = get_global_id(1);
    const int cell = y * width + x, source = ((y + n - 1) % n + 1) * width + (x + n - 1) % n + 1;
    for (int i = 0; i < kGravity && cell != source; ++i) u[kVariables * cell + i] = u[kVariables * source + i];
  }

  // Of mass and momentum along the unit vector `normal`.
  double3 flux(global const double* cell, double2 normal) {
    const double2 momentum = vload2(0, cell + kMomentum);
    const double mass = dot(momentum, normal);
    return (double3)(mass, mass * momentum / cell[kDensity] + cell[kDensity] * normal);
  }

  // next = old + dt · rate(u), launched over the inner cells
  kernel void advance(global double* next, global const double* old, global const double* u, double dt, double dx) {
    const int row = kVariables * (get_global_size(0) + 2);
    const int at = (get_global_id(1) + 1) * row + (get_global_id(0) + 1) * kVariables;
    const double2 x = (double2)(1, 0), y = (double2)(0, 1);
    u += at;
    const double3 inflow = flux(u - kVariables, x) - flux(u + kVariables, x) + flux(u - row, y) - flux(u + row, y);
    const double3 force = (double3)(0, u[kDensity] * vload2(0, u + kGravity));
    vstore3(vload3(0, old + at) + dt * (inflow / (2 * dx) + force), 0, next + at);
  })";

}  // namespace

int main() {
  using namespace nablacl;
  constexpr std::size_t kCells = 128, kWidth = kCells + 2, kVariables = 5;
  constexpr int kSteps = 200;
  constexpr double kLength = 2 * std::numbers::pi, kDx = kLength / kCells, kDt = 0.005;
  constexpr double kFourPiG = 6, kAmplitude = 1e-6;

  const OpenclBackend backend("auto");
  backend.BuildSource(kHydro);
  const Grid grid({kCells, kCells}, {kLength});
  std::vector<double> wave(kWidth * kWidth * kVariables);
  for (std::size_t y = 0; y < kCells; ++y) {
    for (std::size_t x = 0; x < kCells; ++x)
      wave[((y + 1) * kWidth + x + 1) * kVariables] =
          1 + kAmplitude * std::cos(grid.Coordinate(0, x) + grid.Coordinate(1, y));
  }
  const auto state = backend.CreateBuffer("state", wave), half = backend.CreateBuffer("half", wave);
  const ArrayLayout layout{.points = {kCells, kCells}, .ghosts = {1}, .components = kVariables};

  SpectralOperator gravity(backend, grid);
  gravity.SetOutput(-Grad(InvLap(kFourPiG * gravity.Input("rho"))));

  // All of it goes to one queue, so the host neither waits nor copies.
  const auto advance = [&](const Buffer<double>& next, const Buffer<double>& now, double dt) {
    const View rho(now, layout);
    gravity.Apply({rho}, {rho.Component(3), rho.Component(4)});
    backend.Launch("fill_ghosts", {kWidth, kWidth}, now);
    backend.Launch("advance", {kCells, kCells}, next, state, now, dt, kDx);
  };
  for (int step = 0; step < kSteps; ++step) {  // the midpoint rule
    advance(half, state, kDt / 2);
    advance(state, half, kDt);
  }

  // From rest, the wave grows as cosh(rate · t).
  const double highest = backend.Max(View(state, layout));
  std::cout << "growth_rate = " << std::acosh((highest - 1) / kAmplitude) / (kSteps * kDt) << '\n';
}
