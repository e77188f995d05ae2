#include "spectral/plan/fused_arrays.hpp"

#include <algorithm>

namespace nablacl::spectral {
namespace {

/// The distances within a block, in cells.
struct BlockStrides {
  BlockStrides(const Layout& block, int last_axis)
      : point(last_axis == 2 ? block.z_stride : block.y_stride),
        is_within_fields(point < block.field_stride),
        run(is_within_fields ? block.tile_stride : point) {}

  std::size_t point;      // along the last axis
  bool is_within_fields;  // whether that axis runs faster than the fields, so that each tile has a run of its own
  std::size_t run;        // from one run of a parcel to the next
};

/// The first `fields` of a chunk's planes or rows.
std::optional<parallel::Parcel> ParcelOf(const RoundContext& context, const Layout& block, const Chunk& chunk,
                                         int fields) {
  if (!context.setup.split.Exchanges() || fields == 0) return std::nullopt;
  const BlockStrides strides(block, context.last_axis);
  const std::size_t cell = context.setup.CellBytes(), count = chunk.count, wanted = fields * block.field_stride;
  return parallel::Parcel{.offset = chunk.first * strides.point * cell,
                          .run_bytes = (strides.is_within_fields ? count * strides.point : wanted) * cell,
                          .runs = strides.is_within_fields ? wanted / block.tile_stride : count,
                          .run_stride = strides.run * cell,
                          .block_bytes = block.size * cell};
}

// Rounds leave fields for each other in these arrays, so the places of the cuts must not depend on the round.
BufferUse PlainArray(const Setup& setup, const std::string& name, const Layout& layout) {
  const std::size_t cell = setup.CellBytes();
  return {BufferUse::Kind::kWork, name, "cplx", 0, {layout.size * cell, setup.PieceBytes(cell)}};
}

BufferUse ArrayOfBlocks(const RoundContext& context, const std::string& name, const Layout& block) {
  const Setup& setup = context.setup;
  const std::size_t ranks = setup.split.Ranks(), cell = setup.CellBytes();
  BufferUse use = PlainArray(setup, name, block);
  use.pieces.bytes *= ranks;
  switch (setup.split.link) {
    case RankSplit::Link::kNone: break;
    case RankSplit::Link::kExchange:  // takes whole runs from each piece
      use.pieces.piece_bytes =
          setup.PieceBytes(std::max<std::size_t>(BlockStrides(block, context.last_axis).run, 1) * cell);
      break;
    case RankSplit::Link::kSharedMemory:  // one buffer holds the same piece of every rank
      use.kind = BufferUse::Kind::kShared;
      use.pieces.piece_bytes = setup.PieceBytes(ranks * cell) / ranks;
      break;
  }
  return use;
}

}  // namespace

Layout::Extents PlanesExtents(const RoundContext& context, const CarriedFields& fields) {
  const Setup& setup = context.setup;
  const Band& band = context.band;
  if (band.dimensions < 3) return {.fields = 0};
  return {fields.room, setup.CellsOf(band), setup.ModeLayout(band).extents.y, setup.split.PointShare(band), setup.tile};
}

Layout::Extents RowsExtents(const RoundContext& context, const CarriedFields& fields, int slabs) {
  const Setup& setup = context.setup;
  const Band& band = context.band;
  const bool has_blocks = band.dimensions == 2;
  const int rows = has_blocks ? setup.split.PointShare(band) : band[1].points;
  return {has_blocks ? fields.room : std::max(fields.Along(1), context.forwards), setup.ModeLayout(band).extents.cells,
          band.dimensions == 1 ? 1 : RoundUp(rows, setup.lanes), slabs, setup.tile};
}

// Eight chunks hide most of an exchange behind the passes, unless they get too small for its latency, or too large
// for a processor's cache or for pinned memory.
std::optional<int> ExchangedChunkSize(const RoundContext& context, const CarriedFields& fields, int unit) {
  const Setup& setup = context.setup;
  if (!setup.split.Exchanges()) return std::nullopt;
  constexpr std::size_t kChunks = 8, kFewestBytes = 4 << 20;
  const std::size_t most_bytes = (setup.shape == Shape::kCpu ? 8 : 128) << 20;
  const std::size_t share = setup.split.PointShare(context.band);
  const std::size_t all_bytes =
      share * setup.Columns(context.band) * setup.split.Ranks() * std::max(fields.room, 1) * setup.CellBytes();
  const std::size_t chunks = CeilDivide(all_bytes, std::clamp(all_bytes / kChunks, kFewestBytes, most_bytes));
  const std::size_t wish = setup.tuning.slabs > 0 ? setup.tuning.slabs : CeilDivide(share, chunks);
  return RoundUp(static_cast<int>(std::min(wish, share)), unit);
}

FusedArrays PlanFusedArrays(const RoundContext& context, const CarriedFields& fields, const Layout& planes,
                            const Layout& rows, int chunk_size, KernelArguments& arguments) {
  const int dimensions = context.band.dimensions, share = context.setup.split.PointShare(context.band);
  FusedArrays arrays{planes, rows, dimensions == 3 ? "planes" : "rows", dimensions == 3 ? planes : rows, chunk_size};
  for (const auto& [name, layout] : {std::pair("planes", planes), {"rows", rows}}) {
    arguments.Add(name == arrays.blocks_name ? ArrayOfBlocks(context, name, layout)
                                             : PlainArray(context.setup, name, layout));
  }
  for (int first = 0; first < share; first += chunk_size) {
    Chunk& chunk = arrays.chunks.emplace_back(Chunk{first, std::min(chunk_size, share - first)});
    chunk.incoming = ParcelOf(context, arrays.block, chunk, fields.Along(context.last_axis));
    chunk.outgoing = ParcelOf(context, arrays.block, chunk, context.forwards);
  }
  return arrays;
}

}  // namespace nablacl::spectral
