#include "spectral/runtime/state_copy.hpp"

#include "backend/reals.hpp"
#include "spectral/runtime/device_arrays.hpp"
#include "spectral/runtime/piece_transfers.hpp"

namespace nablacl::spectral {

StateCopy::StateCopy(const OpenclBackend& backend, const Setup& setup, const std::string& label, int fields)
    : precision_(setup.precision),
      field_bytes_(setup.StateBytes(1)),
      members_(setup.members),
      room_(setup.MemberRoom()),
      pieces_(setup.ModePieces(setup.state, fields)) {
  if (members_ > 1) buffers_.push_back(AllocateZeros(backend, label, room_ * pieces_.bytes));
  for (std::size_t piece = 0; members_ == 1 && piece < pieces_.Count(); ++piece)
    buffers_.push_back(AllocateZeros(backend, label, pieces_.BytesOf(piece)));
}

void StateCopy::Clear(const OpenclBackend& backend) const {
  for (const DeviceMemory& buffer : buffers_) backend.Fill(Buffer<float>(buffer), 0.0F);
}

void StateCopy::CopyTo(const OpenclBackend& backend, const StateCopy& target, int fields) const {
  if (members_ > 1) {
    backend.CopyBox(Buffer<char>(buffers_[0]), {{MemberStep(), room_}, {0, 0}}, Buffer<char>(target.buffers_[0]),
                    {{target.MemberStep(), room_}, {0, 0}}, {fields * field_bytes_, members_});
    return;
  }
  pieces_.ForRange(0, fields * field_bytes_, [&](std::size_t piece, std::size_t offset, std::size_t bytes) {
    backend.Copy(Buffer<char>(buffers_[piece]), offset, Buffer<char>(target.buffers_.at(piece)), offset, bytes);
  });
}

void StateCopy::Spoil(const OpenclBackend& backend, std::size_t member) const {
  // All bits set make a NaN in either precision.
  for (const DeviceMemory& buffer : buffers_)
    backend.Fill(Buffer<unsigned char>(buffer), 0xFF, member * MemberStep(), buffer.Bytes() / room_);
}

std::vector<double> StateCopy::ReadField(const OpenclBackend& backend, int field) const {
  if (members_ == 1) return ReadPieces(backend, precision_, pieces_, buffers_, field * field_bytes_, field_bytes_);
  const DeviceMemory packed = backend.Allocate("one field of all members", members_ * field_bytes_);
  backend.CopyBox(Buffer<char>(buffers_[0]), {{MemberStep(), room_}, {field * field_bytes_, 0}}, Buffer<char>(packed),
                  {{field_bytes_, members_}, {0, 0}}, {field_bytes_, members_});
  return ReadReals(backend, precision_, packed, 0, packed.Bytes() / BytesOf(precision_));
}

void StateCopy::WriteField(const OpenclBackend& backend, int field, std::span<const double> reals) const {
  if (members_ == 1) return WritePieces(backend, precision_, pieces_, buffers_, field * field_bytes_, reals);
  backend.CopyBox(Buffer<char>(UploadReals(backend, precision_, "one field of all members", reals)),
                  {{field_bytes_, members_}, {0, 0}}, Buffer<char>(buffers_[0]),
                  {{MemberStep(), room_}, {field * field_bytes_, 0}}, {field_bytes_, members_});
}

}  // namespace nablacl::spectral
