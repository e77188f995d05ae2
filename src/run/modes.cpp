#include "run/modes.hpp"

#include <algorithm>
#include <cmath>

namespace nablacl::run {
namespace {

/// How one axis of a Spectrum numbers its modes.
struct ModeAxis {
  ModeAxis(const Grid& grid, int axis)
      : period(static_cast<int>(grid.Points(axis)) * (grid.HasWalls(axis) ? 2 : 1)),
        one_sided(axis == 0 || grid.HasWalls(axis)) {}

  int AllModes() const { return one_sided ? period / 2 + 1 : period; }
  int ModeAt(int index, int extent) const { return one_sided || 2 * index <= extent ? index : index - extent; }
  /// Its one coefficient stands for both signs.
  bool IsNyquist(int mode) const { return 2 * std::abs(mode) == period; }

  int period;  ///< points, counting the mirror image beyond a wall
  bool one_sided;
};

/// Along one axis, where a mode of the new grid comes from.
struct Link {
  std::size_t from;
  std::size_t to;
  double share;
};

std::vector<Link> Links(const ModeAxis& source, int extent, const ModeAxis& target) {
  std::vector<Link> links;
  const auto link = [&](int index, int mode, double share) {
    links.push_back(
        {static_cast<std::size_t>(index), static_cast<std::size_t>(mode < 0 ? mode + target.period : mode), share});
  };
  for (int index = 0; index < extent; ++index) {
    const int mode = source.ModeAt(index, extent);
    if (source.IsNyquist(mode) && target.period > source.period) {
      link(index, mode, 0.5);
      if (!source.one_sided) link(index, -mode, 0.5);
    } else if (2 * std::abs(mode) < target.period || (target.period == source.period && target.IsNyquist(mode))) {
      link(index, mode, 1);
    }
  }
  return links;
}

struct ShellTerm {
  double squared_wavenumber;  ///< in shell widths
  double weight;              ///< how many modes the coefficient stands for
};

std::vector<ShellTerm> ShellTerms(const Grid& grid, int axis, int extent) {
  const ModeAxis modes(grid, axis);
  const double unit = axis < grid.Dimensions() ? grid.Fundamental(axis) / ShellWidth(grid) : 0;
  std::vector<ShellTerm> terms;
  for (int index = 0; index < extent; ++index) {
    const int mode = modes.ModeAt(index, extent);
    terms.push_back({std::pow(mode * unit, 2), modes.one_sided && mode != 0 && !modes.IsNyquist(mode) ? 2.0 : 1.0});
  }
  return terms;
}

}  // namespace

Spectrum Regrid(const Spectrum& spectrum, const Grid& from, const Grid& to) {
  Spectrum result;
  std::array<std::vector<Link>, 3> links;
  for (int axis = 0; axis < 3; ++axis) {
    result.modes.at(axis) = ModeAxis(to, axis).AllModes();
    links.at(axis) = Links({from, axis}, spectrum.modes.at(axis), {to, axis});
  }
  result.values.resize(std::size_t{1} * result.modes[0] * result.modes[1] * result.modes[2]);
  for (const Link& z : links[2]) {
    for (const Link& y : links[1]) {
      const auto* const source = &spectrum.values[(z.from * spectrum.modes[1] + y.from) * spectrum.modes[0]];
      auto* const target = &result.values[(z.to * result.modes[1] + y.to) * result.modes[0]];
      for (const Link& x : links[0]) target[x.to] = source[x.from] * (x.share * y.share * z.share);
    }
  }
  return result;
}

double ShellWidth(const Grid& grid) {
  double width = grid.TotalPoints() == 1 ? grid.Fundamental(0) : 0;
  for (int axis = 0; axis < grid.Dimensions(); ++axis) {
    if (grid.Points(axis) > 1) width = std::max(width, grid.Fundamental(axis));
  }
  return width;
}

void AddShellEnergy(const Spectrum& spectrum, const Grid& grid, std::vector<double>& shells) {
  const std::vector<ShellTerm> along_x = ShellTerms(grid, 0, spectrum.modes[0]);
  const std::vector<ShellTerm> along_y = ShellTerms(grid, 1, spectrum.modes[1]);
  const double scale = 0.5 / ShellWidth(grid);
  auto coefficient = spectrum.values.begin();
  for (const ShellTerm& z : ShellTerms(grid, 2, spectrum.modes[2])) {
    for (const ShellTerm& y : along_y) {
      for (const ShellTerm& x : along_x) {
        const double radius = std::sqrt(x.squared_wavenumber + y.squared_wavenumber + z.squared_wavenumber);
        const std::size_t shell = (static_cast<std::size_t>(2 * radius) + 1) / 2;  // rounds, without a library call
        if (shell >= shells.size()) shells.resize(shell + 1);
        shells[shell] += scale * x.weight * y.weight * z.weight * std::norm(*coefficient++);
      }
    }
  }
}

}  // namespace nablacl::run
