#include "spectral/engines/fused_passes.hpp"

#include <algorithm>

#include "spectral/plan/gpu_shape.hpp"

namespace nablacl::spectral {
namespace {

Carry StageLast(const Round& round, int axis) {
  return CarryAlong(RoundBuilder::InverseOperands(round), RoundBuilder::OddAxes(round.inverses), axis);
}

}  // namespace

FusedPasses::FusedPasses(RoundBuilder& builder)
    : builder_(builder), row_sources_(RoundBuilder::InverseOperands(builder.round)) {
  const int last = builder.band.dimensions - 1;
  if (builder.successor != nullptr && last > 0) next_ = StageLast(*builder.successor, last);
  const bool may_part = builder.setup.shape == Shape::kGpu && last > 0 && (builder.Repeats() || CarriedNext() == 0);
  builder.clusters =
      may_part ? FindClusters(builder.schedule, builder.round, next_) : Clusters(builder.forwards, CarriedNext());
  for (int axis = last; axis > 0; --axis) {
    const Carry start = axis == last && builder.Repeats() ? Carry{next_.carried, next_.odd} : Carry{};
    staging_[axis] = CarryAlong(row_sources_, RoundBuilder::OddAxes(builder.round.inverses), axis, start);
    row_sources_ = staging_[axis].restored;
  }
}

bool FusedPasses::RunsStages() const {
  const Round& round = builder_.round;
  return builder_.band.dimensions == 1 && round.reductions.empty() && !round.variants.empty() && builder_.forwards > 0;
}

/// Rounds that hand fields to each other must agree on the layout, which on several ranks depends on this number.
int FusedPasses::ExchangedFields() const {
  const int last = builder_.band.dimensions - 1;
  std::size_t fields = std::max({Carried(last), CarriedNext(), builder_.forwards});
  if (!builder_.setup.IsSplit()) return static_cast<int>(fields);
  for (const Round& other : builder_.schedule.rounds) {
    if (other.space != builder_.round.space || other.all_modes != builder_.round.all_modes) continue;
    fields = std::max({fields, other.forwards.size(), StageLast(other, last).carried.size()});
  }
  return static_cast<int>(fields);
}

Layout::Extents FusedPasses::PlanesExtents() const {
  const Setup& setup = builder_.setup;
  const Band& band = builder_.band;
  if (band.dimensions < 3) return {.fields = 0};
  return {ExchangedFields(), setup.CellsOf(band), setup.ModeLayout(band).extents.y, setup.PointShare(band), setup.tile};
}

Layout::Extents FusedPasses::RowsExtents(int slabs) const {
  const Setup& setup = builder_.setup;
  const Band& band = builder_.band;
  const bool is_exchanged = band.dimensions == 2;
  return {is_exchanged ? ExchangedFields() : std::max(Carried(1), builder_.forwards),
          setup.ModeLayout(band).extents.cells,
          band.dimensions == 1 ? 1 : RoundUp(is_exchanged ? setup.PointShare(band) : band[1].points, setup.lanes),
          slabs, setup.tile};
}

// Eight chunks hide most of an exchange, unless they get too small for its latency, or too large for a processor's
// cache or for pinned memory.
int FusedPasses::ExchangedChunk(int unit) const {
  const Setup& setup = builder_.setup;
  const Band& band = builder_.band;
  const std::size_t share = setup.PointShare(band),
                    columns = setup.ModeLayout(band).size / band[band.dimensions - 1].modes;
  const std::size_t each = columns * setup.share.ranks * std::max(ExchangedFields(), 1) * setup.CellBytes();
  const std::size_t bytes =
      std::clamp<std::size_t>(share * each / 8, 4 << 20, (setup.shape == Shape::kCpu ? 8 : 128) << 20);
  const std::size_t wish =
      setup.tuning.slabs > 0 ? setup.tuning.slabs : CeilDivide(share, CeilDivide(share * each, bytes));
  return RoundUp(static_cast<int>(std::min(wish, share)), unit);
}

std::size_t FusedPasses::RunStride() const {
  const std::size_t stride = builder_.band.dimensions == 3 ? block_->z_stride : block_->y_stride;
  return stride < block_->field_stride ? block_->tile_stride : stride;
}

// Rounds hand fields to each other in these arrays, so the places of the cuts must not depend on the round.
void FusedPasses::UseArray(const std::string& name, const Layout& layout, bool has_blocks) {
  const Setup& setup = builder_.setup;
  const std::size_t ranks = has_blocks ? setup.share.ranks : 1, cell = setup.CellBytes();
  const bool is_shared = has_blocks && setup.shares_blocks;
  // A shared buffer has a part for each rank, and an exchange takes whole runs from each piece.
  const std::size_t piece_bytes =
      is_shared ? setup.PieceBytes(ranks * cell) / ranks
                : setup.PieceBytes(ranks > 1 ? std::max<std::size_t>(RunStride(), 1) * cell : cell);
  builder_.UseBuffer({is_shared ? BufferUse::Kind::kShared : BufferUse::Kind::kWork,
                      name,
                      "cplx",
                      0,
                      {layout.size * ranks * cell, piece_bytes}});
}

bool FusedPasses::StartExchange(int first, int fields) {
  const Setup& setup = builder_.setup;
  const bool has_planes = builder_.band.dimensions == 3;
  const std::size_t count = std::clamp(setup.PointShare(builder_.band) - first, 0, chunk_), cell = setup.CellBytes();
  if (!setup.Exchanges() || fields == 0 || count == 0) return false;
  const std::size_t stride = has_planes ? block_->z_stride : block_->y_stride, wanted = fields * block_->field_stride;
  parallel::Parcel parcel{first * stride * cell, wanted * cell, count, RunStride() * cell, block_->size * cell};
  if (stride < block_->field_stride) {
    parcel.run_bytes = count * stride * cell;
    parcel.runs = wanted / block_->tile_stride;
  }
  builder_.StartExchange(has_planes ? "planes" : "rows", parcel);
  return true;
}

void FusedPasses::AddChunks(const std::function<void(int, int)>& add) {
  const int share = builder_.setup.PointShare(builder_.band), incoming = Carried(builder_.band.dimensions - 1);
  bool has_sent = false;
  StartExchange(0, incoming);
  for (int first = 0; first < share; first += chunk_) {
    const bool has_asked = StartExchange(first + chunk_, incoming);
    if (builder_.setup.Exchanges()) builder_.FinishExchanges((has_sent ? 1 : 0) + (has_asked ? 1 : 0));
    add(first, std::min(chunk_, share - first));
    has_sent = StartExchange(first, builder_.forwards);
  }
  if (has_sent) builder_.FinishExchanges(0);
}

void FusedPasses::AppendShared(const Layout& planes, const Layout& rows, int chunk, bool hands_over) {
  const Band& band = builder_.band;
  const Setup& setup = builder_.setup;
  KernelSource& source = builder_.source;
  block_ = band.dimensions == 3 ? planes : rows;
  chunk_ = chunk;
  const std::size_t ranks = setup.share.ranks;
  UseArray("planes", planes, band.dimensions == 3);
  UseArray("rows", rows, band.dimensions == 2);
  // Each field is written once and read once. On a CPU, a plane's rows stay in the cache.
  for (int axis = builder_.setup.shape == Shape::kCpu ? band.dimensions - 1 : 1; axis > 0 && axis < band.dimensions;
       ++axis) {
    const std::size_t lines = std::size_t{1} * band[2].points * (axis == 2 ? band[1].modes : band[1].points);
    builder_.CountTraffic(2 * lines * setup.CellsOf(band) * (Carried(axis) + builder_.forwards) / ranks);
  }
  const bool twins = HasTwins(setup, band);
  const int length = RowLength(setup, band);
  const bool paired = length < band[0].length;
  source.Define(
      {{"PLANES_LAYOUT", fmt::format("((Layout){})", planes.Code())},
       {"ROWS_LAYOUT", fmt::format("((Layout){})", rows.Code())},
       {"BLOCK", fmt::format("((index_t){})", block_->size)},
       {"OWNER_STRIDE", setup.shares_blocks ? "(RANKS * BLOCK)" : "BLOCK"},
       {"SHARES_BLOCKS", setup.shares_blocks},
       {"CHUNK", chunk},
       {"RUNS_STAGES", RunsStages()},
       {"HANDS_OVER", hands_over},
       {"REPEATS", builder_.Repeats()},
       {"PAIRED", paired},
       {"TWIN", twins ? band[1].points / 2 : 0},
       {"ROW_LENGTH", length},
       {"ROW_ROOTS", paired ? source.Roots(length + 1, band[0].length) : 0},
       {"FORWARD_SCALE", source.RealCode((paired || twins ? 0.5 : 1) / static_cast<double>(band.TotalLength()))}});
  source.Include({"fused_buffers.cl"});
  for (int axis = band.dimensions - 1; axis > 0; --axis) {
    const bool is_done = builder_.is_primed && axis == band.dimensions - 1;
    builder_.AppendSource(fmt::format("source_{}", AxisName(axis)),
                          is_done ? std::vector<Term>() : staging_[axis].carried, "in_planes");
    source.DefineList(fmt::format("kOdd_{}", AxisName(axis)), staging_[axis].odd);
  }
  if (CarriedNext() > 0) {
    if (hands_over) builder_.AppendHandOver(next_.carried);
    builder_.AppendSource("source_next", hands_over ? std::vector<Term>() : next_.carried);
    source.DefineList("kOdd_next", next_.odd);
  }
  builder_.AppendSource("source_x", row_sources_, "in_rows");
  builder_.AppendExpressions();
  source.Include({"fused_row.cl"});
  if (RunsStages()) builder_.RunWholeStages();
}

std::vector<Macro> FusedPasses::ColumnMacros(int axis, const std::string& prefix, bool of_successor) {
  const std::string of = of_successor ? "next" : std::string{AxisName(axis)};
  return {{"NAME(suffix)", prefix + "_##suffix"},
          {"ALONG", axis},
          {"SOURCE", "source_" + of},
          {"SOURCE_ODD", "kOdd_" + of}};
}

}  // namespace nablacl::spectral
