#include "spectral/plan/gpu_shape.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <functional>
#include <utility>

#include "codegen/device_profile.hpp"
#include "nablacl/core/text.hpp"

namespace nablacl::spectral {
namespace {

using codegen::DeviceProfile;

constexpr int kMostElements = 64;
constexpr int kMostRowTurns = 8;
constexpr int kMostColumnParts = 8;

const DeviceProfile& ProfileOf(const Setup& setup) { return codegen::ProfileOf(setup.device); }

/// A small grid cannot fill the device. A pass then lasts as long as one work-item does, so each should do little.
bool IsSmall(const Setup& setup, const Band& band) {
  const DeviceProfile::Fitted& fitted = ProfileOf(setup).fitted;
  return setup.PointsOfAll(band) <= (band.dimensions == 3 ? fitted.small_points_3d : fitted.small_points_2d) ||
         (setup.device.TakesPtx() && setup.PointsOfAll(band) * setup.RealBytes() <= fitted.shared_launch_bytes);
}

/// The most seats of each of `fields` lines that a work-item's registers hold.
int RoomFor(const Setup& setup, int fields) {
  return ProfileOf(setup).registers.item_bytes / (std::max(fields, 1) * static_cast<int>(setup.CellBytes()));
}

/// The number of levels in a transform, or SIZE_MAX if the teams cannot share one.
std::size_t LevelsOf(int length, int elements, int teams) {
  const std::size_t levels = line::ShareLine(length, elements, teams).radices.size();
  return levels > 0 ? levels : SIZE_MAX;
}

/// The rules below were fitted to these lengths, and to rows of up to kMostUsualFields. Others count seats instead.
bool IsUsualLength(int length) { return std::has_single_bit<unsigned>(length % 3 == 0 ? length / 3 : length); }
constexpr int kMostUsualFields = 12;

/// The seats of one work-item, summed over the levels. One of radix 1 has no arithmetic.
double SeatsOverLevels(int length, const line::SharedLine& line) {
  double seats = 0;
  for (const int radix : line.radices)
    seats += (radix == 1 ? 0.6 : radix) * static_cast<double>(CeilDivide(length / radix, line.threads));
  return seats;
}

// ---- Fitting a shape to the device

/// What a pass asks of its work-groups.
struct Request {
  int length = 1;
  int fields = 1;          ///< that a work-item holds at once
  int register_bytes = 0;  ///< that it has for them
  int teams = 1;
  FusedTuning::Pass wish;  ///< `elements` is the fewest to try; `lines`, if set, the most
  /// How many neighbouring columns make an access to memory wide enough. It is 0 for rows.
  int full_lines = 0;
  /// The most lines to try, if each takes `threads` work-items.
  std::function<int(int threads)> preferred_lines;
  /// Whether the shape must stay within the profile's registers, and leave room for its least number of waves.
  bool is_lean = false;
};

bool IsLean(const Setup& setup, const GroupShape& shape, const Request& request) {
  const DeviceProfile& profile = ProfileOf(setup);
  // An exchange holds one more line while it fills it.
  return (request.fields + 1) * shape.line.seats * static_cast<int>(setup.CellBytes()) <= request.register_bytes &&
         profile.WavesPerSimd(shape.lines * shape.line.threads, shape.LocalBytes()) >= profile.registers.least_waves;
}

/// Each turn of an exchange costs two barriers. For columns, more than two turns pay only in double precision, and
/// only in work-groups that are not large.
int MostTurns(const Setup& setup, const GroupShape& shape, bool is_row) {
  if (is_row) return kMostRowTurns;
  return shape.lines * shape.line.threads <= ProfileOf(setup).fitted.column_items && shape.real_bytes == 8 ? 4 : 2;
}

/// Only a work-group that has no lines to spare takes more than one turn.
std::optional<GroupShape> WithFewestTurns(const Setup& setup, const Request& request, GroupShape shape) {
  const int needed_lines = std::max({request.full_lines, request.wish.lines, request.is_lean ? request.teams : 1});
  const int most_turns = shape.lines <= needed_lines ? MostTurns(setup, shape, request.full_lines == 0) : 1;
  for (shape.turns = 1; shape.turns <= most_turns; shape.turns *= 2) {
    if (shape.LocalBytes() + kCompilerLocalBytes > setup.device.local_memory_bytes) continue;
    if (!request.is_lean || IsLean(setup, shape, request)) return shape;
  }
  return std::nullopt;
}

/// The shape that fits the device with the fewest elements for each work-item, then the most lines, then the fewest
/// turns. To save local memory it gives up lines down to `full_lines`, and from there on takes more turns first.
std::optional<GroupShape> Fit(const Setup& setup, const Request& request) {
  const DeviceInfo& device = setup.device;
  const DeviceProfile::Hardware& hardware = ProfileOf(setup).hardware;
  const std::size_t most_items = std::min(
      {device.max_work_group_size, device.max_work_item_sizes[0], device.max_work_item_sizes[1], hardware.most_items});
  const FusedTuning::Pass& wish = request.wish;
  for (int elements = wish.elements; elements <= kMostElements; elements *= 2) {
    GroupShape shape{.length = request.length,
                     .teams = request.teams,
                     .line = line::ShareLine(request.length, elements, request.teams),
                     .real_bytes = setup.RealBytes(),
                     .bank_bytes = hardware.bank_bytes};
    if (shape.line.radices.empty()) return std::nullopt;
    for (shape.lines = wish.lines > 0 ? wish.lines : request.preferred_lines(shape.line.threads); shape.lines > 0;
         shape.lines /= 2) {
      if (static_cast<std::size_t>(shape.lines) * shape.line.threads > most_items) continue;
      shape.interleave = request.full_lines == 0 ? 1 : shape.lines;
      if (std::optional<GroupShape> fitted = WithFewestTurns(setup, request, shape)) return fitted;
    }
  }
  return std::nullopt;
}

/// Whether to look for a lean shape first. Elements that the tuning sets are taken as they are.
bool SeeksLean(const Setup& setup, const FusedTuning::Pass& wish) {
  return ProfileOf(setup).registers.least_waves > 0 && wish.elements == 0;
}

// ---- Columns

/// The elements for each work-item in a pass that only moves data: many, so that many loads are under way at once.
int StreamingElements(const Setup& setup, int length) {
  const DeviceProfile::Fitted& fitted = ProfileOf(setup).fitted;
  int elements = 8;
  while (elements * static_cast<int>(setup.CellBytes()) < fitted.stream_item_bytes &&
         length * setup.tile > fitted.stream_items * elements)
    elements *= 2;
  // With a factor 3 in the length, a multiple of 3 leaves fewer seats idle.
  return length % 3 != 0 ? elements : std::max(elements * 3 / 4, 12);
}

/// The same in any other pass along y or z. It holds `fields` columns at once for the update, or else 0.
int HoldingElements(const Setup& setup, const Band& band, int length, int fields) {
  const int room = RoomFor(setup, fields);
  if (IsSmall(setup, band) || room < 8 || (fields > 4 && setup.RealBytes() == 4)) return 4;
  if (fields == 1) return room >= 32 && length >= 32 * static_cast<int>(setup.CellBytes()) ? 16 : 8;
  const auto seats_with = [&](int elements) {
    const line::SharedLine line = line::ShareLine(length, elements);
    return line.threads * SeatsOverLevels(length, line);
  };
  if (!IsUsualLength(length) && room >= 12 && seats_with(12) < 0.85 * seats_with(8)) return 12;
  // With a factor 3 in the length, radix 16 leaves too many seats idle.
  const bool is_long = length >= 1024 || (band.dimensions == 3 && length >= 512 && length % 3 != 0);
  return room >= 32 && is_long ? 16 : 8;
}

/// Cuts the column into the fewest parts that let a work-group take `enough_lines` columns, or else into the most.
std::optional<GroupShape> FitColumns(const Setup& setup, Request request, int enough_lines) {
  const int length = request.length;
  std::optional<GroupShape> shape;
  for (int parts = std::max(request.wish.split, 1); parts <= kMostColumnParts && parts < length; ++parts) {
    request.length = length / parts;
    const std::optional<GroupShape> fitted = length % parts == 0 ? Fit(setup, request) : std::nullopt;
    if (!fitted) continue;
    shape = fitted;
    shape->column_parts = parts;
    if (shape->lines >= enough_lines) break;
  }
  return shape;
}

// ---- Rows

/// As many sets of `threads` work-items as make about `items`, or up to twice that if it leaves far fewer lanes idle.
int FillingLines(const Setup& setup, int threads, int items) {
  const int wave = ProfileOf(setup).hardware.subgroup_size;
  const auto filled = [&](int lines) { return 1.0 * lines * threads / RoundUp(lines * threads, wave); };
  int best = std::max(1, items / threads);
  for (int lines = best + 1; lines * threads <= 2 * items; ++lines) {
    if (filled(lines) > 1.1 * filled(best)) best = lines;
  }
  return best;
}

/// Radix 16 pays where it saves a level, if a work-item has no more than three fields.
bool WantsRadix16(const Setup& setup, int length, int fields, int teams) {
  return fields <= 3 && RoomFor(setup, fields) >= 16 && LevelsOf(length, 16, teams) < LevelsOf(length, 8, teams);
}

/// Two teams share out more than six fields. Twice as many teams pay if that leaves each no more than three fields, and
/// so lets radix 16 save a level.
int TeamsFor(const Setup& setup, const Band& band, int length, int fields) {
  if (IsSmall(setup, band) || fields <= 4) return 1;
  const int teams = fields > 6 ? 2 : 1, halved = static_cast<int>(CeilDivide(fields, 2 * teams));
  const bool saves_level = band.dimensions == 3 && (setup.RealBytes() == 8 || length >= 512) && halved <= 3 &&
                           LevelsOf(length, 16, 2 * teams) < LevelsOf(length, 8, teams);
  return saves_level ? 2 * teams : teams;
}

/// The elements of each of its `fields` rows for a work-item.
int RowElements(const Setup& setup, const Band& band, int length, int fields, int teams) {
  const int room = RoomFor(setup, fields);
  if (room < 3) return 8;  // the fields will wait in private memory, however few the elements
  const bool is_small = IsSmall(setup, band);
  if (length <= 64 || (is_small && length <= 1024) || room < 8 || fields > 8) return 4;
  // A member on a line has a work-group to itself, which should fill a wave.
  if (band.dimensions == 1 && length < 8 * ProfileOf(setup).hardware.subgroup_size) return 4;
  // A long row fills a compute unit by itself, and the fewer its work-items the more registers each may have.
  const bool is_long = length >= 2048 && (room >= 24 || length > 2048);
  if (band.dimensions > 1 && (is_long || (!is_small && WantsRadix16(setup, length, fields, teams)))) return 16;
  const bool fits_12 = room >= 12 && line::ShareLine(length, 12, teams).threads * 12 == length;
  return fits_12 && LevelsOf(length, 12, teams) <= LevelsOf(length, 8, teams) ? 12 : 8;
}

/// What a shape of rows may take: all that the device has, or only what is lean, without or with the stash.
enum class Budget { kDevice, kLean, kLeanWithStash };

/// With `elements` for each work-item or, if that is 0, as many as suit the row. Several teams must all be in the
/// work-group, and keep all their fields in registers.
std::optional<GroupShape> FitRows(const Setup& setup, const Band& band, int fields, int teams, int elements,
                                  Budget budget) {
  const DeviceProfile& profile = ProfileOf(setup);
  const int length = RowLength(setup, band), own_fields = static_cast<int>(CeilDivide(fields, teams));
  FusedTuning::Pass wish = setup.tuning.rows;
  wish.lines *= teams;
  wish.elements = elements > 0 ? elements : RowElements(setup, band, length, own_fields, teams);
  const auto preferred_lines = [&](int threads) {
    return band.dimensions == 1 ? 1 : teams * FillingLines(setup, teams * threads, profile.fitted.row_items);
  };
  const bool must_stash = budget == Budget::kLeanWithStash;
  std::optional<GroupShape> shape = Fit(setup, {length, must_stash ? 1 : own_fields, profile.registers.item_bytes,
                                                teams, wish, 0, preferred_lines, budget != Budget::kDevice});
  if (!shape) return shape;
  // A little over its share of the registers, a work-item still runs faster without the stash.
  const int item_bytes = own_fields * static_cast<int>(setup.CellBytes()) * shape->line.seats;
  if (own_fields > 1 && (must_stash || item_bytes > profile.registers.item_bytes * 4 / 3 ||
                         item_bytes * shape->line.threads * teams > profile.registers.group_bytes))
    shape->stash = own_fields <= 6 ? Stash::kSome : Stash::kAll;
  shape->batch = shape->stash != Stash::kNone ? 1 : wish.split > 0 ? wish.split : shape->line.seats <= 4 ? 6 : 3;
  if (teams > 1 && (shape->lines % teams != 0 || shape->stash != Stash::kNone)) return std::nullopt;
  return shape;
}

/// Of the lean shapes with up to `most_teams`, the one with the fewest levels, then teams, then seats.
std::optional<GroupShape> LeanRows(const Setup& setup, const Band& band, int fields, int most_teams) {
  std::optional<GroupShape> best;
  for (int teams = 1; teams <= most_teams; teams *= 2) {
    for (const int elements : {2, 4, 6, 8, 12, 16}) {
      const std::optional<GroupShape> shape = FitRows(setup, band, fields, teams, elements, Budget::kLean);
      if (shape && (!best || shape->line.radices.size() < best->line.radices.size())) best = shape;
    }
  }
  return best;
}

/// The seats that a row keeps busy or idle over all levels and fields, with a little more for each team.
double CostOfRows(const Setup& setup, const GroupShape& shape, const RowWork& work) {
  const DeviceProfile& profile = ProfileOf(setup);
  const std::size_t turns = CeilDivide(work.inverses, shape.teams) + CeilDivide(work.forwards, shape.teams);
  const double items = 1.0 * RoundUp(shape.Items(), profile.hardware.subgroup_size) * shape.teams / shape.lines;
  const std::size_t bytes = CeilDivide(work.Fields(), shape.teams) * shape.line.seats * setup.CellBytes();
  return static_cast<double>(turns) * items * SeatsOverLevels(shape.length, shape.line) * (1 + 0.14 * shape.teams) *
         (std::cmp_greater(bytes, profile.registers.item_bytes) ? 1.15 : 1);
}

/// Of all shapes that keep the fields in registers.
std::optional<GroupShape> CheapestRows(const Setup& setup, const Band& band, const RowWork& work) {
  std::optional<GroupShape> best;
  for (const int teams : {1, 2, 3, 4, 8}) {
    for (const int elements : {4, 6, 8, 12, 16}) {
      const std::optional<GroupShape> shape = FitRows(setup, band, work.Fields(), teams, elements, Budget::kDevice);
      if (!shape || shape->stash != Stash::kNone) continue;
      if (!best || CostOfRows(setup, *shape, work) < CostOfRows(setup, *best, work)) best = shape;
    }
  }
  return best;
}

int PerBankRow(const GroupShape& shape) {
  return shape.bank_bytes * std::min(shape.turns, 2) / (2 * static_cast<int>(shape.real_bytes) * shape.interleave);
}

}  // namespace

line::gpu::Padding GroupShape::PaddingOf(int span, int radix) const {
  return line::gpu::SpreadOverBanks(span, radix, PerBankRow(*this));
}

int GroupShape::TilePairs() const {
  return static_cast<int>(CeilDivide(line::gpu::PaddedLength(length, line.radices, PerBankRow(*this)), turns)) *
         interleave;
}

std::optional<GroupShape> ShapeColumns(const Setup& setup, const Band& band, int axis, int updated,
                                       FusedTuning::Pass wish) {
  const DeviceProfile::Fitted& fitted = ProfileOf(setup).fitted;
  const int length = band[axis].length, cell_bytes = static_cast<int>(setup.CellBytes());
  const auto lines_in = [&](int bytes) { return std::min(bytes / cell_bytes, setup.tile); };
  // A 3-D pass without an update only moves data, and does that best with whole cache lines and many loads under way.
  const bool streams = updated == 0 && band.dimensions == 3 && !IsSmall(setup, band);
  const int least_lines = lines_in(fitted.least_access_bytes),
            full_lines = lines_in(streams ? fitted.stream_access_bytes : fitted.access_bytes);
  // Work-groups that update must be small, so that several share a compute unit and one computes while another loads.
  const int most_items = updated > 0 ? fitted.update_slot_bytes / cell_bytes : fitted.column_items;
  // In 2-D there are few columns, and an update gains more from many work-groups than from wide ones.
  const bool is_narrow = updated > 0 && band.dimensions == 2;
  const int fewest_lines = is_narrow ? lines_in(fitted.least_access_bytes / 2) : least_lines;
  // In 3-D the update goes on with an inverse pass, whose stores gain more from width than they lose to a larger group.
  const int most_items_up_to_full = is_narrow ? most_items : std::max(most_items, fitted.wide_update_items);
  const auto preferred_lines = [&](int threads) {
    int lines = IsSmall(setup, band) && band.dimensions == 2 ? least_lines : setup.tile;
    while (lines > fewest_lines && lines * threads > (lines <= full_lines ? most_items_up_to_full : most_items))
      lines /= 2;
    return lines;
  };
  wish.lines = std::min(wish.lines, setup.tile);
  const int enough_lines = wish.lines > 0 ? wish.lines : is_narrow ? 1 : least_lines;
  const DeviceProfile::Registers& registers = ProfileOf(setup).registers;
  const int register_bytes = updated > 0 ? registers.update_bytes : registers.item_bytes;
  Request request{length, std::max(updated, 1), register_bytes, 1, wish, full_lines, preferred_lines};
  if (wish.elements == 0)
    request.wish.elements = streams ? StreamingElements(setup, length) : HoldingElements(setup, band, length, updated);
  if (SeeksLean(setup, wish)) {
    Request lean = request;
    // Each seat of an update also needs registers for its address and its multipliers.
    if (updated > 0) lean.wish.elements = std::min(lean.wish.elements, 8);
    for (lean.is_lean = true; lean.wish.elements >= 2; lean.wish.elements /= 2) {
      if (std::optional<GroupShape> shape = FitColumns(setup, lean, enough_lines)) return shape;
    }
  }
  return FitColumns(setup, request, enough_lines);
}

std::optional<GroupShape> ShapeRows(const Setup& setup, const Band& band, const RowWork& work) {
  const int fields = work.Fields();
  constexpr int kMostLeanTeams = 4;
  const FusedTuning& tuning = setup.tuning;
  const int most_teams = band.dimensions > 1 ? std::max(fields, 1) : 1;
  const int wanted = tuning.teams > 0 ? tuning.teams : TeamsFor(setup, band, RowLength(setup, band), fields);
  // Each seat has its own copy of the work at the points, and long code does not stay in the cache.
  const bool wants_few = work.calls_functions && fields <= 4 && band.dimensions > 1 && RowLength(setup, band) <= 1024;
  const int elements = tuning.rows.elements == 0 && wants_few ? 4 : tuning.rows.elements;
  const auto usual = [&](Budget budget) {
    std::optional<GroupShape> shape;
    for (unsigned teams = std::min(wanted, most_teams); teams > 0 && !shape; teams /= 2)
      shape = FitRows(setup, band, fields, static_cast<int>(teams), elements, budget);
    return shape;
  };
  std::optional<GroupShape> shape;
  if (SeeksLean(setup, tuning.rows)) {
    shape = usual(Budget::kLean);
    if (!shape && tuning.teams == 0) shape = LeanRows(setup, band, fields, std::min(most_teams, kMostLeanTeams));
    if (!shape) shape = FitRows(setup, band, fields, 1, 4, Budget::kLeanWithStash);
  } else if (tuning.teams == 0 && tuning.rows.elements == 0 && band.dimensions > 1 && !IsSmall(setup, band) &&
             (fields > kMostUsualFields || (fields > 4 && !IsUsualLength(RowLength(setup, band))))) {
    shape = CheapestRows(setup, band, work);
  }
  return shape ? shape : usual(Budget::kDevice);
}

bool StreamsRows(const Setup& setup, const Band& band, const RowWork& work) {
  if (!BranchesAroundBarriers(setup.device) || !ShapeStream(setup, band, work.Fields())) return false;
  const std::optional<GroupShape> held = ShapeRows(setup, band, work);
  return setup.tuning.streams.value_or(setup.device.TakesPtx() && work.Fields() > kMostUsualFields && held &&
                                       held->stash != Stash::kNone);
}

std::optional<GroupShape> ShapeStream(const Setup& setup, const Band& band, int slots) {
  FusedTuning::Pass wish = setup.tuning.rows;
  if (wish.elements == 0) wish.elements = RoomFor(setup, slots) >= 8 ? 8 : 4;
  const int items = ProfileOf(setup).fitted.row_items;
  return Fit(setup, {.length = RowLength(setup, band), .wish = wish, .preferred_lines = [&](int threads) {
                       return FillingLines(setup, threads, items);
                     }});
}

int ReadsAhead(const Setup& setup, const GroupShape& shape, int fields, int reads) {
  // With few seats in single precision, the registers can hold a second work-group, which gains more than a second seat
  // of loads does.
  const int ahead = setup.RealBytes() == 4 && shape.line.seats <= 8 ? 1 : 2;
  const int bytes = (fields * shape.line.seats + (ahead + 1) * reads) * static_cast<int>(setup.CellBytes());
  return fields <= 4 && bytes <= ProfileOf(setup).registers.update_bytes ? ahead : 0;
}

// Twins need a transform of the whole length, and so twice the work-items. That gains nothing on the long rows of 2-D
// grids.
bool HasTwins(const Setup& setup, const Band& band) {
  return setup.shape == Shape::kGpu && band.dimensions == 3 && band[1].length == band[1].points &&
         band[1].points % 2 == 0 && setup.tuning.twins.value_or(band[0].length <= ProfileOf(setup).fitted.twin_length);
}

bool ChainsOnGpu(const Setup& setup, const Band& band, int next_fields) {
  // Inside the update, the inverse pass takes its fields one after another, in few and narrow work-groups. That must
  // cost less than the launch and the loads that it saves.
  const DeviceProfile::Fitted& fitted = ProfileOf(setup).fitted;
  const std::size_t most_points = setup.RealBytes() == 4 ? fitted.chain_points_single : fitted.chain_points_double;
  const bool pays = band.dimensions == 3 ? next_fields <= fitted.chain_fields && band[2].length <= fitted.chain_length
                                         : band.TotalLength() <= most_points;
  return setup.tuning.chain.value_or(pays);
}

std::string WhyNotOnGpu(const Setup& setup, const Band& band) {
  for (int axis = 0; axis < band.dimensions; ++axis) {
    if (axis == 0 ? ShapeRows(setup, band, {}) : ShapeColumns(setup, band, axis, 0, {})) continue;
    return fmt::format("a line of {} points along {} does not fit the device's {} of local memory", band[axis].points,
                       AxisName(axis), FormatBytes(static_cast<double>(setup.device.local_memory_bytes)));
  }
  return "";
}

}  // namespace nablacl::spectral
