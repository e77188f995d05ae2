#include "spectral/runtime/device_arrays.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace nablacl::spectral {

DeviceMemory AllocateZeros(const OpenclBackend& backend, const std::string& label, std::size_t bytes) {
  const Buffer<float> buffer(backend.Allocate(label, bytes));
  backend.Fill(buffer, 0.0F);
  return buffer;
}

void CheckArrays(const OpenclBackend& backend, const Setup& setup, const BufferList& list, std::size_t count,
                 std::string_view role) {
  const std::vector<cl::Buffer>& buffers = list.Buffers();
  const ElementType real = setup.precision == Precision::kDouble ? ElementTypeOf<double>() : ElementTypeOf<float>();
  if (buffers.size() != count)
    throw InputError(fmt::format("{} {} buffers are needed, not {}", count, role, buffers.size()));
  const std::size_t needed = setup.members * setup.OwnPoints() * setup.RealBytes();
  for (std::size_t i = 0; i < count; ++i) {
    const cl::Buffer& buffer = buffers[i];
    if (buffer() == nullptr || buffer.getInfo<CL_MEM_CONTEXT>()() != backend.Context()()) {
      throw InputError(fmt::format("{} {} is not a buffer of this backend's context", role, i));
    }
    // A buffer of bytes is as untyped as a plain one.
    if (const ElementType type = list.Types()[i]; type.bytes > 1 && type != real) {
      throw InputError(fmt::format("{} {} is a buffer of {}, but {} precision takes {}", role, i, type.Name(),
                                   NameOf(setup.precision), real.Name()));
    }
    // No buffer is empty, so a rank without points gives any.
    if (const std::size_t bytes = buffer.getInfo<CL_MEM_SIZE>(); bytes != needed && needed > 0) {
      throw InputError(fmt::format("{} {} has {} bytes, but {} points in {} precision take {}", role, i, bytes,
                                   setup.members * setup.OwnPoints(), NameOf(setup.precision), needed));
    }
  }
}

}  // namespace nablacl::spectral
