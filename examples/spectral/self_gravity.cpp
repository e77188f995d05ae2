// A finite-volume gas code that keeps its own buffers and kernel, and takes only gravity from a SpectralOperator.
// A small density wave collapses at Jeans's rate, √(4πGρ − c²k²). The mean density and the sound speed are 1.
#include <cmath>
#include <iostream>
#include <nablacl/nablacl.hpp>
#include <numbers>

namespace {

// Isothermal gas in a periodic box. Centred fluxes suffice while the flow is smooth.
constexpr const char* kHydro = R"(
  #pragma OPENCL EXTENSION cl_khr_fp64 : enable

  // Of mass and momentum along the unit vector `normal`, in the cell that lies `side` cells that way.
  double3 flux(global const double* rho, global const double2* momentum, double2 normal, int side) {
    const int n = get_global_size(0);
    const int2 at = ((int2)(get_global_id(0), get_global_id(1)) + side * convert_int2(normal) + n) % n;
    const int cell = at.y * n + at.x;
    const double mass = dot(momentum[cell], normal);
    return (double3)(mass, mass * momentum[cell] / rho[cell] + rho[cell] * normal);
  }

  // new = old + dt · rate(rho, momentum)
  kernel void advance(global double* new_rho, global double2* new_momentum, global const double* old_rho,
                      global const double2* old_momentum, global const double* rho, global const double2* momentum,
                      global const double* gx, global const double* gy, double dt, double dx) {
    const int cell = get_global_id(1) * get_global_size(0) + get_global_id(0);
    const double2 x = (double2)(1, 0), y = (double2)(0, 1);
    const double3 inflow = (flux(rho, momentum, x, -1) - flux(rho, momentum, x, 1) +
                            flux(rho, momentum, y, -1) - flux(rho, momentum, y, 1)) / (2 * dx);
    new_rho[cell] = old_rho[cell] + dt * inflow.x;
    new_momentum[cell] = old_momentum[cell] + dt * (inflow.yz + rho[cell] * (double2)(gx[cell], gy[cell]));
  })";

}  // namespace

int main() {
  using namespace nablacl;
  constexpr std::size_t kCells = 128;
  constexpr int kSteps = 200;
  constexpr double kLength = 2 * std::numbers::pi, kDx = kLength / kCells, kDt = 0.005;
  constexpr double kFourPiG = 6, kAmplitude = 1e-6;

  const OpenclBackend backend("auto");
  backend.BuildSource(kHydro);
  const Grid grid({kCells, kCells}, {kLength});
  std::vector<double> wave;
  for (std::size_t y = 0; y < kCells; ++y) {
    for (std::size_t x = 0; x < kCells; ++x)
      wave.push_back(1 + kAmplitude * std::cos(grid.Coordinate(0, x) + grid.Coordinate(1, y)));
  }
  const auto rho = backend.CreateBuffer("rho", wave), half_rho = backend.CreateBuffer<double>("half_rho", wave.size());
  const auto momentum = backend.CreateBuffer<cl_double2>("momentum", wave.size());
  const auto half_momentum = backend.CreateBuffer<cl_double2>("half_momentum", wave.size());
  const auto gx = backend.CreateBuffer<double>("gx", wave.size()), gy = backend.CreateBuffer<double>("gy", wave.size());

  SpectralOperator gravity(backend, grid);
  gravity.SetOutput(-Grad(InvLap(kFourPiG * gravity.Input("rho"))));

  // The midpoint rule. All of it goes to one queue, so the host neither waits nor copies.
  for (int step = 0; step < kSteps; ++step) {
    gravity.Apply({rho}, {gx, gy});
    backend.Launch("advance", {kCells, kCells}, half_rho, half_momentum, rho, momentum, rho, momentum, gx, gy, kDt / 2,
                   kDx);
    gravity.Apply({half_rho}, {gx, gy});
    backend.Launch("advance", {kCells, kCells}, rho, momentum, rho, momentum, half_rho, half_momentum, gx, gy, kDt,
                   kDx);
  }

  // From rest, the wave grows as cosh(rate · t).
  std::cout << "growth_rate = " << std::acosh((backend.Max(rho) - 1) / kAmplitude) / (kSteps * kDt) << '\n';
}
