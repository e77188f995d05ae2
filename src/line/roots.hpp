#pragma once

#include <cmath>
#include <complex>
#include <numbers>

namespace nablacl::line {

/// exp(−2πi·power/order), exact on the axes and with equal parts on the diagonals.
inline std::complex<double> RootOfUnity(long long power, long long order) {
  // cos(2π·eighths/(8·order)), from the first octant alone
  const auto cosine = [order](long long eighths) {
    eighths = std::abs(eighths) % (8 * order);
    if (eighths > 4 * order) eighths = 8 * order - eighths;
    const double sign = eighths > 2 * order ? -1 : 1;
    if (eighths > 2 * order) eighths = 4 * order - eighths;
    const long double unit = std::numbers::pi_v<long double> / (4.0L * order);
    return sign *
           static_cast<double>(eighths > order ? std::sin(unit * (2 * order - eighths)) : std::cos(unit * eighths));
  };
  return {cosine(8 * power), -cosine(8 * power - 2 * order)};
}

}  // namespace nablacl::line
