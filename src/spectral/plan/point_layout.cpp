#include "spectral/plan/point_layout.hpp"

#include <algorithm>

namespace nablacl::spectral {

PointLayout::PointLayout(const Grid& grid, const Communicator& communicator, Precision of_values,
                         std::size_t buffer_limit, std::size_t of_members)
    : precision(of_values),
      last_axis(grid.Dimensions() - 1),
      members(of_members),
      plane_bytes(grid.PointsAcross() * BytesOf(precision)),
      own_bytes(members * plane_bytes * communicator.SlabOf(grid.Points(last_axis)).count),
      pieces{plane_bytes * communicator.ShareOf(grid.Points(last_axis)), Pieces::Fitting(buffer_limit, plane_bytes)} {
  if (members > 1) pieces = {own_bytes};
}

std::size_t PointLayout::OwnBytesOf(std::size_t piece) const {
  return std::min(pieces.BytesOf(piece), own_bytes - std::min(own_bytes, piece * pieces.piece_bytes));
}

}  // namespace nablacl::spectral
