#include "spectral/basis/green_function.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <utility>

#include "core/arithmetic.hpp"

namespace nablacl::spectral {
namespace {

using std::numbers::pi;

/// ∫ exp(−ax²) √(a/π) cos(πmx) dx from −1 to 1, for one `a` at a time.
class CutGaussian {
 public:
  /// Takahasi and Mori's rule, which resolves the waves below kSeriesMode.
  CutGaussian() {
    constexpr double kStep = 1.0 / 128;
    for (int n = 0; n * kStep < 3.3; ++n) {
      const double inner = pi / 2 * std::sinh(n * kStep), x = std::tanh(inner);
      const double weight = (n == 0 ? 0.5 : 1) * kStep * pi * std::cosh(n * kStep) / std::pow(std::cosh(inner), 2);
      nodes_.push_back(x);
      for (int mode = 0; mode < kSeriesMode; ++mode) waves_[mode].push_back(weight * std::cos(pi * mode * x));
    }
  }

  void SetSteepness(double a) {
    a_ = a;
    // A constant adds nothing to a wave's integral, and without it a flat Gaussian keeps its digits.
    samples_.clear();
    for (const double x : nodes_) samples_.push_back(std::expm1(-a * x * x));
  }

  double operator()(int mode) const {
    const double k = pi * mode;
    if (a_ > 40) return std::exp(-k * k / (4 * a_));
    if (mode == 0) return std::erf(std::sqrt(a_));
    double sum = 0;
    if (mode < kSeriesMode) {
      for (std::size_t n = 0; n < nodes_.size(); ++n) sum += waves_[mode][n] * samples_[n];
      return std::sqrt(a_ / pi) * sum;
    }
    // Integration by parts leaves the odd derivatives at the ends, here over powers of k.
    double lower = std::exp(-a_), derivative = -2 * a_ / k * lower;
    for (int order = 1; order < 40 && std::abs(derivative) > 1e-17 * std::abs(sum); ++order) {
      if (order % 2 == 1) sum += order % 4 == 1 ? derivative : -derivative;
      lower = std::exchange(derivative, -2 * a_ / k * (derivative + order * lower / k));
    }
    return std::sqrt(a_ / pi) * (mode % 2 == 0 ? 2 : -2) * sum / k;
  }

 private:
  static constexpr int kSeriesMode = 64;

  double a_ = 0;
  std::vector<double> nodes_, samples_;
  std::array<std::vector<double>, kSeriesMode> waves_;
};

}  // namespace

GreenFunction::GreenFunction(const Grid& grid, AxisMask open) {
  const Space space{Space::kDoubled, open};
  const Band band = MakeBand(grid, space);
  const int dimensions = grid.Dimensions();
  const double unit = grid.Length(std::countr_zero(open));
  double finest = 1, longest = 1;
  for (int axis = 0; axis < dimensions; ++axis) {
    finest = std::min(finest, grid.Spacing(axis) / unit);
    longest = std::max(longest, grid.Length(axis) / unit);
  }
  // The trapezoidal rule in ln t, whose steps grow exponentially beyond the scales of the grid. Rounding the count up
  // lets similar boxes share their kernels.
  const double low = 2 * std::log(finest) - 6, high = 2 * std::log(longest) + 2, first = low - 4, last = high + 4.3;
  terms = RoundUp(static_cast<int>((last - first) / 0.24), 32);
  const double step = (last - first) / (terms - 1);
  CutGaussian cut;
  for (int term = 0; term < terms; ++term) {
    const double u = first + term * step, below = std::exp(low - u), above = std::exp(u - high),
                 t = std::exp(u - below + above);
    const double weight = std::pow(step * t * (1 + below + above), 1.0 / std::popcount(open));
    for (int axis = 0; axis < dimensions; ++axis) {
      const double fundamental = grid.Fundamental(axis) * unit, sign = axis == 0 ? -1 : 1;
      if (space.IsOpen(axis)) cut.SetSteepness(std::pow(grid.Length(axis) / unit, 2) / (4 * t));
      for (int mode = 0; mode <= band[axis].limit; ++mode)
        factors[axis].push_back(
            sign * (space.IsOpen(axis) ? weight * cut(mode) : std::exp(-std::pow(mode * fundamental, 2) * t)));
    }
  }
}

}  // namespace nablacl::spectral
