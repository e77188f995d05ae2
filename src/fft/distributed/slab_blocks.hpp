#pragma once

#include <cstddef>
#include <vector>

#include "fft/providers/transform.hpp"
#include "nablacl/fft/distributed_fft_plan.hpp"
#include "parallel/exchange.hpp"

namespace nablacl::fft {

/// A rank's share of a spectrum, as one block [z][y][x] for each rank. Block r holds the own planes at the y of rank r.
/// After an exchange it holds the planes of rank r at the own y, so that the blocks form whole columns along z.
class SlabBlocks {
 public:
  /// A run of indices within a share, and the part of each block that holds it.
  struct Chunk {
    Slab slab;
    parallel::Parcel parcel;
  };
  enum Way { kOut, kIn };

  SlabBlocks(const OpenclBackend& backend, const Communicator& communicator, const FftSpec& spec, std::size_t chunks);

  const DeviceMemory& Memory() const { return memory_; }
  /// All ranks have the same chunks, whatever their slabs. None is longer than the first.
  const std::vector<Chunk>& AlongZ() const { return along_z_; }
  const std::vector<Chunk>& AlongY() const { return along_y_; }

  /// Of [y][x] in the whole spectrum.
  std::size_t PlaneBytes() const { return ny_ * row_ * element_bytes_; }
  /// The columns of any chunk along y, from its parcel's offset on. The blocks are padded so that the last is no less.
  FftLayout ColumnLayout() const { return {{pitch_, 1}}; }
  std::vector<std::size_t> ColumnShape() const { return {nz_, along_y_.front().slab.count * row_}; }

  /// Copies some of the own planes, which lie at `dense` as [z][y][x].
  void MovePlanes(Way way, const Location& dense, Slab planes) const;
  /// Copies the columns of the first `count` own y, which lie at `dense` as [y][z][x].
  void MoveColumns(Way way, const Location& dense, std::size_t count) const;

 private:
  /// In the blocks, the inner axis lies in runs of `run` neighbouring rows.
  struct Rows {
    std::size_t offset, outer, inner, outer_stride, run, run_stride;
  };
  void Move(Way way, const Location& dense, const Rows& rows) const;

  OpenclBackend backend_;
  std::size_t nz_, ny_, share_y_, element_bytes_;
  std::size_t row_, pitch_ = 0, block_ = 0;  // the strides of y, z and the rank, in elements
  std::vector<Chunk> along_z_, along_y_;
  DeviceMemory memory_;
  Kernel kernel_;
};

}  // namespace nablacl::fft
