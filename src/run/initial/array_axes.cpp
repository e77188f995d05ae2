#include "run/initial/array_axes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <regex>
#include <set>

#include "nablacl/core/error.hpp"
#include "nablacl/core/text.hpp"

namespace nablacl::run {
namespace {

using Shape = std::vector<std::size_t>;

/// What each axis of an array stands for: 0, 1 or 2 for x, y or z, or one of these.
using Roles = std::vector<int>;
constexpr int kUnknown = -1, kComponent = -2, kTime = -3, kComplexPart = -4;

int RoleNamed(const std::string& name) {
  // Such as x, nx, x_c, xC and dim_x.
  const auto spatial = [](char axis) { return fmt::format("(n|dim_?)?{0}([cf]|_.*|dim)?", axis); };
  static const std::pair<std::regex, int> kNames[] = {{std::regex("x1|lon|longitude"), 0},
                                                      {std::regex("x2|lat|latitude"), 1},
                                                      {std::regex("x3"), 2},
                                                      {std::regex("n?t|(.*_)?times?(_.*)?|step"), kTime},
                                                      {std::regex("components?"), kComponent},
                                                      {std::regex("ri|re_?im|.*complex"), kComplexPart},
                                                      {std::regex(spatial('x')), 0},
                                                      {std::regex(spatial('y')), 1},
                                                      {std::regex(spatial('z')), 2}};
  for (const auto& [pattern, role] : kNames) {
    if (std::regex_match(Lowercase(name), pattern)) return role;
  }
  return kUnknown;
}

class Arranger {
 public:
  Arranger(const io::StoredArray& array, const std::vector<std::string>& names, const Grid& grid, bool any_size)
      : array_(array), shape_(array.shape), axes_(array.axes), grid_(grid), any_size_(any_size) {
    constexpr std::size_t kMostAxes = 7;
    if (shape_.size() > kMostAxes || std::ranges::count(shape_, 0) > 0) RefuseShape("");
    if (!names.empty() && names.size() != shape_.size()) {
      throw InputError(fmt::format("'axes' names {} axes, but {}", names.size(), Subject()));
    }
    axes_.resize(shape_.size());
    for (std::size_t index = 0; index < shape_.size(); ++index) {
      io::StoredAxis& axis = axes_[index];
      if (!names.empty()) axis.meaning = names[array.is_matlab ? names.size() - 1 - index : index];
      named_.push_back(RoleNamed(axis.meaning.empty() ? axis.name : axis.meaning));
      if (axis.name.empty()) axis.name = axis.meaning;
    }
    CheckNames();
  }

  Arrangement Arrange() const {
    const std::vector<Roles> readings = Readings();
    std::vector<Roles> fitting;
    std::ranges::copy_if(readings, std::back_inserter(fitting), [&](const Roles& roles) { return Fits(roles); });
    if (readings.empty()) RefuseShape(", and for a vector one more axis of components");
    if (fitting.empty() && !any_size_) RefuseSize(readings.front());
    const std::vector<Roles>& possible = fitting.empty() ? readings : fitting;
    if (array_.is_matlab && possible.size() > 1) {
      throw InputError(fmt::format(
          "{}, and MATLAB has no one order of axes; set 'axes': {} if it comes from meshgrid, or {} from ndgrid",
          Subject(), grid_.Dimensions() == 3 ? "[y, x, z]" : "[y, x]",
          grid_.Dimensions() == 3 ? "[x, y, z]" : "[x, y]"));
    }
    const Roles& roles = possible.front();
    if (fitting.empty() && LooksTransposed(roles)) {
      RefuseShape("; it looks transposed, so transpose it, or give its order in 'axes'");
    }
    Arrangement arrangement;
    for (int axis = 0; axis < grid_.Dimensions(); ++axis) {
      arrangement.axes.push_back(Along(roles, axis));
      CheckCoordinates(arrangement.axes.back(), axis);
    }
    for (std::size_t index = 0; index < roles.size(); ++index) {
      if (roles[index] < 0 && shape_[index] > 1) arrangement.components = index;
    }
    return arrangement;
  }

 private:
  std::string Subject() const {
    std::vector<std::string> sizes;
    for (std::size_t index = 0; index < shape_.size(); ++index) {
      const bool has_name = index < axes_.size() && !axes_[index].name.empty();
      sizes.push_back(fmt::format("{}{}", has_name ? axes_[index].name + ": " : "", shape_[index]));
    }
    if (array_.is_matlab) std::ranges::reverse(sizes);
    return fmt::format("the array has the shape ({})", fmt::join(sizes, ", "));
  }

  [[noreturn]] void RefuseShape(std::string_view advice) const {
    Shape wanted;
    for (int axis = grid_.Dimensions() - 1; axis >= 0; --axis) wanted.push_back(grid_.Points(axis));
    throw InputError(
        fmt::format("{}, but the grid needs ({}), with x last{}", Subject(), fmt::join(wanted, ", "), advice));
  }

  [[noreturn]] void RefuseSize(const Roles& roles) const {
    Shape points, wanted;
    bool has_end_points = true;
    for (int axis = 0; axis < grid_.Dimensions(); ++axis) {
      const Arrangement::Axis along = Along(roles, axis);
      CheckCoordinates(along, axis);
      points.push_back(along.points);
      wanted.push_back(grid_.Points(axis));
      has_end_points = has_end_points && points.back() == wanted.back() + 1;
    }
    RefuseShape(std::ranges::is_permutation(points, wanted) && LooksTransposed(roles)
                    ? "; transpose it, or give its order in 'axes'"
                : has_end_points ? "; leave out the end point of each axis"
                                 : "; set 'resample: true' if it is the same box at another resolution");
  }

  /// Refuses axes that a field cannot have, and drops the roles of those that the grid does not need.
  void CheckNames() {
    std::set<int> spatial;
    for (std::size_t index = 0; index < shape_.size(); ++index) {
      const int role = named_[index];
      if (shape_[index] == 1) continue;
      if (role == kTime)
        throw InputError(Subject() + ", so it holds several times; choose one with 'time', or save that alone");
      if (role == kComplexPart) throw InputError(Subject() + "; save complex numbers, not an axis of their parts");
      if (role >= 0 && !spatial.insert(role).second) {
        throw InputError(
            fmt::format("{}, with two axes along {}; say what they are in 'axes'", Subject(), AxisName(role)));
      }
    }
    for (std::size_t index = 0; index < shape_.size(); ++index) {
      int& role = named_[index];
      if (role < 0) continue;
      if (std::ssize(spatial) == grid_.Dimensions()) {
        // A plane in x and z serves a 2-D grid as x and y.
        role = shape_[index] == 1 ? kComponent : static_cast<int>(std::distance(spatial.begin(), spatial.find(role)));
      } else if (role >= grid_.Dimensions()) {
        if (shape_[index] > 1) RefuseShape("");
        role = kComponent;
      }
    }
  }

  /// Each way to give the grid's remaining axes to the array's unnamed ones, with components in front first.
  std::vector<Roles> Readings() const {
    std::vector<int> missing;
    for (int axis = grid_.Dimensions() - 1; axis >= 0; --axis) {
      if (std::ranges::count(named_, axis) == 0) missing.push_back(axis);
    }
    const auto unnamed = std::ranges::count(named_, kUnknown);
    if (unnamed < std::ssize(missing)) return {};
    std::vector<int> picks(unnamed, kUnknown);  // indices into `missing`
    std::iota(picks.end() - std::ssize(missing), picks.end(), 0);
    std::vector<Roles> readings;
    std::set<Roles> seen;
    do {
      Roles roles = named_, order, telling;
      auto pick = picks.begin();
      for (std::size_t index = 0; index < roles.size(); ++index) {
        if (named_[index] == kUnknown) {
          if (*pick >= 0) order.push_back(*pick);
          roles[index] = *pick < 0 ? kComponent : missing[*pick];
          ++pick;
        }
        if (shape_[index] > 1) telling.push_back(roles[index]);
      }
      const bool is_ordered = array_.is_matlab || std::ranges::is_sorted(order);
      if (is_ordered && HasSoundComponents(roles) && seen.insert(telling).second) readings.push_back(roles);
    } while (std::ranges::next_permutation(picks).found);
    return readings;
  }

  /// An extra axis of one is a time or a column. One of two or three may count components: first or last, unless names
  /// leave no doubt.
  bool HasSoundComponents(const Roles& roles) const {
    int extra = 0;
    for (std::size_t index = 0; index < roles.size(); ++index) {
      if (roles[index] >= 0 || shape_[index] == 1) continue;
      const auto is_guess = [&](std::size_t other) { return roles[other] >= 0 && named_[other] == kUnknown; };
      bool before = false, after = false;
      for (std::size_t other = 0; other < roles.size(); ++other) (other < index ? before : after) |= is_guess(other);
      if (shape_[index] > 3 || ++extra > 1 || (before && after && named_[index] == kUnknown)) return false;
    }
    return true;
  }

  Arrangement::Axis Along(const Roles& roles, int axis) const {
    const std::size_t stored = std::ranges::find(roles, axis) - roles.begin();
    const std::vector<double>& coordinates = axes_[stored].coordinates;
    if (coordinates.size() < 2) return {stored, shape_[stored]};
    const double span = coordinates.back() - coordinates.front(), length = grid_.Length(axis);
    const bool repeats = !grid_.HasWalls(axis) && std::abs(std::abs(span) - length) <= Tolerance(coordinates, axis);
    return {stored, shape_[stored] - (repeats ? 1 : 0), span < 0};
  }

  bool Fits(const Roles& roles) const {
    for (int axis = 0; axis < grid_.Dimensions(); ++axis) {
      if (Along(roles, axis).points != grid_.Points(axis)) return false;
    }
    return true;
  }

  /// Whether two unnamed axes would suit the grid better if they were swapped: they would have its proportions, or the
  /// one with more points would lie along the side that is longer and has more points in the grid.
  bool LooksTransposed(const Roles& roles) const {
    for (int a = 0; a < grid_.Dimensions(); ++a) {
      for (int b = 0; b < grid_.Dimensions(); ++b) {
        const Arrangement::Axis p = Along(roles, a), q = Along(roles, b);
        if (named_[p.stored] != kUnknown || named_[q.stored] != kUnknown) continue;
        if (p.points >= q.points || grid_.Points(a) <= grid_.Points(b)) continue;
        if (p.points * grid_.Points(a) == q.points * grid_.Points(b) || grid_.Length(a) > grid_.Length(b)) return true;
      }
    }
    return false;
  }

  /// It allows for coordinates that were rounded in print or to single precision.
  double Tolerance(const std::vector<double>& coordinates, int axis) const {
    const double spacing = grid_.Length(axis) / static_cast<double>(coordinates.size());
    return std::min(0.01 * spacing + 2e-7 * (std::abs(grid_.Origin(axis)) + grid_.Length(axis)), 0.4 * spacing);
  }

  void CheckChebyshevPoints(const std::string& name, const std::vector<double>& coordinates, int axis) const {
    const Grid line({coordinates.size()}, {grid_.Length(axis)}, {grid_.Origin(axis)}, {Basis::kChebyshev});
    for (std::size_t index = 0; index < coordinates.size(); ++index) {
      if (std::abs(coordinates[index] - line.Coordinate(0, index)) <= Tolerance(coordinates, axis)) continue;
      throw InputError(
          fmt::format("the coordinates of '{}' are not the Chebyshev-Gauss points of this box, which run from "
                      "{:.8g} to {:.8g}; interpolate the array to those first",
                      name, line.Coordinate(0, 0), line.Coordinate(0, coordinates.size() - 1)));
    }
  }

  void CheckCoordinates(const Arrangement::Axis& along, int axis) const {
    const std::string& name = axes_[along.stored].name;
    std::vector<double> coordinates = axes_[along.stored].coordinates;
    if (coordinates.size() < 2) return;
    if (along.descends) std::ranges::reverse(coordinates);
    if (grid_.IsChebyshev(axis)) return CheckChebyshevPoints(name, coordinates, axis);
    const double tolerance = Tolerance(coordinates, axis), inset = grid_.HasWalls(axis) ? 0.5 : 0;
    const auto lie_at = [&](double first, double spacing) {
      for (std::size_t index = 0; index < coordinates.size(); ++index) {
        if (!(std::abs(coordinates[index] - first - static_cast<double>(index) * spacing) <= tolerance)) return false;
      }
      return true;
    };
    const double wanted = grid_.Length(axis) / static_cast<double>(along.points);
    if (lie_at(grid_.Origin(axis) + inset * wanted, wanted)) return;
    const double spacing = (coordinates.back() - coordinates.front()) / static_cast<double>(coordinates.size() - 1);
    if (!lie_at(coordinates.front(), spacing)) {
      throw InputError(
          fmt::format("the coordinates of '{}' are not evenly spaced; interpolate the array to the grid first", name));
    }
    throw InputError(
        fmt::format("the coordinates of '{}' are those of another box: along {}, the origin {:.8g} and the length "
                    "{:.8g}, where the grid has {:.8g} and {:.8g}{}",
                    name, AxisName(axis), coordinates.front() - inset * spacing,
                    spacing * static_cast<double>(along.points), grid_.Origin(axis), grid_.Length(axis),
                    grid_.HasWalls(axis) ? "; between walls, points are the centres of cells" : ""));
  }

  const io::StoredArray& array_;
  const Shape& shape_;
  std::vector<io::StoredAxis> axes_;
  const Grid& grid_;
  bool any_size_;
  Roles named_;
};

}  // namespace

Arrangement Arrange(const io::StoredArray& array, const std::vector<std::string>& names, const Grid& grid,
                    bool any_size) {
  return Arranger(array, names, grid, any_size).Arrange();
}

}  // namespace nablacl::run
