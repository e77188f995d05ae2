#include "spectral/runtime/point_array.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "spectral/runtime/device_arrays.hpp"
#include "spectral/runtime/piece_transfers.hpp"

namespace nablacl::spectral {

PointArray::PointArray(const OpenclBackend& backend, const PointLayout& layout, const std::string& label)
    : layout_(layout) {
  for (std::size_t piece = 0; piece < layout.pieces.Count(); ++piece)
    buffers_.push_back(backend.Allocate(label, std::max(layout.OwnBytesOf(piece), BytesOf(layout.precision))));
}

void PointArray::Write(const OpenclBackend& backend, std::span<const double> values) const {
  WritePieces(backend, layout_.precision, layout_.pieces, buffers_, 0, values);
}

cl::Event PointArray::ReadAsync(const OpenclBackend& backend, std::span<unsigned char> host, std::size_t offset) const {
  cl::Event last;
  layout_.pieces.ForRange(offset, host.size(), [&](std::size_t piece, std::size_t within, std::size_t bytes) {
    std::span<unsigned char> part = host.first(bytes);
    last = backend.ReadAsync(Buffer<unsigned char>(buffers_[piece]), part, within);
    host = host.subspan(bytes);
  });
  return last;
}

void PointArray::WriteBytes(const OpenclBackend& backend, std::span<const unsigned char> host,
                            std::size_t offset) const {
  layout_.pieces.ForRange(offset, host.size(), [&](std::size_t piece, std::size_t within, std::size_t bytes) {
    backend.Write(Buffer<unsigned char>(buffers_[piece]), host.first(bytes), within);
    host = host.subspan(bytes);
  });
}

std::vector<unsigned char> PointArray::ReadBox(const OpenclBackend& backend, Extents size, Extents start,
                                               Extents extent) const {
  const auto in_bytes = [&](const Extents& box) { return Range{box[0] * BytesOf(layout_.precision), box[1], box[2]}; };
  const std::size_t plane = layout_.plane_bytes, last = layout_.last_axis;
  std::vector<unsigned char> all;
  layout_.pieces.ForRange(start[last] * plane, extent[last] * plane,
                          [&](std::size_t piece, std::size_t within, std::size_t bytes) {
                            size[last] = layout_.OwnBytesOf(piece) / plane;
                            start[last] = within / plane;
                            extent[last] = bytes / plane;
                            Extend(all, backend.ReadBox(Buffer<unsigned char>(buffers_[piece]),
                                                        {in_bytes(size), in_bytes(start)}, in_bytes(extent)));
                          });
  return all;
}

std::vector<cl::Buffer> PointArray::BuffersOf(std::span<const PointArray> arrays) {
  std::vector<cl::Buffer> buffers;
  for (const PointArray& array : arrays) buffers.insert(buffers.end(), array.buffers_.begin(), array.buffers_.end());
  return buffers;
}

void CheckPieces(const OpenclBackend& backend, const Setup& setup, const BufferList& list, std::size_t count,
                 std::string_view role) {
  if (std::ranges::any_of(list.Layouts(), [](const auto& given) { return given.has_value(); }))
    throw InputError(fmt::format("a simulation's {} is a whole buffer, not a view", role));
  const PointLayout layout(setup);
  const std::size_t each = layout.pieces.Count();
  if (each == 1) return CheckArrays(backend, setup, list, count, role);
  const std::vector<cl::Buffer>& buffers = list.Buffers();
  bool fits = buffers.size() == count * each;
  for (std::size_t i = 0; fits && i < buffers.size(); ++i) {
    fits = buffers[i]() != nullptr && buffers[i].getInfo<CL_MEM_CONTEXT>()() == backend.Context()() &&
           buffers[i].getInfo<CL_MEM_SIZE>() >= layout.OwnBytesOf(i % each);
  }
  if (fits) return;
  throw InputError(
      fmt::format("each {} exceeds the device's largest buffer, so it takes {} buffers of this backend, all but the "
                  "last of {} bytes",
                  role, each, layout.pieces.piece_bytes));
}

}  // namespace nablacl::spectral
