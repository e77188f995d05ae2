#pragma once

#include <span>
#include <vector>

#include "nablacl/core/precision.hpp"
#include "nablacl/io/region.hpp"

namespace nablacl::run {

/// Collects the values for a picture, piece by piece. Of a plane with far more points than a picture has pixels, it
/// keeps evenly spaced ones.
class Sketch {
 public:
  Sketch(const io::Region& region, Precision precision);

  /// The pieces come in order.
  void Add(std::span<const unsigned char> bytes);

  const io::Region& GetRegion() const { return kept_; }
  const std::vector<double>& Values() const { return values_; }

 private:
  Precision precision_;
  io::Region kept_;
  std::size_t width_;  // of a row as it comes
  std::size_t every_row_ = 1, every_column_ = 1;
  std::size_t seen_ = 0;
  std::vector<double> values_;
};

}  // namespace nablacl::run
