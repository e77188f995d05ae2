#include "run/output/downloader.hpp"

#include <algorithm>

namespace nablacl::run {
namespace {

// Large enough for the full speed of the bus, small enough to stay in the processor's cache.
constexpr std::size_t kPieceBytes = std::size_t{4} << 20;

}  // namespace

void Downloader::Collect(const Field& field, std::size_t part, const io::Region& region, const Sink& sink,
                         std::optional<std::size_t> member) {
  const Grid& grid = region.grid;
  const int last = grid.Dimensions() - 1, own_rank = bench_.communicator.Rank();
  std::array<std::size_t, 3> size{}, start{}, extent{};
  for (int axis = 0; axis < 3; ++axis) {
    size.at(axis) = grid.Points(axis);
    start.at(axis) = region.Start(axis);
    extent.at(axis) = region.Extent(axis);
  }
  const std::size_t across = region.Points() / region.Extent(last);
  const std::size_t step = std::max<std::size_t>(kPieceBytes / BytesOf(bench_.precision) / across, 1);
  // Rank 0 takes every rank's pieces in turn; the others see only to their own.
  for (int rank = own_rank; rank < (own_rank == 0 ? bench_.communicator.Size() : own_rank + 1); ++rank) {
    // Members lie as if they continued the last axis.
    const std::size_t members = member ? 1 : bench_.layout.members;
    const Slab slab = bench_.communicator.SlabOf(grid.Points(last) * members, rank);
    const std::size_t end = std::min(slab.first + slab.count, region.Start(last) + region.Extent(last) * members);
    for (std::size_t first = std::max(slab.first, region.Start(last)); first < end; first += step) {
      size.at(last) = slab.count;
      start.at(last) = first - slab.first + member.value_or(0) * grid.Points(last);
      extent.at(last) = std::min(step, end - first);
      Communicator::Bytes bytes =
          rank == own_rank ? field.ReadBox(bench_.backend, size, start, extent)
                           : bench_.communicator.Receive(across * extent.at(last) * BytesOf(bench_.precision), rank);
      const std::size_t held = bytes.size(), point = (first - region.Start(last)) * across;
      if (own_rank > 0) {
        bench_.communicator.Send(std::move(bytes), 0);
      } else {
        writer_.Post(held, [=, kept = std::move(bytes)] { sink(part, point, kept); });
      }
    }
  }
}

void Downloader::Fetch(const std::vector<Expr>& parts, const io::Region& region, const Sink& sink,
                       std::optional<std::size_t> member) {
  const bool is_small = region.grid.TotalPoints() * BytesOf(bench_.precision) <= kPieceBytes;
  bench_.ForFields(parts, is_small ? parts.size() : 1,
                   [&](std::size_t part, const Field& field) { Collect(field, part, region, sink, member); });
}

void Downloader::Stream(const std::vector<Expr>& parts, const io::Region& region, const Sink& sink) {
  const Grid& grid = region.grid;
  if (bench_.communicator.Size() > 1 || region.Points() < grid.TotalPoints() || bench_.layout.own_bytes <= kPieceBytes)
    return Fetch(parts, region, sink);
  if (pieces_[0].size() == 0) {
    const std::size_t slab = grid.TotalPoints() / grid.Points(grid.Dimensions() - 1) * BytesOf(bench_.precision);
    transfers_ = bench_.backend.OnQueue("output");
    for (auto& piece : pieces_)
      piece = transfers_.CreatePinned<unsigned char>(std::max(kPieceBytes / slab * slab, slab));
  }
  for (std::size_t part = 0; part < parts.size();) {
    writer_.WaitFor(streaming_);
    const std::vector<Field> fields = bench_.Evaluate(parts, part, parts.size(), streamed_);
    transfers_.WaitFor(bench_.backend.Marker());
    streaming_ = writer_.Post(0, [=, this] { Drain(fields, part, sink); });
    part += fields.size();
  }
}

void Downloader::Drain(const std::vector<Field>& fields, std::size_t first_part, const Sink& sink) const {
  const std::size_t bytes = fields.front().Bytes(), piece_bytes = pieces_[0].size();
  const std::size_t per_field = (bytes + piece_bytes - 1) / piece_bytes, count = per_field * fields.size();
  const auto offset = [&](std::size_t piece) { return piece % per_field * piece_bytes; };
  const auto host = [&](std::size_t piece) {
    return std::span(pieces_[piece % 2].data(), std::min(piece_bytes, bytes - offset(piece)));
  };
  const auto request = [&](std::size_t piece) {
    return fields[piece / per_field].ReadAsync(transfers_, host(piece), offset(piece));
  };
  cl::Event arrival = request(0);
  for (std::size_t piece = 0; piece < count; ++piece) {
    CheckOpencl(clWaitForEvents(1, &arrival()), "reading a snapshot from the device");
    if (piece + 1 < count) arrival = request(piece + 1);
    try {
      sink(first_part + piece / per_field, offset(piece) / BytesOf(bench_.precision), host(piece));
    } catch (...) {
      // The device is still writing to the other array.
      transfers_.Finish();
      throw;
    }
  }
}

}  // namespace nablacl::run
