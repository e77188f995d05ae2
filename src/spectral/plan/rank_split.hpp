#pragma once

#include <cstddef>
#include <vector>

#include "nablacl/core/precision.hpp"
#include "nablacl/spectral/spectrum.hpp"
#include "spectral/basis/band.hpp"
#include "spectral/plan/layout.hpp"

namespace nablacl::spectral {

/// How a grid is split over ranks. One rank alone is the simplest case of it, so callers rarely need to ask.
///
/// At the points, each rank has a slab along the last axis. In Fourier space it has whole columns along that axis,
/// chosen by their mode along the axis before. The array between the two views has a block for each rank.
struct RankSplit {
  /// How a block gets from one rank to another.
  enum class Link {
    kNone,          ///< there is one rank
    kExchange,      ///< it is sent
    kSharedMemory,  ///< it stays where it is, in a buffer that all ranks read and write
  };

  RankSplit() = default;
  /// With exchanges. Throws InputError for a 1-D grid on several ranks.
  RankSplit(const Grid& grid, Precision precision, int rank, int ranks);

  int Ranks() const { return modes.ranks; }
  bool IsAlone() const { return link == Link::kNone; }
  bool Exchanges() const { return link == Link::kExchange; }
  bool SharesBlocks() const { return link == Link::kSharedMemory; }

  /// The points along the last axis that each rank has room for. The last ranks may use fewer.
  int PointShare(const Band& band) const;
  /// Of an array of all modes, the part that each rank has room for. A cell holds `lanes` modes.
  Layout::Extents ModeShareOf(Layout::Extents all, int lanes) const;
  /// How many y modes this rank has of a 3-D band. Otherwise 1.
  std::size_t OwnRows(const Band& band) const;
  /// The most x modes in a cell or a tile, neither of which can belong to two ranks.
  int WidestTile() const;
  /// The order of the indices in a block. On several ranks `last_axis` goes outside the fields, so that a few planes
  /// or rows of all fields are sent in few runs.
  Layout::Order BlockOrder(Layout::Order order, Layout::Index last_axis) const;

  ModeShare modes;
  Link link = Link::kNone;
};

}  // namespace nablacl::spectral
