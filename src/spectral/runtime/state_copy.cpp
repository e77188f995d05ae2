#include "spectral/runtime/state_copy.hpp"

#include "spectral/runtime/device_arrays.hpp"
#include "spectral/runtime/piece_transfers.hpp"

namespace nablacl::spectral {

StateCopy::StateCopy(const OpenclBackend& backend, const Setup& setup, const std::string& label, int fields)
    : precision_(setup.precision), field_bytes_(setup.StateBytes(1)), pieces_(setup.ModePieces(setup.state, fields)) {
  for (std::size_t piece = 0; piece < pieces_.Count(); ++piece)
    buffers_.push_back(AllocateZeros(backend, label, pieces_.BytesOf(piece)));
}

void StateCopy::Clear(const OpenclBackend& backend) const {
  for (const DeviceMemory& buffer : buffers_) backend.Fill(Buffer<float>(buffer), 0.0F);
}

void StateCopy::CopyTo(const OpenclBackend& backend, const StateCopy& target, int fields) const {
  pieces_.ForRange(0, fields * field_bytes_, [&](std::size_t piece, std::size_t offset, std::size_t bytes) {
    backend.Copy(Buffer<char>(buffers_[piece]), offset, Buffer<char>(target.buffers_.at(piece)), offset, bytes);
  });
}

std::vector<double> StateCopy::ReadField(const OpenclBackend& backend, int field) const {
  return ReadPieces(backend, precision_, pieces_, buffers_, field * field_bytes_, field_bytes_);
}

void StateCopy::WriteField(const OpenclBackend& backend, int field, std::span<const double> reals) const {
  WritePieces(backend, precision_, pieces_, buffers_, field * field_bytes_, reals);
}

}  // namespace nablacl::spectral
