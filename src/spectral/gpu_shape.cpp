#include "spectral/gpu_shape.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "nablacl/core/text.hpp"

namespace nablacl::spectral {
namespace {

constexpr int kBankBytes = 128;      // what local memory serves at once
constexpr int kRegisterBytes = 768;  // of a work-item's registers, the share that data may fill
constexpr int kMostElements = 64;

/// As many as keep the data in registers, but no more than save an exchange.
int PreferredElements(const Setup& setup, int length, int fields) {
  const int room = kRegisterBytes / (std::max(fields, 1) * 2 * static_cast<int>(setup.RealBytes()));
  if (room < 8) return 4;
  return room >= 32 && ShareLine(length, 16).radices.size() < ShareLine(length, 8).radices.size() ? 16 : 8;
}

/// Gives up speed step by step until the group fits: whole-number exchanges first, then lines, then registers.
std::optional<GroupShape> Fit(const Setup& setup, int length, int fields, FusedTuning::Pass wish, bool is_column,
                              const std::function<int(int threads)>& preferred_lines) {
  const std::size_t most_items = std::min(
      {setup.device.max_work_group_size, setup.device.max_work_item_sizes[0], setup.device.max_work_item_sizes[1]});
  for (int elements = wish.elements > 0 ? wish.elements : PreferredElements(setup, length, fields);
       elements <= kMostElements; elements *= 2) {
    GroupShape shape{.length = length, .line = ShareLine(length, elements), .real_bytes = setup.RealBytes()};
    for (shape.lines = wish.lines > 0 ? wish.lines : preferred_lines(shape.line.threads); shape.lines > 0;
         shape.lines /= 2) {
      if (static_cast<std::size_t>(shape.lines) * shape.line.threads > most_items) continue;
      shape.interleave = is_column ? shape.lines : 1;
      for (shape.parts = 1; shape.parts <= 2; ++shape.parts) {
        // The compiler takes a little local memory for itself.
        if (shape.LocalBytes() + 64 <= setup.device.local_memory_bytes) return shape;
      }
    }
  }
  return std::nullopt;
}

}  // namespace

Padding GroupShape::PaddingOf(int span, int radix) const {
  // A stage writes runs of `span` elements, `span * radix` apart. Gaps move the runs onto different banks.
  const int per_bank_row = kBankBytes * parts / (2 * static_cast<int>(real_bytes) * interleave), block = span * radix;
  if (span >= per_bank_row || radix % 2 == 1) return {block, 0};
  return {block * std::max(1, per_bank_row / block), span};
}

int GroupShape::TilePairs() const {
  int elements = length;
  for (const std::vector<int>& radices : {line.radices, std::vector(line.radices.rbegin(), line.radices.rend())}) {
    int span = 1;
    for (std::size_t stage = 0; stage + 1 < radices.size(); span *= radices[stage++]) {
      const Padding padding = PaddingOf(span, radices[stage]);
      elements = std::max(elements, length + length / padding.every * padding.size);
    }
  }
  return static_cast<int>(CeilDivide(std::size_t{1} * elements * interleave, parts));
}

std::optional<GroupShape> ShapeColumns(const Setup& setup, const Band& band, int axis, int fields,
                                       FusedTuning::Pass wish) {
  constexpr int kMostSplit = 8, kSectorBytes = 32;
  wish.lines = std::min(wish.lines, setup.tile);
  const int length = band[axis].length,
            fewest_lines = std::min(kSectorBytes / static_cast<int>(setup.CellBytes()), setup.tile);
  std::optional<GroupShape> shape;
  for (int split = std::max(wish.split, 1); split <= kMostSplit && split < length; ++split) {
    if (length % split != 0) continue;
    std::optional<GroupShape> fitted = Fit(setup, length / split, fields, wish, true, [&](int threads) {
      const int most_items = fields > 1 ? 512 : 1024;
      int lines = setup.tile;
      while (lines > fewest_lines && lines * threads > most_items) lines /= 2;
      return lines;
    });
    if (!fitted) continue;
    shape = fitted;
    shape->split = split;
    if (shape->lines >= (wish.lines > 0 ? wish.lines : fewest_lines)) break;
  }
  return shape;
}

std::optional<GroupShape> ShapeRows(const Setup& setup, const Band& band, int fields) {
  std::optional<GroupShape> shape = Fit(setup, RowLength(band), fields, setup.tuning.rows, false, [&](int threads) {
    constexpr int kItems = 64;
    return band.dimensions == 1 ? 1 : std::max(1, kItems / threads);
  });
  if (shape) shape->batch = std::max(setup.tuning.rows.split, 1);
  return shape;
}

std::string WhyNotOnGpu(const Setup& setup, const Band& band) {
  for (int axis = 0; axis < band.dimensions; ++axis) {
    if (axis == 0 ? ShapeRows(setup, band, 1) : ShapeColumns(setup, band, axis, 1, {})) continue;
    return fmt::format("a line of {} points along {} does not fit the device's {} of local memory", band[axis].points,
                       AxisName(axis), FormatBytes(static_cast<double>(setup.device.local_memory_bytes)));
  }
  return "";
}

}  // namespace nablacl::spectral
