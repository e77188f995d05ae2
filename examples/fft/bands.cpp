// The lowest bands of a plane-wave Hamiltonian, H = −∇² + V, at the Γ point. The box has side π, and the potential is
// V = 2q (cos 2x + cos 2y + cos 2z). So each energy is a sum of three of Mathieu's characteristic values.
#include <algorithm>
#include <cmath>
#include <complex>
#include <iomanip>
#include <iostream>
#include <nablacl/fft/pruned_fft_plan.hpp>
#include <numbers>
#include <random>
#include <valarray>

namespace {

using Complex = std::complex<double>;
using Band = std::valarray<Complex>;

constexpr int kSide = 24, kReach = 5;
constexpr std::size_t kBands = 4;

Complex Overlap(const Band& a, const Band& b) {
  Complex sum = 0;
  for (std::size_t g = 0; g < a.size(); ++g) sum += std::conj(a[g]) * b[g];
  return sum;
}

void Orthonormalise(std::vector<Band>& bands) {
  for (std::size_t n = 0; n < bands.size(); ++n) {
    for (std::size_t m = 0; m < n; ++m) bands[n] -= Overlap(bands[m], bands[n]) * bands[m];
    bands[n] /= std::sqrt(Overlap(bands[n], bands[n]));
  }
}

}  // namespace

int main() {
  using namespace nablacl;
  PrunedFftSpec spec{.shape = {kSide, kSide, kSide}, .batch = kBands};
  std::vector<double> kinetic, potential;
  for (int point = 0; point < kSide * kSide * kSide; ++point) {
    const std::array index = {point / kSide / kSide, point / kSide % kSide, point % kSide};
    const std::array mode = {index[0] - kSide / 2, index[1] - kSide / 2, index[2] - kSide / 2};
    if (const int square = mode[0] * mode[0] + mode[1] * mode[1] + mode[2] * mode[2]; square <= kReach * kReach) {
      spec.modes.push_back(mode);
      kinetic.push_back(4 * square);
    }
    potential.push_back(0);
    for (const int j : index) potential.back() += 2 * std::cos(2 * std::numbers::pi * j / kSide);  // q = 1
  }
  const std::size_t modes = spec.modes.size();

  const OpenclBackend backend("auto");
  const PrunedFftPlan plan(backend, spec);
  const auto v = backend.CreateBuffer("V", potential);
  const auto psi = backend.CreateBuffer<Complex>("psi", kBands * modes);

  std::mt19937 random(1);
  std::normal_distribution<double> normal;
  std::vector<Band> bands(kBands, Band(modes));
  for (Band& band : bands) std::ranges::generate(band, [&] { return normal(random); });

  // Steepest descent, with the kinetic energy as its preconditioner.
  std::vector<double> energies(kBands);
  for (int iteration = 0; iteration < 400; ++iteration) {
    Orthonormalise(bands);
    for (std::size_t n = 0; n < kBands; ++n) backend.Write(psi, std::span(&bands[n][0], modes), n * modes);
    plan.ApplyPotential(v, psi, psi, kBands);
    const std::vector<Complex> applied = backend.Read(psi);
    for (std::size_t n = 0; n < kBands; ++n) {
      Band h(&applied[n * modes], modes);
      for (std::size_t g = 0; g < modes; ++g) h[g] += kinetic[g] * bands[n][g];
      energies[n] = Overlap(bands[n], h).real();
      for (std::size_t g = 0; g < modes; ++g) bands[n][g] -= (h[g] - energies[n] * bands[n][g]) / (kinetic[g] + 6);
    }
  }
  // They are 3 a₀, and three times 2 a₀ + b₂.
  std::cout << std::fixed << std::setprecision(6) << "energies =";
  for (const double energy : energies) std::cout << ' ' << energy;
  std::cout << '\n';
}
