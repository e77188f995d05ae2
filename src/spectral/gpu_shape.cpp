#include "spectral/gpu_shape.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "nablacl/core/text.hpp"

namespace nablacl::spectral {
namespace {

constexpr int kBankBytes = 128;                 // what local memory serves at once
constexpr int kRegisterBytes = 768;             // of a work-item's registers, the share that data may fill
constexpr int kGroupRegisterBytes = 192 << 10;  // the same for a work-group
constexpr int kMostElements = 64;
constexpr int kMostRowParts = 8;

/// A small grid cannot fill the device, so its time is that of one work-item: short is better than frugal.
bool IsSmall(const Band& band) { return band.TotalLength() <= (band.dimensions == 3 ? 1 << 18 : 1 << 17); }

/// The first of the ways to exchange, then of the numbers of lines, then of the elements, that fits the device.
/// Narrower accesses than `full_lines` cost more than exchanging real and imaginary parts in turn.
std::optional<GroupShape> Fit(const Setup& setup, int length, FusedTuning::Pass wish, int full_lines, int most_parts,
                              const std::function<int(int threads)>& preferred_lines) {
  const std::size_t most_items = std::min(
      {setup.device.max_work_group_size, setup.device.max_work_item_sizes[0], setup.device.max_work_item_sizes[1]});
  for (int elements = wish.elements; elements <= kMostElements; elements *= 2) {
    GroupShape shape{.length = length, .line = ShareLine(length, elements), .real_bytes = setup.RealBytes()};
    for (shape.lines = wish.lines > 0 ? wish.lines : preferred_lines(shape.line.threads); shape.lines > 0;
         shape.lines /= 2) {
      if (static_cast<std::size_t>(shape.lines) * shape.line.threads > most_items) continue;
      shape.interleave = full_lines > 0 ? shape.lines : 1;
      const bool is_narrow = shape.lines <= std::max({full_lines, wish.lines, 1});
      for (shape.parts = 1; shape.parts <= (is_narrow ? most_parts : 1); shape.parts *= 2) {
        // The compiler takes a little local memory for itself.
        if (shape.LocalBytes() + 64 <= setup.device.local_memory_bytes) return shape;
      }
    }
  }
  return std::nullopt;
}

/// The most elements of each of `fields` lines that a work-item's registers hold.
int RoomFor(const Setup& setup, int fields) {
  return kRegisterBytes / (std::max(fields, 1) * static_cast<int>(setup.CellBytes()));
}

int StreamingElements(const Setup& setup, int length) {
  constexpr int kItems = 256, kBytes = 256;
  int elements = 8;
  while (elements * setup.CellBytes() < kBytes && length * setup.tile > kItems * elements) elements *= 2;
  // With a factor 3 in the length, a multiple of 3 leaves fewer slots idle.
  return length % 3 != 0 ? elements : std::max(elements * 3 / 4, 12);
}

int HoldingElements(const Setup& setup, const Band& band, int length, int fields) {
  const int room = RoomFor(setup, fields);
  if (IsSmall(band) || room < 8 || (fields > 4 && setup.RealBytes() == 4)) return 4;
  return room >= 32 && length >= (fields == 1 ? 32 * static_cast<int>(setup.CellBytes()) : 1024) ? 16 : 8;
}

int RowElements(const Setup& setup, const Band& band, int fields) {
  const int length = RowLength(band), room = RoomFor(setup, fields);
  if (room < 3) return 8;  // they are stashed anyway
  if (length <= 64 || (IsSmall(band) && length <= 1024) || room < 8 || fields > 8) return 4;
  const auto stages = [&](int elements) { return ShareLine(length, elements).radices.size(); };
  // A long row fills a compute unit by itself, and the fewer its work-items the more registers each may have.
  const bool is_long = length >= 2048 && (room >= 24 || length > 2048) && band.dimensions > 1;
  if (is_long || (!IsSmall(band) && fields > 1 && room >= 32 && stages(16) < stages(8))) return 16;
  return room >= 12 && ShareLine(length, 12).threads * 12 == length && stages(12) <= stages(8) ? 12 : 8;
}

}  // namespace

Padding GroupShape::PaddingOf(int span, int radix) const {
  // A stage writes runs of `span` elements, `span * radix` apart. Gaps move the runs onto different banks.
  const int per_bank_row = kBankBytes * std::min(parts, 2) / (2 * static_cast<int>(real_bytes) * interleave),
            block = span * radix;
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

std::optional<GroupShape> ShapeColumns(const Setup& setup, const Band& band, int axis, int updated,
                                       FusedTuning::Pass wish) {
  constexpr int kMostSplit = 8;
  const int length = band[axis].length, cell_bytes = static_cast<int>(setup.CellBytes());
  // A 3-D pass without an update only moves data, and does that best with whole cache lines and many loads in flight.
  const bool streams = updated == 0 && band.dimensions == 3 && !IsSmall(band);
  const int sector_lines = std::min(32 / cell_bytes, setup.tile),
            full_lines = std::min((streams ? 128 : 64) / cell_bytes, setup.tile);
  wish.lines = std::min(wish.lines, setup.tile);
  if (wish.elements == 0)
    wish.elements = streams ? StreamingElements(setup, length) : HoldingElements(setup, band, length, updated);
  // Groups that update must be small for several to share a compute unit, and overlap their phases.
  const int most_items = updated > 0 ? 2048 / cell_bytes : 512;
  // In 2-D there are few columns, and an update gains more from many groups than from wide ones.
  const bool is_narrow = updated > 0 && band.dimensions == 2;
  const int fewest_lines = is_narrow ? std::min(16 / cell_bytes, setup.tile) : sector_lines;
  const auto preferred_lines = [&](int threads) {
    int lines = IsSmall(band) && band.dimensions == 2 ? sector_lines : setup.tile;
    while (lines > fewest_lines && lines * threads > most_items) lines /= 2;
    return lines;
  };
  std::optional<GroupShape> shape;
  for (int split = std::max(wish.split, 1); split <= kMostSplit && split < length; ++split) {
    const auto fitted =
        length % split == 0 ? Fit(setup, length / split, wish, full_lines, 2, preferred_lines) : std::nullopt;
    if (!fitted) continue;
    shape = fitted;
    shape->split = split;
    if (shape->lines >= (wish.lines > 0 ? wish.lines : is_narrow ? 1 : sector_lines)) break;
  }
  return shape;
}

std::optional<GroupShape> ShapeRows(const Setup& setup, const Band& band, int fields) {
  FusedTuning::Pass wish = setup.tuning.rows;
  if (wish.elements == 0) wish.elements = RowElements(setup, band, fields);
  std::optional<GroupShape> shape = Fit(setup, RowLength(band), wish, 0, kMostRowParts, [&](int threads) {
    constexpr int kItems = 64;
    return band.dimensions == 1 ? 1 : std::max(1, kItems / threads);
  });
  if (!shape) return shape;
  const std::size_t item_bytes = fields * setup.CellBytes() * shape->line.slots;
  shape->stashes =
      fields > 1 && (item_bytes > kRegisterBytes * 4 / 3 || item_bytes * shape->line.threads > kGroupRegisterBytes);
  shape->batch = shape->stashes ? 1 : wish.split > 0 ? wish.split : shape->line.slots <= 4 ? 6 : 3;
  return shape;
}

bool ChainsOnGpu(const Setup& setup, const Band& band, int next_fields) {
  // The chained pass takes its fields in turn, which pays only while launches or cache misses cost more.
  const bool is_short = band.TotalLength() <= (band.dimensions == 3     ? 1 << 24
                                               : setup.RealBytes() == 4 ? 1 << 20
                                                                        : 1 << 18);
  return setup.tuning.chain.value_or(
      is_short && (next_fields == 1 || band.dimensions == 2 || (setup.RealBytes() == 4 && next_fields <= 6)));
}

std::string WhyNotOnGpu(const Setup& setup, const Band& band) {
  for (int axis = 0; axis < band.dimensions; ++axis) {
    if (axis == 0 ? ShapeRows(setup, band, 1) : ShapeColumns(setup, band, axis, 0, {})) continue;
    return fmt::format("a line of {} points along {} does not fit the device's {} of local memory", band[axis].points,
                       AxisName(axis), FormatBytes(static_cast<double>(setup.device.local_memory_bytes)));
  }
  return "";
}

}  // namespace nablacl::spectral
