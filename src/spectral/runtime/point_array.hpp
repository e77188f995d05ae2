#pragma once

#include <array>
#include <span>
#include <string>
#include <vector>

#include "nablacl/backend/opencl_backend.hpp"
#include "nablacl/spectral/buffer_list.hpp"
#include "spectral/plan/point_layout.hpp"

namespace nablacl::spectral {

/// One real value at each of a rank's points, on the device. Copies share the memory.
class PointArray {
 public:
  using Extents = std::array<std::size_t, 3>;

  PointArray(const OpenclBackend& backend, const PointLayout& layout, const std::string& label);

  const std::vector<DeviceMemory>& Buffers() const { return buffers_; }
  std::size_t Bytes() const { return layout_.own_bytes; }
  void Write(const OpenclBackend& backend, std::span<const double> values) const;
  /// Of the bytes from `offset` on. `host` must stay alive until the event has finished.
  cl::Event ReadAsync(const OpenclBackend& backend, std::span<unsigned char> host, std::size_t offset) const;
  /// The other way. It waits.
  void WriteBytes(const OpenclBackend& backend, std::span<const unsigned char> host, std::size_t offset) const;
  /// The bytes of a box of points. `size` is that of the rank's slab.
  std::vector<unsigned char> ReadBox(const OpenclBackend& backend, Extents size, Extents start, Extents extent) const;

  /// The pieces of each array in turn, as a task takes them.
  static std::vector<cl::Buffer> BuffersOf(std::span<const PointArray> arrays);

 private:
  PointLayout layout_;
  std::vector<DeviceMemory> buffers_;
};

/// Throws InputError unless the caller has given the pieces of `count` arrays of this rank's points.
void CheckPieces(const OpenclBackend& backend, const Setup& setup, const BufferList& list, std::size_t count,
                 std::string_view role);

}  // namespace nablacl::spectral
