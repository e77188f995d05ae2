#include "run/analysis/weights.hpp"

#include <cmath>
#include <numbers>

#include "expr/graph/chebyshev.hpp"

namespace nablacl::run {
namespace {

/// Σ exp(2πi m·turns) over |m| ≤ limit, which is Dirichlet's kernel. With `halves_last`, the two ends count as one
/// mode.
long double SumOfModes(long double turns, std::size_t limit, bool halves_last) {
  const long double half_angle = std::numbers::pi_v<long double> * (turns - std::round(turns));
  const auto modes = static_cast<long double>(2 * limit + 1);
  const long double sum = half_angle == 0 ? modes : std::sin(modes * half_angle) / std::sin(half_angle);
  return halves_last ? sum - std::cos((modes - 1) * half_angle) : sum;
}

}  // namespace

std::vector<double> WeightsOfMean(const Grid& grid, int axis) {
  const std::size_t points = grid.Points(axis);
  std::vector<double> weights =
      grid.IsChebyshev(axis) ? PointTableValues(expr::PointTable::kQuadrature, points) : std::vector(points, 1.0);
  for (double& weight : weights) weight /= static_cast<double>(points);
  return weights;
}

std::vector<double> WeightsOfValues(const Grid& grid, int axis, bool is_odd, const std::vector<double>& places,
                                    std::size_t points) {
  // Between walls, the points and their mirror images make one period, and lie half a spacing from its start.
  const bool has_walls = grid.HasWalls(axis), is_whole = points == grid.Points(axis);
  const std::size_t period = grid.Points(axis) * (has_walls ? 2 : 1);
  const std::size_t limit = is_whole ? period / 2 : (points * (has_walls ? 2 : 1) - 1) / 2;
  const auto kernel = [&](long double distance) {
    return SumOfModes(distance / period, limit, 2 * limit == period) / period;
  };
  std::vector<double> weights;
  for (const double place : places) {
    const long double index = grid.IndexAt(axis, place);
    for (std::size_t point = 0; point < grid.Points(axis); ++point) {
      const long double mirrored = has_walls ? kernel(index + point + 1) : 0;
      weights.push_back(static_cast<double>(kernel(index - point) + (is_odd ? -mirrored : mirrored)));
    }
  }
  return weights;
}

}  // namespace nablacl::run
