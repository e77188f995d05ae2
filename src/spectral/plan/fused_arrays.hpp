#pragma once

#include <optional>
#include <string>
#include <vector>

#include "parallel/exchange.hpp"
#include "spectral/plan/arguments.hpp"
#include "spectral/plan/carried_fields.hpp"

// The two work arrays of the fused engine, and how they travel between ranks:
//
//     state (kx, ky, kz)  <-z->  planes (kx, ky, z)  <-y->  rows (kx, y, z)  <-x->  values at the points
namespace nablacl::spectral {

/// The planes, or the rows of a 2-D grid, that go through the passes across the last axis together.
struct Chunk {
  int first = 0, count = 0;                  ///< among this rank's
  std::optional<parallel::Parcel> incoming;  ///< what the ranks exchange before those passes
  std::optional<parallel::Parcel> outgoing;  ///< and after them
};

struct FusedArrays {
  Layout planes, rows;
  /// The one beside the pass along the last axis, which has a block for each rank.
  std::string blocks_name;
  Layout block;
  int chunk_size = 1;  ///< of all but the last
  std::vector<Chunk> chunks;
};

/// Of one rank's block in 3-D. With fewer dimensions there are no planes.
Layout::Extents PlanesExtents(const RoundContext& context, const CarriedFields& fields);
/// With room for `slabs` z planes at a time.
Layout::Extents RowsExtents(const RoundContext& context, const CarriedFields& fields, int slabs);

/// If the ranks exchange their blocks: the size of a chunk, as a multiple of `unit`.
std::optional<int> ExchangedChunkSize(const RoundContext& context, const CarriedFields& fields, int unit);

/// Cuts this rank's share into chunks, and adds both arrays to `arguments`.
FusedArrays PlanFusedArrays(const RoundContext& context, const CarriedFields& fields, const Layout& planes,
                            const Layout& rows, int chunk_size, KernelArguments& arguments);

}  // namespace nablacl::spectral
