#include "run/output/sketch.hpp"

#include <algorithm>
#include <cstring>

#include "nablacl/io/picture.hpp"

namespace nablacl::run {
namespace {

template <class Real>
double RealAt(const unsigned char* bytes) {
  Real value = 0;
  std::memcpy(&value, bytes, sizeof(value));
  return value;
}

}  // namespace

Sketch::Sketch(const io::Region& region, Precision precision)
    : precision_(precision), kept_(region), width_(region.Extent(region.FreeAxes().back())) {
  const std::vector<int> axes = region.FreeAxes();
  if (axes.size() < 2) return;
  std::vector<std::size_t> points;
  for (int axis = 0; axis < region.grid.Dimensions(); ++axis) points.push_back(region.grid.Points(axis));
  for (const auto& [axis, every] : {std::pair(axes[0], &every_row_), {axes[1], &every_column_}}) {
    *every = std::max<std::size_t>(points[axis] / io::kMostPixels, 1);
    points[axis] = (points[axis] + *every - 1) / *every;
  }
  kept_.grid = region.grid.WithPoints(points);
}

void Sketch::Add(std::span<const unsigned char> bytes) {
  for (std::size_t at = 0; at < bytes.size(); at += BytesOf(precision_), ++seen_) {
    if (seen_ / width_ % every_row_ != 0 || seen_ % width_ % every_column_ != 0) continue;
    values_.push_back(precision_ == Precision::kDouble ? RealAt<double>(&bytes[at]) : RealAt<float>(&bytes[at]));
  }
}

}  // namespace nablacl::run
