#pragma once

#include <cstddef>

#include "spectral/plan/pieces.hpp"
#include "spectral/plan/setup.hpp"

namespace nablacl::spectral {

/// How the values at a rank's points are cut into pieces: after whole planes (rows in 2-D), and alike on all ranks.
/// The members of an ensemble follow one another in a single piece.
struct PointLayout {
  PointLayout(const Grid& grid, const Communicator& communicator, Precision of_values, std::size_t buffer_limit,
              std::size_t of_members = 1);
  explicit PointLayout(const Setup& setup)
      : PointLayout(setup.grid, setup.communicator, setup.precision, setup.BufferLimit(), setup.members) {}

  /// A rank with fewer points than others fills less of its last pieces, or nothing.
  std::size_t OwnBytesOf(std::size_t piece) const;

  Precision precision;
  int last_axis;
  std::size_t members, plane_bytes, own_bytes;
  Pieces pieces;
};

}  // namespace nablacl::spectral
