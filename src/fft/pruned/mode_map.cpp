#include "fft/pruned/mode_map.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

#include "core/arithmetic.hpp"
#include "line/radices.hpp"

namespace nablacl::fft::pruned {
namespace {

constexpr std::size_t kLongestAxis = 2048, kMostPoints = std::size_t{1} << 30, kMostModes = std::size_t{1} << 28;

/// How a coefficient enters a place. An entry of the tables is four times the mode's number plus this.
enum Sense { kPlain, kConjugate, kRealPart };

struct Placed {
  std::array<int, 3> place;
  int entry;
};

/// A shape of two axes has no y, so that it has many planes to share out.
AxisIndex AxisOf(const PrunedFftSpec& spec, std::size_t listed) {
  return listed + 1 == spec.shape.size() ? kX : static_cast<AxisIndex>(listed);
}

std::string NameOfMode(const PrunedFftSpec& spec, std::size_t mode) {
  return fmt::format("mode {} ({})", mode, fmt::join(spec.modes[mode] | std::views::take(spec.shape.size()), ", "));
}

void CheckSpec(const PrunedFftSpec& spec) {
  if (spec.shape.empty() || spec.shape.size() > 3)
    throw InputError(fmt::format("a pruned FFT has one to three axes, not {}", spec.shape.size()));
  std::size_t points = 1;
  for (const std::size_t length : spec.shape) {
    if (length == 0 || length > kLongestAxis)
      throw InputError(fmt::format("a pruned FFT takes 1 to {} points on an axis, not {}", kLongestAxis, length));
    if (!line::IsSmooth(static_cast<int>(length))) {
      throw InputError(
          fmt::format("the length {} has a prime factor above 13, which a pruned FFT does not take; try {}", length,
                      NextFastSize(length)));
    }
    points *= length;
  }
  if (points > kMostPoints || spec.modes.size() > kMostModes)
    throw InputError("a pruned FFT takes up to 2^30 points and 2^28 modes");
  if (spec.precision == Precision::kHalf) throw InputError("a pruned FFT is in single or double precision, not half");
  if (spec.modes.empty()) throw InputError("the pruned FFT has no modes");
  if (spec.batch == 0) throw InputError("the pruned FFT's batch is 0");
  if (spec.band_distance != 0 && spec.band_distance < spec.modes.size()) {
    throw InputError(
        fmt::format("bands of {} modes overlap at a distance of {}", spec.modes.size(), spec.band_distance));
  }
}

std::vector<Placed> PlaceModes(const PrunedFftSpec& spec) {
  std::vector<Placed> placed;
  for (std::size_t mode = 0; mode < spec.modes.size(); ++mode) {
    std::array<int, 3> place{}, opposite{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const int index = spec.modes[mode][axis],
                length = axis < spec.shape.size() ? static_cast<int>(spec.shape[axis]) : 1;
      if (index <= -length || index >= length) {
        throw InputError(
            fmt::format("{} lies outside the box of {} points", NameOfMode(spec, mode), fmt::join(spec.shape, " x ")));
      }
      if (axis >= spec.shape.size()) continue;
      place[AxisOf(spec, axis)] = (length + index) % length;
      opposite[AxisOf(spec, axis)] = (length - index) % length;
    }
    const int entry = 4 * static_cast<int>(mode);
    placed.push_back({place, entry + (spec.real && place == opposite ? kRealPart : kPlain)});
    if (spec.real && place != opposite) placed.push_back({opposite, entry + kConjugate});
  }
  return placed;
}

/// The first place and the length of the shortest stretch that holds all modes.
std::pair<int, int> StretchOf(const std::vector<Placed>& placed, AxisIndex axis, int length) {
  std::vector<bool> is_used(length);
  for (const Placed& mode : placed) is_used[mode.place[axis]] = true;
  std::pair stretch(0, length);
  for (int place = 0, gap = 0; place < 2 * length; ++place) {
    if (is_used[place % length] && length - gap < stretch.second) stretch = {place % length, length - gap};
    gap = is_used[place % length] ? 0 : gap + 1;
  }
  return stretch;
}

}  // namespace

ModeMap::ModeMap(const PrunedFftSpec& spec, bool for_cores) {
  CheckSpec(spec);
  for (std::size_t axis = 0; axis < spec.shape.size(); ++axis)
    lengths[AxisOf(spec, axis)] = static_cast<int>(spec.shape[axis]);
  const std::vector<Placed> placed = PlaceModes(spec);
  Extents& e = extents;
  e.modes = static_cast<int>(spec.modes.size());
  std::tie(e.x_first, e.x_count) = StretchOf(placed, kX, lengths[kX]);
  std::tie(e.z_first, e.z_count) = StretchOf(placed, kZ, lengths[kZ]);
  // An odd pitch spreads a line over a CPU's cache. A GPU wants whole accesses.
  const auto pitch = [&](int count) { return for_cores ? count | 1 : RoundUp(count, 4); };
  e.x_pitch = pitch(e.x_count);

  std::vector<cl_int> stick_at(static_cast<std::size_t>(lengths[kY]) * e.x_pitch, -1);
  const auto stick_of = [&](const Placed& mode) -> cl_int& {
    return stick_at[mode.place[kY] * e.x_pitch + (mode.place[kX] - e.x_first + lengths[kX]) % lengths[kX]];
  };
  for (const Placed& mode : placed) stick_of(mode) = 0;
  // A core reads a column's sticks in turn. On a GPU, neighbouring columns read theirs at once.
  for (int n = 0; n < std::ssize(stick_at); ++n) {
    cl_int& stick = stick_at[for_cores ? n % lengths[kY] * e.x_pitch + n / lengths[kY] : n];
    if (stick == 0) stick = e.sticks++;
  }
  e.stick_pitch = pitch(e.sticks);

  tables.assign(static_cast<std::size_t>(e.z_count) * e.sticks, -1);
  for (const Placed& mode : placed) {
    const int z = (mode.place[kZ] - e.z_first + lengths[kZ]) % lengths[kZ];
    cl_int& entry = tables[for_cores ? stick_of(mode) * e.z_count + z : z * e.sticks + stick_of(mode)];
    if (entry >= 0) {
      throw InputError(fmt::format(
          "{} and {} are {} in a box of {} points", NameOfMode(spec, entry / 4), NameOfMode(spec, mode.entry / 4),
          entry % 4 == mode.entry % 4 ? "the same" : "opposites, of which a real plan takes only one,",
          fmt::join(spec.shape, " x ")));
    }
    entry = mode.entry;
  }
  tables.append_range(stick_at);
}

}  // namespace nablacl::fft::pruned
