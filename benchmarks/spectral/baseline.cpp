#include "spectral/baseline.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace nablacl::benchmark {

using std::numbers::pi;

Box PoissonBox(const Box& box, bool is_free) {
  Box result = box;
  for (int axis = 0; is_free && axis < box.dimensions; ++axis) {
    result.points[axis] *= 2;
    result.fundamental[axis] /= 2;
  }
  result.row = result.points[0] / 2 + 1;
  return result;
}

double GreenWidth(const Box& doubled) {
  double length = pi / doubled.fundamental[0], spacing = 0;
  for (int axis = 0; axis < 3; ++axis) {
    length = std::min(length, pi / doubled.fundamental[axis]);
    spacing = std::max(spacing, doubled.Spacing(axis));
  }
  return std::sqrt(2 * length * spacing / pi);
}

std::vector<double> FarGreen(const Box& doubled) {
  const double width = GreenWidth(doubled);
  std::vector<double> values(doubled.Points());
  const auto offset = [&](int axis, int slot) { return doubled.ModeInSlot(axis, slot) * doubled.Spacing(axis); };
#pragma omp parallel for
  for (int z = 0; z < doubled.points[2]; ++z) {
    for (int y = 0; y < doubled.points[1]; ++y) {
      for (int x = 0; x < doubled.points[0]; ++x) {
        const double r = std::hypot(offset(0, x), offset(1, y), offset(2, z));
        values[(std::size_t{1} * z * doubled.points[1] + y) * doubled.points[0] + x] =
            -(r > 0 ? std::erf(r / width) / r : 2 / (width * std::sqrt(pi))) / (4 * pi);
      }
    }
  }
  return values;
}

}  // namespace nablacl::benchmark
