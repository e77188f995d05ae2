#include "spectral/runtime/workspace.hpp"
#include <algorithm>

namespace nablacl::spectral {

const DeviceMemory& Workspace::Reserve(const OpenclBackend& backend, const std::string& name, std::size_t bytes) {
  DeviceMemory& memory = buffers_[name];
  if (const std::size_t old_bytes = memory.Bytes(); old_bytes < bytes) {
    memory = {};
    try {
      memory = backend.Allocate(name, bytes);
    } catch (const OutOfMemoryError&) {
      if (old_bytes > 0) memory = backend.Allocate(name, old_bytes);  // other tasks still need it
      throw;
    }
  }
  return memory;
}

const cl::Buffer& Workspace::ReserveShared(const OpenclBackend& backend, const Communicator& communicator,
                                           const std::string& name, std::size_t bytes) {
  parallel::SharedBuffer& buffer = shared_[name];
  if (buffer.own_part.Bytes() < bytes) buffer = parallel::SharedBuffer(backend, communicator, name, bytes);
  return buffer.whole;
}

const StateCopy& Workspace::ReserveColumns(const OpenclBackend& backend, const Setup& setup, int fields) {
  if (fields > column_fields_) columns_ = {backend, setup, "work on columns", fields};
  column_fields_ = std::max(column_fields_, fields);
  return columns_;
}

parallel::Exchange& Workspace::GetExchange(const OpenclBackend& backend, const Communicator& communicator) {
  return exchange_ ? *exchange_ : exchange_.emplace(backend, communicator);
}

}  // namespace nablacl::spectral
