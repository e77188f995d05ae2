#include "spectral/plan/gpu_shape.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstdint>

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

/// Sections of columns pay only for few work-items, and only in double precision.
int MostParts(const GroupShape& shape, bool is_row) {
  if (is_row) return kMostRowParts;
  return shape.lines * shape.line.threads <= 512 && shape.real_bytes == 8 ? 4 : 2;
}

/// The first of the ways to exchange, then of the numbers of lines, then of the elements, that fits the device.
/// Narrower accesses than `full_lines` cost more than exchanging real and imaginary parts in turn.
std::optional<GroupShape> Fit(const Setup& setup, int length, FusedTuning::Pass wish, int full_lines, int teams,
                              const std::function<int(int threads)>& preferred_lines) {
  const std::size_t most_items = std::min(
      {setup.device.max_work_group_size, setup.device.max_work_item_sizes[0], setup.device.max_work_item_sizes[1]});
  for (int elements = wish.elements; elements <= kMostElements; elements *= 2) {
    GroupShape shape{.length = length,
                     .teams = teams,
                     .line = line::ShareLine(length, elements, teams),
                     .real_bytes = setup.RealBytes()};
    if (shape.line.radices.empty()) return std::nullopt;
    for (shape.lines = wish.lines > 0 ? wish.lines : preferred_lines(shape.line.threads); shape.lines > 0;
         shape.lines /= 2) {
      if (static_cast<std::size_t>(shape.lines) * shape.line.threads > most_items) continue;
      shape.interleave = full_lines > 0 ? shape.lines : 1;
      const bool is_narrow = shape.lines <= std::max({full_lines, wish.lines, 1});
      const int most_parts = is_narrow ? MostParts(shape, full_lines == 0) : 1;
      for (shape.parts = 1; shape.parts <= most_parts; shape.parts *= 2) {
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
  if (fields == 1) return room >= 32 && length >= 32 * static_cast<int>(setup.CellBytes()) ? 16 : 8;
  // With a factor 3 in the length, radix 16 leaves too many slots idle.
  const bool is_long = length >= 1024 || (band.dimensions == 3 && length >= 512 && length % 3 != 0);
  return room >= 32 && is_long ? 16 : 8;
}

std::size_t StagesOf(int length, int elements, int teams) {
  const std::size_t stages = line::ShareLine(length, elements, teams).radices.size();
  return stages > 0 ? stages : SIZE_MAX;
}

/// Radix 16 pays where it saves a stage, and leaves a work-item no more than 48 numbers.
bool WantsRadix16(const Setup& setup, int length, int fields, int teams) {
  return fields <= 3 && RoomFor(setup, fields) >= 16 && StagesOf(length, 16, teams) < StagesOf(length, 8, teams);
}

/// Teams keep a work-item at six fields, or at three where that lets radix 16 save a stage.
int TeamsFor(const Setup& setup, const Band& band, int length, int fields) {
  if (IsSmall(band) || fields <= 4) return 1;
  const int teams = fields > 6 ? 2 : 1, halved = static_cast<int>(CeilDivide(fields, 2 * teams));
  const bool saves_stage = band.dimensions == 3 && (setup.RealBytes() == 8 || length >= 512) && halved <= 3 &&
                           StagesOf(length, 16, 2 * teams) < StagesOf(length, 8, teams);
  return saves_stage ? 2 * teams : teams;
}

int RowElements(const Setup& setup, const Band& band, int length, int fields, int teams) {
  const int room = RoomFor(setup, fields);
  if (room < 3) return 8;  // they are stashed anyway
  if (length <= 64 || (IsSmall(band) && length <= 1024) || room < 8 || fields > 8) return 4;
  // A long row fills a compute unit by itself, and the fewer its work-items the more registers each may have.
  const bool is_long = length >= 2048 && (room >= 24 || length > 2048);
  if (band.dimensions > 1 && (is_long || (!IsSmall(band) && WantsRadix16(setup, length, fields, teams)))) return 16;
  const bool fits_12 = room >= 12 && line::ShareLine(length, 12, teams).threads * 12 == length;
  return fits_12 && StagesOf(length, 12, teams) <= StagesOf(length, 8, teams) ? 12 : 8;
}

std::optional<GroupShape> FitRows(const Setup& setup, const Band& band, int length, int fields, int teams) {
  const int own_fields = static_cast<int>(CeilDivide(fields, teams));
  FusedTuning::Pass wish = setup.tuning.rows;
  wish.lines *= teams;
  if (wish.elements == 0) wish.elements = RowElements(setup, band, length, own_fields, teams);
  std::optional<GroupShape> shape = Fit(setup, length, wish, 0, teams, [&](int threads) {
    constexpr int kItems = 64;
    return band.dimensions == 1 ? 1 : teams * std::max(1, kItems / teams / threads);
  });
  if (!shape) return shape;
  const std::size_t item_bytes = own_fields * setup.CellBytes() * shape->line.seats;
  if (own_fields > 1 &&
      (item_bytes > kRegisterBytes * 4 / 3 || item_bytes * shape->line.threads * teams > kGroupRegisterBytes))
    shape->stash = own_fields <= 6 ? Stash::kSome : Stash::kAll;
  shape->batch = shape->stash != Stash::kNone ? 1 : wish.split > 0 ? wish.split : shape->line.seats <= 4 ? 6 : 3;
  return shape;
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
  return static_cast<int>(CeilDivide(elements, parts)) * interleave;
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
  // The inverse pass that follows an update wants half a cache line, if that takes no more than 256 work-items.
  const int most_items_up_to_full = is_narrow ? most_items : std::max(most_items, 256);
  const auto preferred_lines = [&](int threads) {
    int lines = IsSmall(band) && band.dimensions == 2 ? sector_lines : setup.tile;
    while (lines > fewest_lines && lines * threads > (lines <= full_lines ? most_items_up_to_full : most_items))
      lines /= 2;
    return lines;
  };
  const int enough_lines = wish.lines > 0 ? wish.lines : is_narrow ? 1 : sector_lines;
  std::optional<GroupShape> shape;
  for (int split = std::max(wish.split, 1); split <= kMostSplit && split < length; ++split) {
    const auto fitted =
        length % split == 0 ? Fit(setup, length / split, wish, full_lines, 1, preferred_lines) : std::nullopt;
    if (!fitted) continue;
    shape = fitted;
    shape->split = split;
    if (shape->lines >= enough_lines) break;
  }
  return shape;
}

std::optional<GroupShape> ShapeRows(const Setup& setup, const Band& band, int fields) {
  const int length = RowLength(setup, band);
  const int wanted = setup.tuning.teams > 0 ? setup.tuning.teams : TeamsFor(setup, band, length, fields);
  const unsigned most = band.dimensions > 1 ? std::min(wanted, fields) : 1;
  for (auto teams = static_cast<int>(std::bit_floor(most)); teams > 1; teams /= 2) {
    const std::optional<GroupShape> shape = FitRows(setup, band, length, fields, teams);
    if (shape && shape->lines % teams == 0 && shape->stash == Stash::kNone) return shape;
  }
  return FitRows(setup, band, length, fields, 1);
}

int ReadsAhead(const Setup& setup, const GroupShape& shape, int fields, int reads) {
  // Few small numbers leave room for a second group on the compute unit, which gains more than a second slot.
  const int slots = setup.RealBytes() == 4 && shape.line.seats <= 8 ? 1 : 2;
  return fields <= 4 && (fields * shape.line.seats + (slots + 1) * reads) * setup.CellBytes() <= kRegisterBytes ? slots
                                                                                                                : 0;
}

// A transform of the whole length takes twice the work-items, and gains nothing on the long rows of 2-D grids.
bool HasTwins(const Setup& setup, const Band& band) {
  return setup.shape == Shape::kGpu && band.dimensions == 3 && band[1].length == band[1].points &&
         band[1].points % 2 == 0 && setup.tuning.twins.value_or(band[0].length <= 1024);
}

bool ChainsOnGpu(const Setup& setup, const Band& band, int next_fields) {
  // The chained pass takes its fields in turn, in few and narrow groups. That must cost less than the launch and the
  // loads that it saves.
  const bool is_single = setup.RealBytes() == 4;
  const bool pays = band.dimensions == 3 ? next_fields <= 6 && band[2].length <= 1024
                                         : band.TotalLength() <= (is_single ? 1 << 20 : 1 << 18);
  return setup.tuning.chain.value_or(pays);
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
