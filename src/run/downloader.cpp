#include "run/downloader.hpp"

#include <algorithm>

namespace nablacl::run {
namespace {

// Large enough for the full speed of the bus, small enough to stay in the processor's cache.
constexpr std::size_t kPieceBytes = std::size_t{4} << 20;

}  // namespace

Downloader::Downloader(const OpenclBackend& backend, Simulation& simulation, Precision precision, Writer& writer)
    : backend_(backend),
      transfers_(backend),
      simulation_(simulation),
      real_bytes_(BytesOf(precision)),
      writer_(writer) {}

std::vector<Downloader::Field> Downloader::Evaluate(const std::vector<Expr>& parts, std::size_t first, const Grid& grid,
                                                    std::size_t wanted, std::vector<Field>& pool) {
  // Each part may need a field's worth of work space twice over, besides its result.
  const std::size_t bytes = grid.TotalPoints() * real_bytes_;
  while (pool.empty() || (pool.size() < wanted &&
                          backend_.MemoryInUse() + (2 * pool.size() + 3) * bytes < backend_.MemoryLimit() / 10 * 9)) {
    pool.emplace_back(backend_.Allocate("output", bytes));
  }
  const std::span batch = std::span(parts).subspan(first, std::min(pool.size(), parts.size() - first));
  std::vector<Field> fields(pool.begin(), pool.begin() + std::ssize(batch));
  simulation_.Evaluate({batch.begin(), batch.end()}, {fields.begin(), fields.end()});
  return fields;
}

void Downloader::Fetch(const std::vector<Expr>& parts, const io::Region& region, const Sink& sink) {
  const Grid& grid = region.grid;
  const BoxCorner corner = {{grid.Points(0) * real_bytes_, grid.Points(1), grid.Points(2)},
                            {region.Start(0) * real_bytes_, region.Start(1), region.Start(2)}};
  const Range extent = {region.Extent(0) * real_bytes_, region.Extent(1), region.Extent(2)};
  const bool is_small = grid.TotalPoints() * real_bytes_ <= kPieceBytes;
  for (std::size_t part = 0; part < parts.size();) {
    for (const Field& field : Evaluate(parts, part, grid, is_small ? parts.size() : 1, fetched_)) {
      writer_.Post(region.Points() * real_bytes_,
                   [sink, part, bytes = backend_.ReadBox(field, corner, extent)] { sink(part, 0, bytes); });
      ++part;
    }
  }
}

void Downloader::Stream(const std::vector<Expr>& parts, const io::Region& region, const Sink& sink) {
  const Grid& grid = region.grid;
  if (region.Points() < grid.TotalPoints() || region.Points() * real_bytes_ <= kPieceBytes)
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
  const std::size_t bytes = fields.front().size(), piece_bytes = pieces_[0].size();
  const std::size_t per_field = (bytes + piece_bytes - 1) / piece_bytes, count = per_field * fields.size();
  const auto offset = [&](std::size_t piece) { return piece % per_field * piece_bytes; };
  const auto host = [&](std::size_t piece) {
    return std::span(pieces_[piece % 2].data(), std::min(piece_bytes, bytes - offset(piece)));
  };
  const auto request = [&](std::size_t piece) {
    std::span<unsigned char> target = host(piece);
    return transfers_.ReadAsync(fields[piece / per_field], target, offset(piece));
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
