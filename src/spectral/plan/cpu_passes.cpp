#include "spectral/plan/cpu_passes.hpp"

#include <algorithm>

#include "line/cpu/cpu_transform.hpp"
#include "spectral/plan/gpu_shape.hpp"

namespace nablacl::spectral {
namespace {

using line::cpu::kLargestRadix;
using line::cpu::RadicesOf;

constexpr int kCellsInRegisters = 16;           // of the pointwise work
constexpr std::size_t kPointsPerWorker = 4096;  // waking a core costs more than a small grid's whole pass

int WorkersFor(const RoundContext& context) {
  if (context.last_axis == 0) return 1;
  const std::size_t wanted = CeilDivide(context.band.TotalLength(), kPointsPerWorker);
  return static_cast<int>(std::min(CeilDivide(context.setup.device.compute_units, context.setup.members), wanted));
}

/// A core that has a member to itself needs no other between the passes, and keeps the member in its cache.
bool RunsOwnMember(const RoundContext& context, int workers) {
  return context.setup.IsEnsemble() && workers == 1 && context.schedule.rounds.size() == 1 && context.inverses > 0;
}

std::vector<int> RowRadices(const RoundContext& context, const CpuPasses& passes) {
  if (passes.spreads_row) return RadicesOf(context.band[0].length / 2 / passes.lanes);
  // The pointwise work holds one butterfly of the last level for every field.
  const int fields = std::max({context.inverses, context.forwards, 1});
  return RadicesOf(RowLength(context.setup, context.band), std::clamp(kCellsInRegisters / fields, 2, kLargestRadix));
}

/// The smallest comes first: the first level waits for memory, and does so best with few loads for each butterfly.
std::vector<int> ColumnRadices(const BandAxis& axis) {
  std::vector<int> radices = RadicesOf(axis.HasWalls() ? axis.points : axis.length);
  std::ranges::reverse(radices);
  return radices;
}

/// On a CPU chaining always pays.
Chaining ChooseChaining(const RoundContext& context, const CarriedFields& fields) {
  if (fields.Next() == 0) return Chaining::kNone;
  return context.only_feeds_successor || context.Repeats() ? Chaining::kHandOver : Chaining::kThroughMemory;
}

/// In 3-D each core has a slab of `rows` to itself. Odd extents keep neighbouring lines in different sets of the cache.
FusedArrays ArrangeArrays(const RoundContext& context, const CarriedFields& fields, int workers,
                          KernelArguments& arguments) {
  using enum Layout::Index;
  const RankSplit& split = context.setup.split;
  const bool has_planes = context.last_axis == 2;
  Layout::Extents planes = PlanesExtents(context, fields),
                  rows = RowsExtents(context, fields, has_planes ? workers : 1);
  // An exchange takes whole planes, and would have to take any padding with them.
  if (!split.Exchanges()) planes.y |= 1;
  rows.y |= 1;
  const int one_for_each_worker = workers * (has_planes ? 1 : context.setup.lanes);
  const int chunk_size =
      ExchangedChunkSize(context, fields, one_for_each_worker).value_or(split.PointShare(context.band));
  return PlanFusedArrays(context, fields, Layout(planes, split.BlockOrder({kField, kZ, kTile, kY}, kZ)),
                         Layout(rows, {kZ, kField, kTile, kY}), chunk_size, arguments);
}

/// The passes along x and those along columns use the same scratch in turn. Pitches are odd, as above, and lines have
/// a gap after every 32 cells.
CpuPasses::Scratch ArrangeScratch(const RoundContext& context, const CpuPasses& passes, const RoundWork& work) {
  constexpr int kWorkLines = 2, kMargin = 64;
  const Band& band = context.band;
  const int lanes = passes.lanes, row = RowLength(context.setup, band) / (passes.spreads_row ? lanes : 1);
  const int row_of_modes = passes.spreads_row ? row + lanes : context.setup.CellsOf(band) * lanes;
  CpuPasses::Scratch scratch{.row_pitch = std::max(line::cpu::RoomFor(row) + 1, row_of_modes) | 1,
                             .array_pitch = (band[0].points / 2 + 1) | 1};
  scratch.array_start = scratch.row_pitch * (kWorkLines + std::max(context.inverses, context.forwards));
  const int for_rows = scratch.array_start + work.pointwise.TransposedLines() * scratch.array_pitch;
  const int column_pitch = line::cpu::RoomFor(std::max(band[1].length, band[2].length)) + 2;
  const int for_columns = column_pitch * (1 + std::max(context.forwards, work.update.handed));
  scratch.size = std::max(for_rows, for_columns) + kMargin;
  return scratch;
}

/// Eight jobs for each core even out their loads.
int ColumnsPerJob(const RoundContext& context, int workers) {
  return std::clamp(static_cast<int>(context.setup.Columns(context.band)) / (8 * workers), 1, 32);
}

/// The sets of neighbouring rows that fill the lanes. Each leaves a partial result of a reduction.
std::size_t RowSets(const RoundContext& context) {
  const int share = context.setup.split.PointShare(context.band), lanes = context.setup.lanes;
  return context.last_axis == 2 ? CeilDivide(context.band[1].points, lanes) * share : CeilDivide(share, lanes);
}

}  // namespace

CpuPasses PlanCpuPasses(const RoundContext& context, bool inherits_first_pass, RoundWork& work) {
  const int lanes = context.setup.lanes, workers = WorkersFor(context);
  const CarriedFields fields = PlanCarriedFields(context, /*may_cluster=*/false);
  CpuPasses passes{.fused = {.fields = fields,
                             .arrays = ArrangeArrays(context, fields, workers, work.arguments),
                             .chaining = ChooseChaining(context, fields),
                             .inherits_first_pass = inherits_first_pass,
                             .runs_stages = CanRunStages(context, RunsOwnMember(context, workers)),
                             // A plane's rows stay in the cache.
                             .traffic = TrafficOf(context, fields, context.last_axis)},
                   .workers = workers,
                   .lanes = lanes,
                   .spreads_row = context.last_axis == 0 && lanes > 1,
                   .transposes_arrays = context.last_axis > 0 && lanes > 1,
                   .columns_per_job = ColumnsPerJob(context, workers)};
  passes.radices[0] = RowRadices(context, passes);
  for (int axis = 1; axis <= context.last_axis; ++axis) passes.radices[axis] = ColumnRadices(context.band[axis]);

  PlanFusedWork(context, passes.fused, passes.transposes_arrays, work);
  work.partials = RowSets(context);
  passes.scratch = ArrangeScratch(context, passes, work);
  const std::size_t scratch_bytes = context.setup.CellBytes() * passes.scratch.size * workers;
  work.arguments.Add({BufferUse::Kind::kWork, "scratch", "cplx", 0, {scratch_bytes}});
  work.arguments.Add({BufferUse::Kind::kOwn, "counter", "int", 0, {sizeof(int)}});  // of the jobs that cores have taken
  return passes;
}

}  // namespace nablacl::spectral
