#include "spectral/runtime/piece_transfers.hpp"

#include "spectral/runtime/device_arrays.hpp"

namespace nablacl::spectral {

std::vector<double> ReadPieces(const OpenclBackend& backend, Precision precision, const Pieces& pieces,
                               std::span<const DeviceMemory> buffers, std::size_t offset, std::size_t bytes) {
  const std::size_t real = BytesOf(precision);
  std::vector<double> reals;
  pieces.ForRange(offset, bytes, [&](std::size_t piece, std::size_t within, std::size_t length) {
    Extend(reals, ReadReals(backend, precision, buffers[piece], within / real, length / real));
  });
  return reals;
}

void WritePieces(const OpenclBackend& backend, Precision precision, const Pieces& pieces,
                 std::span<const DeviceMemory> buffers, std::size_t offset, std::span<const double> reals) {
  const std::size_t real = BytesOf(precision);
  pieces.ForRange(offset, reals.size() * real, [&](std::size_t piece, std::size_t within, std::size_t length) {
    WriteReals(backend, precision, buffers[piece], reals.first(length / real), within / real);
    reals = reals.subspan(length / real);
  });
}

}  // namespace nablacl::spectral
