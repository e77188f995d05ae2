#include "run/output/downloader.hpp"

#include <algorithm>

namespace nablacl::run {
namespace {

// Large enough for the full speed of the bus, small enough to stay in the processor's cache.
constexpr std::size_t kPieceBytes = std::size_t{4} << 20;

}  // namespace

Downloader::Downloader(const OpenclBackend& backend, Simulation& simulation, Precision precision,
                       Communicator communicator, Writer& writer)
    : backend_(backend),
      transfers_(backend),
      simulation_(simulation),
      precision_(precision),
      real_bytes_(BytesOf(precision)),
      communicator_(std::move(communicator)),
      writer_(writer) {}

std::vector<Downloader::Field> Downloader::Evaluate(const std::vector<Expr>& parts, std::size_t first, const Grid& grid,
                                                    std::size_t wanted, std::vector<Field>& pool) {
  // Each part may need a field's worth of work space twice over, besides its result.
  const spectral::PointLayout layout(grid, communicator_, precision_, backend_.Info().max_allocation_bytes);
  const std::size_t bytes = layout.own_bytes;
  while (pool.empty() || (pool.size() < wanted &&
                          backend_.MemoryInUse() + (2 * pool.size() + 3) * bytes < backend_.MemoryLimit() / 10 * 9)) {
    pool.emplace_back(backend_, layout, "output");
  }
  const std::size_t room = std::ranges::min(communicator_.AllGather(std::vector{pool.size()}));
  const std::span batch = std::span(parts).subspan(first, std::min(room, parts.size() - first));
  std::vector<Field> fields(pool.begin(), pool.begin() + std::ssize(batch));
  simulation_.Evaluate({batch.begin(), batch.end()}, Field::BuffersOf(fields));
  return fields;
}

void Downloader::Collect(const Field& field, std::size_t part, const io::Region& region, const Sink& sink) {
  const Grid& grid = region.grid;
  const int last = grid.Dimensions() - 1, own_rank = communicator_.Rank();
  std::array<std::size_t, 3> size{}, start{}, extent{};
  for (int axis = 0; axis < 3; ++axis) {
    size.at(axis) = grid.Points(axis);
    start.at(axis) = region.Start(axis);
    extent.at(axis) = region.Extent(axis);
  }
  const std::size_t across = region.Points() / region.Extent(last);
  const std::size_t step = std::max<std::size_t>(kPieceBytes / real_bytes_ / across, 1);
  // Rank 0 takes every rank's pieces in turn; the others see only to their own.
  for (int rank = own_rank; rank < (own_rank == 0 ? communicator_.Size() : own_rank + 1); ++rank) {
    const Slab slab = communicator_.SlabOf(grid.Points(last), rank);
    const std::size_t end = std::min(slab.first + slab.count, region.Start(last) + region.Extent(last));
    for (std::size_t first = std::max(slab.first, region.Start(last)); first < end; first += step) {
      size.at(last) = slab.count;
      start.at(last) = first - slab.first;
      extent.at(last) = std::min(step, end - first);
      Communicator::Bytes bytes = rank == own_rank
                                      ? field.ReadBox(backend_, size, start, extent)
                                      : communicator_.Receive(across * extent.at(last) * real_bytes_, rank);
      const std::size_t held = bytes.size(), point = (first - region.Start(last)) * across;
      if (own_rank > 0) {
        communicator_.Send(std::move(bytes), 0);
      } else {
        writer_.Post(held, [=, kept = std::move(bytes)] { sink(part, point, kept); });
      }
    }
  }
}

void Downloader::Fetch(const std::vector<Expr>& parts, const io::Region& region, const Sink& sink) {
  const bool is_small = region.grid.TotalPoints() * real_bytes_ <= kPieceBytes;
  for (std::size_t part = 0; part < parts.size();) {
    for (const Field& field : Evaluate(parts, part, region.grid, is_small ? parts.size() : 1, fetched_))
      Collect(field, part++, region, sink);
  }
}

void Downloader::Stream(const std::vector<Expr>& parts, const io::Region& region, const Sink& sink) {
  const Grid& grid = region.grid;
  if (communicator_.Size() > 1 || region.Points() < grid.TotalPoints() || region.Points() * real_bytes_ <= kPieceBytes)
    return Fetch(parts, region, sink);
  if (pieces_[0].size() == 0) {
    const std::size_t slab = grid.TotalPoints() / grid.Points(grid.Dimensions() - 1) * real_bytes_;
    transfers_ = backend_.OnQueue("output");
    for (auto& piece : pieces_)
      piece = transfers_.CreatePinned<unsigned char>(std::max(kPieceBytes / slab * slab, slab));
  }
  for (std::size_t part = 0; part < parts.size();) {
    writer_.WaitFor(streaming_);
    const std::vector<Field> fields = Evaluate(parts, part, grid, parts.size(), streamed_);
    transfers_.WaitFor(backend_.Marker());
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
      sink(first_part + piece / per_field, offset(piece) / real_bytes_, host(piece));
    } catch (...) {
      // The device is still writing to the other array.
      transfers_.Finish();
      throw;
    }
  }
}

}  // namespace nablacl::run
