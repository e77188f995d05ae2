#pragma once

#include <fftw3.h>

#include <array>
#include <bit>
#include <cmath>
#include <complex>
#include <functional>
#include <random>
#include <valarray>
#include <vector>

#include "nablacl/core/grid.hpp"

namespace nablacl::test {

using Complex = std::complex<double>;
using HostField = std::valarray<Complex>;
using Triple = std::array<double, 3>;

/// Spectral calculus on the host with FFTW, which shares no code with the engines. A field between walls is held
/// with its mirror image, so everything is periodic.
class HostGrid {
 public:
  explicit HostGrid(const Grid& grid) : grid_(grid) {
    for (int axis = 0; axis < 3; ++axis)
      lengths_[axis] = static_cast<int>(grid.Points(axis)) * (grid.HasWalls(axis) ? 2 : 1);
  }

  HostField Sample(const std::function<Complex(const Triple&)>& formula) const {
    return Generate([&](const Index& j) {
      Triple x{};
      for (int axis = 0; axis < grid_.Dimensions(); ++axis) x[axis] = grid_.Coordinate(axis, j[axis]);
      return formula(x);
    });
  }

  /// Real white noise, odd about the walls of the axes in `odd` and even about the others.
  HostField Noise(unsigned seed, unsigned odd = 0) const {
    std::mt19937 random(seed);
    std::vector<double> values(grid_.TotalPoints());
    for (double& value : values) value = static_cast<double>(random()) / 0x1p31 - 1;
    return Generate([&](Index j) {
      double sign = 1;
      for (int axis = 0; axis < 3; ++axis) {
        if (j[axis] < static_cast<int>(grid_.Points(axis))) continue;
        j[axis] = lengths_[axis] - 1 - j[axis];
        sign *= (odd >> axis & 1) != 0 ? -1 : 1;
      }
      return sign * values[(j[2] * grid_.Points(1) + j[1]) * grid_.Points(0) + j[0]];
    });
  }

  /// A Nyquist mode takes the mean of the symbol at both signs of its wavenumber.
  HostField Multiply(const std::function<Complex(const Triple&)>& symbol, const HostField& f) const {
    const HostField factors = Generate([&](const Index& j) {
      int nyquist = 0;
      for (int axis = 0; axis < 3; ++axis) nyquist |= 2 * j[axis] == lengths_[axis] ? 1 << axis : 0;
      Complex sum = 0;
      for (int signs = 0; signs <= nyquist; ++signs) {
        if ((signs & ~nyquist) != 0) continue;
        Triple k{};
        for (int axis = 0; axis < grid_.Dimensions(); ++axis) {
          const bool is_negative = 2 * j[axis] > lengths_[axis] || (signs >> axis & 1) != 0;
          k[axis] = (j[axis] - (is_negative ? lengths_[axis] : 0)) * grid_.Fundamental(axis);
        }
        sum += symbol(k);
      }
      return sum / std::exp2(std::popcount(static_cast<unsigned>(nyquist)));
    });
    return Transform(Transform(f, -1) * factors, 1) / Complex(static_cast<double>(f.size()));
  }

  HostField D(int axis, const HostField& f) const {
    return Multiply([axis](const Triple& k) { return Complex(0, k[axis]); }, f);
  }
  HostField Lap(const HostField& f) const {
    return Multiply([](const Triple& k) { return -Square(k); }, f);
  }
  HostField InvLap(const HostField& f) const {
    return Multiply([](const Triple& k) { return Square(k) > 0 ? -1 / Square(k) : 0; }, f);
  }
  /// Keeps the modes with (degree + 1)·|m| < N.
  HostField Cut(int degree, const HostField& f) const {
    return Multiply(
        [&](const Triple& k) {
          bool kept = true;
          for (int axis = 0; axis < grid_.Dimensions(); ++axis) {
            kept = kept && (degree + 1) * std::lround(std::abs(k[axis]) / grid_.Fundamental(axis)) < lengths_[axis];
          }
          return kept ? 1.0 : 0.0;
        },
        f);
  }

  /// The real parts at the grid's own points.
  std::vector<double> Values(const HostField& f) const {
    std::vector<double> values;
    for (std::size_t z = 0; z < grid_.Points(2); ++z) {
      for (std::size_t y = 0; y < grid_.Points(1); ++y) {
        for (std::size_t x = 0; x < grid_.Points(0); ++x)
          values.push_back(f[(z * lengths_[1] + y) * lengths_[0] + x].real());
      }
    }
    return values;
  }

  static double Square(const Triple& k) { return k[0] * k[0] + k[1] * k[1] + k[2] * k[2]; }

 private:
  using Index = std::array<int, 3>;

  template <class Function>
  HostField Generate(const Function& function) const {
    HostField f(std::size_t{1} * lengths_[0] * lengths_[1] * lengths_[2]);
    for (int i = 0; i < static_cast<int>(f.size()); ++i) {
      f[i] = function(Index{i % lengths_[0], i / lengths_[0] % lengths_[1], i / lengths_[0] / lengths_[1]});
    }
    return f;
  }

  HostField Transform(HostField f, int sign) const {
    fftw_plan plan = fftw_plan_dft_3d(lengths_[2], lengths_[1], lengths_[0], reinterpret_cast<fftw_complex*>(&f[0]),
                                      reinterpret_cast<fftw_complex*>(&f[0]), sign, FFTW_ESTIMATE);
    fftw_execute(plan);
    fftw_destroy_plan(plan);
    return f;
  }

  Grid grid_;
  Index lengths_{};
};

/// ‖got − expected‖ / ‖expected‖, or infinity if the sizes differ.
inline double RelativeError(const std::vector<double>& got, const std::vector<double>& expected) {
  if (got.size() != expected.size()) return INFINITY;
  double error = 0, norm = 0;
  for (std::size_t i = 0; i < got.size(); ++i) {
    error += (got[i] - expected[i]) * (got[i] - expected[i]);
    norm += expected[i] * expected[i];
  }
  return std::sqrt(error / norm);
}

}  // namespace nablacl::test
