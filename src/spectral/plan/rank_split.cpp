#include "spectral/plan/rank_split.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "nablacl/core/error.hpp"

namespace nablacl::spectral {

// The split depends on neither the engine nor the number of points, so that all spectra of a box are split alike.
RankSplit::RankSplit(const Grid& grid, Precision precision, int rank, int ranks) {
  if (ranks == 1) return;
  const int axis = grid.Dimensions() - 2;
  if (axis < 0) throw InputError(fmt::format("a 1-D grid runs on one rank, not on {}", ranks));
  constexpr int kRunBytes = 128;  // of neighbouring x modes: a cache line
  modes = {.axis = axis,
           .is_signed = axis == 1 && !grid.HasWalls(axis),
           .run = axis == 0 ? kRunBytes / static_cast<int>(2 * BytesOf(precision)) : 1,
           .rank = rank,
           .ranks = ranks};
  link = Link::kExchange;
}

int RankSplit::PointShare(const Band& band) const {
  return band.dimensions == 1 ? 1 : static_cast<int>(CeilDivide(band[band.dimensions - 1].points, Ranks()));
}

Layout::Extents RankSplit::ModeShareOf(Layout::Extents all, int lanes) const {
  if (IsAlone()) return all;
  if (modes.axis == 0) {
    all.cells = RoundUp(static_cast<int>(CeilDivide(all.cells, Ranks())), modes.run / lanes);
    return all;
  }
  // Rank 0 is dealt modes first, but mode 0 has only one sign, so rank 1 may hold more.
  ModeShare first = modes, second = modes;
  first.rank = 0;
  second.rank = 1;
  all.y = static_cast<int>(std::max(first.Indices(1, all.y).size(), second.Indices(1, all.y).size()));
  return all;
}

std::size_t RankSplit::OwnRows(const Band& band) const {
  return band.dimensions == 3 ? modes.Indices(1, band[1].modes).size() : 1;
}

int RankSplit::WidestTile() const { return !IsAlone() && modes.axis == 0 ? modes.run : 16; }

Layout::Order RankSplit::BlockOrder(Layout::Order order, Layout::Index last_axis) const {
  if (IsAlone()) return order;
  std::erase(order, last_axis);
  order.insert(std::ranges::find(order, Layout::Index::kField), last_axis);
  return order;
}

}  // namespace nablacl::spectral
