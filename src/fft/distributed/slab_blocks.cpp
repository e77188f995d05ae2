#include "fft/distributed/slab_blocks.hpp"

#include <algorithm>

#include "fft/templates.hpp"

namespace nablacl::fft {
namespace {

// Smaller chunks would be all latency, and more of them would hide little more of the exchange.
constexpr std::size_t kLeastChunkBytes = std::size_t{1} << 20;
constexpr std::size_t kMostChunks = 8;

std::vector<Slab> Cut(std::size_t extent, std::size_t pieces) {
  const std::size_t length = (extent - 1) / pieces + 1;
  std::vector<Slab> slabs;
  for (std::size_t first = 0; first < extent; first += length)
    slabs.push_back({first, std::min(length, extent - first)});
  return slabs;
}

}  // namespace

SlabBlocks::SlabBlocks(const OpenclBackend& backend, const Communicator& communicator, const FftSpec& spec,
                       std::size_t chunks)
    : backend_(backend),
      nz_(spec.shape[0]),
      ny_(spec.shape[1]),
      share_y_(communicator.ShareOf(ny_)),
      element_bytes_(2 * BytesOf(spec.precision)),
      row_(spec.kind == FftKind::kReal ? spec.shape[2] / 2 + 1 : spec.shape[2]) {
  const std::size_t share_z = communicator.ShareOf(nz_);
  if (chunks == 0) chunks = std::clamp<std::size_t>(share_z * PlaneBytes() / kLeastChunkBytes, 1, kMostChunks);
  const std::vector<Slab> cuts_y = Cut(share_y_, chunks);
  pitch_ = cuts_y.size() * cuts_y.front().count * row_;
  block_ = share_z * pitch_;

  const std::size_t row = row_ * element_bytes_, pitch = pitch_ * element_bytes_, block = block_ * element_bytes_;
  for (const Slab& y : cuts_y) along_y_.push_back({y, {y.first * row, y.count * row, share_z, pitch, block}});
  for (const Slab& z : Cut(share_z, chunks))
    along_z_.push_back({z, {z.first * pitch, share_y_ * row, z.count, pitch, block}});

  memory_ = backend.Allocate("fft blocks", block * communicator.Size());
  // The padding is transformed and sent with the rest.
  backend.Fill(Buffer<cl_ulong>(memory_), 0);
  const char* element = spec.precision == Precision::kDouble ? "uint4" : "uint2";
  kernel_ = CompileTemplate(backend, "fft/move_rows.cl", {{"ELEMENT", element}}).CreateKernel("fft_move_rows");
}

void SlabBlocks::MovePlanes(Way way, const Location& dense, Slab planes) const {
  Move(way, dense, {planes.first * pitch_, planes.count, ny_, pitch_, share_y_, block_});
}

void SlabBlocks::MoveColumns(Way way, const Location& dense, std::size_t count) const {
  Move(way, dense, {0, count, nz_, row_, 1, pitch_});
}

void SlabBlocks::Move(Way way, const Location& dense, const Rows& rows) const {
  if (rows.outer == 0) return;
  unsigned index = 0;
  const auto set = [&](const auto&... values) { (kernel_.SetArgument(index++, cl_ulong{values}), ...); };
  kernel_.SetArgument(index++, sizeof(cl_mem), &dense.memory);
  set(dense.offset / element_bytes_);
  kernel_.SetArgument(index++, memory_);
  set(rows.offset, row_, rows.inner, rows.outer_stride, rows.run, rows.run_stride);
  kernel_.SetArgument(index, cl_int{way == kIn});
  // A CPU copies a row fastest in one loop.
  const std::size_t width =
      backend_.Info().IsGpu() ? std::min<std::size_t>(64, backend_.Info().max_work_group_size) : 1;
  backend_.Enqueue(kernel_, {width * rows.outer * rows.inner}, {width});
}

}  // namespace nablacl::fft
