#include "run/modes.hpp"

#include <algorithm>
#include <cmath>

namespace nablacl::run {
namespace {

/// How one axis of a Spectrum numbers its modes.
struct ModeAxis {
  ModeAxis(const Grid& grid, int axis)
      : period(static_cast<int>(grid.Points(axis)) * (grid.HasWalls(axis) ? 2 : 1)),
        one_sided(axis == 0 || grid.HasWalls(axis)),
        has_nyquist(!grid.IsChebyshev(axis)) {}

  int AllModes() const { return one_sided ? period / 2 + (has_nyquist ? 1 : 0) : period; }
  int ModeAt(int index, int extent) const { return one_sided || 2 * index <= extent ? index : index - extent; }
  /// Its one coefficient stands for both signs.
  bool IsNyquist(int mode) const { return 2 * std::abs(mode) == period; }

  int period;  ///< points, counting the mirror image beyond a wall
  bool one_sided;
  bool has_nyquist;  ///< N points hold the polynomials below degree N
};

/// Along one axis, where a mode of the new grid comes from. Both count among those that are held.
struct Link {
  std::size_t from;
  std::size_t to;
  double share;
};

std::vector<Link> Links(int axis, const Spectrum& from, const ModeAxis& source, const Spectrum& to,
                        const ModeAxis& target) {
  const std::vector<int> held = from.Indices(axis), wanted = to.Indices(axis);
  std::vector<Link> links;
  const auto link = [&](std::size_t index, int mode, double share) {
    const auto place = std::ranges::lower_bound(wanted, mode < 0 ? mode + target.period : mode) - wanted.begin();
    links.push_back({index, static_cast<std::size_t>(place), share});
  };
  for (std::size_t index = 0; index < held.size(); ++index) {
    const int mode = source.ModeAt(held[index], from.modes.at(axis));
    if (source.IsNyquist(mode) && target.period > source.period) {
      link(index, mode, 0.5);
      if (!source.one_sided) link(index, -mode, 0.5);
    } else if (2 * std::abs(mode) < target.period || (target.period == source.period && target.IsNyquist(mode))) {
      link(index, mode, 1);
    }
  }
  return links;
}

}  // namespace

Spectrum Regrid(const Spectrum& spectrum, const Grid& from, const Grid& to) {
  Spectrum result{.share = spectrum.share};
  std::array<std::vector<Link>, 3> links;
  for (int axis = 0; axis < 3; ++axis) {
    result.modes.at(axis) = ModeAxis(to, axis).AllModes();
    links.at(axis) = Links(axis, spectrum, {from, axis}, result, {to, axis});
  }
  result.values.resize(result.Count());
  const std::size_t old_x = spectrum.Indices(0).size(), old_y = spectrum.Indices(1).size();
  const std::size_t new_x = result.Indices(0).size(), new_y = result.Indices(1).size();
  for (const Link& z : links[2]) {
    for (const Link& y : links[1]) {
      const auto* const source = spectrum.values.data() + (z.from * old_y + y.from) * old_x;
      auto* const target = result.values.data() + (z.to * new_y + y.to) * new_x;
      for (const Link& x : links[0]) target[x.to] = source[x.from] * (x.share * y.share * z.share);
    }
  }
  return result;
}

}  // namespace nablacl::run
