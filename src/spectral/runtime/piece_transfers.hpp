#pragma once

#include <span>
#include <vector>

#include "nablacl/backend/opencl_backend.hpp"
#include "spectral/plan/pieces.hpp"

// Reals to and from an array in pieces, with one buffer for each. Offsets and sizes are in bytes on the device.
namespace nablacl::spectral {

std::vector<double> ReadPieces(const OpenclBackend& backend, Precision precision, const Pieces& pieces,
                               std::span<const DeviceMemory> buffers, std::size_t offset, std::size_t bytes);
void WritePieces(const OpenclBackend& backend, Precision precision, const Pieces& pieces,
                 std::span<const DeviceMemory> buffers, std::size_t offset, std::span<const double> reals);

/// Appends what was read from one piece. The first is moved, since it is mostly the only one.
template <class T>
void Extend(std::vector<T>& all, std::vector<T> part) {
  if (all.empty()) return all.swap(part);
  all.insert(all.end(), part.begin(), part.end());
}

}  // namespace nablacl::spectral
