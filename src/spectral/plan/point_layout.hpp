#pragma once

#include <cstddef>

#include "spectral/plan/pieces.hpp"
#include "spectral/plan/setup.hpp"

namespace nablacl::spectral {

/// How the values at a rank's points are cut into pieces: after whole planes (rows in 2-D), and alike on all ranks.
struct PointLayout {
  PointLayout(const Grid& grid, const Communicator& communicator, Precision of_values, std::size_t buffer_limit);
  explicit PointLayout(const Setup& setup)
      : PointLayout(setup.grid, setup.communicator, setup.precision, setup.BufferLimit()) {}

  /// A rank with fewer points than others fills less of its last pieces, or nothing.
  std::size_t OwnBytesOf(std::size_t piece) const;

  Precision precision;
  int last_axis;
  std::size_t plane_bytes, own_bytes;
  Pieces pieces;
};

}  // namespace nablacl::spectral
