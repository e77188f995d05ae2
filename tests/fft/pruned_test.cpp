#include <fftw3.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/test/unit_test.hpp>

#include "fft/conformance.hpp"
#include "nablacl/fft/pruned_fft_plan.hpp"
#include "support/check_throws.hpp"

namespace nablacl::test {
namespace {

using Complex = std::complex<double>;
using Mode = std::array<int, 3>;

Mode Lengths(const PrunedFftSpec& spec) {
  Mode lengths = {1, 1, 1};
  std::ranges::copy(spec.shape, lengths.begin());
  return lengths;
}

std::size_t PlaceOf(const PrunedFftSpec& spec, const Mode& mode, int sign = 1) {
  std::size_t place = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const int length = Lengths(spec)[axis];
    place = place * length + (length + sign * mode[axis]) % length;
  }
  return place;
}

/// An ellipsoid that takes `width` of each axis, around `centre`, in a random order.
PrunedFftSpec WithSphere(PrunedFftSpec spec, double width, const Mode& centre = {}) {
  const Mode n = Lengths(spec);
  for (int i = 0; i < n[0] * n[1] * n[2]; ++i) {
    const Mode mode = {i / n[2] / n[1] - n[0] / 2, i / n[2] % n[1] - n[1] / 2, i % n[2] - n[2] / 2};
    double square = 0;
    for (int axis = 0; axis < 3; ++axis) square += std::pow(2.0 * (mode[axis] - centre[axis]) / n[axis], 2);
    if (square <= width * width && !(spec.real && PlaceOf(spec, mode, -1) < PlaceOf(spec, mode)))
      spec.modes.push_back(mode);
  }
  std::ranges::shuffle(spec.modes, std::mt19937(1));
  return spec;
}

Values ByFftw(const PrunedFftSpec& spec, Values box, int sign) {
  auto* data = reinterpret_cast<fftw_complex*>(box.data());
  fftw_plan plan = fftw_plan_dft(3, Lengths(spec).data(), data, data, sign, FFTW_ESTIMATE);
  fftw_execute(plan);
  fftw_destroy_plan(plan);
  return box;
}

/// Arrays on the device, between two guards.
template <class Real>
class Guarded {
 public:
  Guarded(const Values& values, bool is_complex) : is_complex_(is_complex) {
    std::vector<Real> reals(kGuard, 7);
    for (const Complex value : values) {
      reals.push_back(static_cast<Real>(value.real()));
      if (is_complex) reals.push_back(static_cast<Real>(value.imag()));
    }
    reals.resize(reals.size() + kGuard, 7);
    buffer_ = Buffer<Real>(Backend().Allocate("array", reals.size() * sizeof(Real)));
    Backend().Write(buffer_, reals);
  }
  FftBuffer operator()() const { return {buffer_(), kGuard * sizeof(Real)}; }
  Values Read() const {
    const std::vector<Real> reals = Backend().Read(buffer_);
    BOOST_TEST(std::count(reals.begin(), reals.begin() + kGuard, 7) +
                   std::count(reals.end() - kGuard, reals.end(), 7) ==
               2 * kGuard);
    Values values;
    for (std::size_t i = kGuard; i + kGuard < reals.size(); i += is_complex_ ? 2 : 1)
      values.emplace_back(reals[i], is_complex_ ? reals[i + 1] : 0);
    return values;
  }

 private:
  static constexpr int kGuard = 6;
  bool is_complex_;
  Buffer<Real> buffer_;
};

/// All four calls, on fewer bands than the plan takes.
template <class Real>
void CheckCalls(PrunedFftSpec spec, std::size_t bands) {
  BOOST_TEST_INFO_SCOPE(
      fmt::format("{} points, {} modes, real {}", fmt::join(spec.shape, " x "), spec.modes.size(), spec.real));
  spec.precision = sizeof(Real) == 4 ? kSingle : kDouble;
  spec.batch = bands + 2;
  const std::size_t distance = spec.band_distance = spec.modes.size() + 3;
  const std::size_t points = 1UL * Lengths(spec)[0] * Lengths(spec)[1] * Lengths(spec)[2];
  std::mt19937 random(bands);
  const Values coefficients = RandomValues(spec.batch * distance, random), noise = RandomValues(points, random);
  Values boxes, applied = coefficients, kept = coefficients, density;
  for (const Complex value : noise) density.emplace_back(value.imag());
  const Guarded<Real> summed(density, false), potential(noise, false), bands_array(coefficients, true);
  std::vector<double> weights;
  for (std::size_t band = 0; band < bands; ++band) {
    Values box(points);
    for (std::size_t g = 0; g < spec.modes.size(); ++g) {
      Complex& value = kept[band * distance + g];
      if (spec.real && PlaceOf(spec, spec.modes[g]) == PlaceOf(spec, spec.modes[g], -1)) value.imag(0);
      box[PlaceOf(spec, spec.modes[g])] = value;
      if (spec.real) box[PlaceOf(spec, spec.modes[g], -1)] = std::conj(value);
    }
    box = ByFftw(spec, box, FFTW_BACKWARD);
    boxes.append_range(box);
    weights.push_back(2.0 / (1.0 + static_cast<double>(band)));
    for (std::size_t i = 0; i < points; ++i) {
      density[i] += weights.back() * std::norm(box[i]);
      box[i] *= noise[i].real() / static_cast<double>(points);
    }
    box = ByFftw(spec, box, FFTW_FORWARD);
    for (std::size_t g = 0; g < spec.modes.size(); ++g)
      applied[band * distance + g] = box[PlaceOf(spec, spec.modes[g])];
  }

  const double tolerance = 20 * std::numeric_limits<Real>::epsilon();
  const PrunedFftPlan plan(Backend(), spec);
  const Guarded<Real> at_points(Values(boxes.size()), !spec.real);
  plan.ToPoints(bands_array(), at_points(), bands);
  BOOST_TEST(RelativeError(at_points.Read(), boxes) < tolerance);
  plan.AddDensity(weights, bands_array(), summed());
  BOOST_TEST(RelativeError(summed.Read(), density) < tolerance);
  plan.ApplyPotential(potential(), bands_array(), bands_array(), bands);
  BOOST_TEST(RelativeError(bands_array.Read(), applied) < tolerance);
  plan.ToModes(at_points(), bands_array(), bands);
  BOOST_TEST(RelativeError(bands_array.Read(), kept) < tolerance);
}

}  // namespace

BOOST_AUTO_TEST_SUITE(pruned)

BOOST_AUTO_TEST_CASE(ASphereOffCentreInAnyOrder) {
  CheckCalls<double>(WithSphere({.shape = {12, 10, 18}}, 0.6, {1, 0, -2}), 5);
}

BOOST_AUTO_TEST_CASE(RealBandsWithTheNyquistModes) {
  CheckCalls<float>(WithSphere({.shape = {6, 16, 4}, .real = true}, 1.1), 19);
}

BOOST_AUTO_TEST_CASE(FewerAxes) {
  CheckCalls<double>(WithSphere({.shape = {9, 22}, .real = true}, 0.5), 3);
  CheckCalls<float>({.shape = {26}, .modes = {{25}, {3}, {-7}}}, 1);
}

BOOST_AUTO_TEST_CASE(MoreBandsThanTheWorkspaceHolds) {
  const std::size_t side = Backend().Info().IsGpu() ? 128 : 64;
  CheckCalls<double>(WithSphere({.shape = {side, side, side}, .real = true}, 0.7), 35);
}

BOOST_AUTO_TEST_CASE(BadInputIsNamed) {
  const auto refuses = [](const PrunedFftSpec& spec, const char* words) {
    CheckThrows([&] { PrunedFftPlan(Backend(), spec); }, {words});
  };
  refuses({.shape = {8, 34}, .modes = {{}}}, "34 has a prime factor above 13");
  refuses({.shape = {8, 8}, .modes = {{1, 0}, {-7, 0}}}, "mode 0 (1, 0) and mode 1 (-7, 0) are the same");
  refuses({.shape = {8, 8}, .modes = {{1, 2}, {-1, -2}}, .real = true}, "opposites");
  refuses({.shape = {8, 8}, .modes = {{8, 0}}}, "outside the box of 8 x 8");
  refuses({.shape = {8}}, "no modes");
  refuses({.shape = {8}, .modes = {{1}, {2}}, .band_distance = 1}, "overlap");

  const PrunedFftPlan plan(Backend(), {.shape = {8}, .modes = {{1}, {2}}, .batch = 2});
  const Buffer<Complex> bands(Backend().Allocate("bands", 8 * sizeof(Complex)));
  const Buffer<double> box(Backend().Allocate("box", 8 * sizeof(double)));
  CheckThrows([&] { plan.ApplyPotential(box, bands, bands, 3); }, {"up to 2 bands"});
  CheckThrows([&] { plan.ApplyPotential(box, bands, {bands, 1}, 2); }, {"overlap"});
  CheckThrows([&] { plan.ApplyPotential({box, 1}, bands, bands, 2); }, {"potential is too small"});
  CheckThrows([&] { plan.ToPoints(bands, box, 1); }, {"boxes must hold complex numbers"});
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace nablacl::test
