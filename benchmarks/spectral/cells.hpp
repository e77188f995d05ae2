#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <string>

#include "nablacl/core/precision.hpp"

// What the tables of both benchmarks hold.
namespace nablacl::benchmark {

inline std::string Milliseconds(double seconds) {
  return fmt::format("{:.{}f}", 1e3 * seconds,
                     std::clamp(-1 - static_cast<int>(std::floor(std::log10(seconds))), 0, 6));
}

/// How far two results are apart, relative to what the job changed.
struct Difference {
  double value = 0;
  Precision precision = Precision::kDouble;

  bool IsRounding() const { return value < (precision == Precision::kDouble ? 1e-11 : 1e-3); }
  std::string Cell() const { return fmt::format("{:.0e}{}", value, IsRounding() ? "" : " WRONG"); }
};

}  // namespace nablacl::benchmark
