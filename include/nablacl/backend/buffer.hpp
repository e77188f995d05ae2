#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <utility>

#include "nablacl/backend/element_type.hpp"
#include "nablacl/backend/opencl.hpp"

namespace nablacl {

class OpenclBackend;
namespace detail {
struct Allocation;
}

/// Untyped bytes on the device: a cl::Buffer with a name and a line in the memory account. Copies share the memory,
/// which is freed when the last one goes and the work in flight has finished. It does not keep the backend alive.
class DeviceMemory : public cl::Buffer {
 public:
  DeviceMemory() = default;

  std::size_t Bytes() const { return bytes_; }
  const std::string& Name() const;

 private:
  friend OpenclBackend;
  std::shared_ptr<const detail::Allocation> allocation_;
  std::size_t bytes_ = 0;
};

/// An array of T on the device.
template <class T>
class Buffer : public DeviceMemory {
 public:
  using value_type = T;

  Buffer() = default;
  /// Views the same memory as elements of T.
  explicit Buffer(DeviceMemory memory) : DeviceMemory(std::move(memory)) {}

  std::size_t size() const { return Bytes() / sizeof(T); }
};

/// A 2-D image of floats with 1, 2 or 4 channels, for tables that kernels read through a sampler.
class Image : public cl::Image2D {
 public:
  Image() = default;

 private:
  friend OpenclBackend;
  std::shared_ptr<const detail::Allocation> allocation_;
};

/// Host memory that the driver owns: pinned, or a mapped buffer. It is given back when the last copy goes.
template <class T>
class HostArray {
 public:
  using value_type = T;

  HostArray() = default;

  T* data() const { return static_cast<T*>(memory_.get()); }
  std::size_t size() const { return memory_ ? size_ : 0; }
  T* begin() const { return data(); }
  T* end() const { return data() + size(); }
  T& operator[](std::size_t index) const { return data()[index]; }

 private:
  friend OpenclBackend;
  HostArray(std::shared_ptr<void> memory, std::size_t size) : memory_(std::move(memory)), size_(size) {}

  std::shared_ptr<void> memory_;
  std::size_t size_ = 0;
};

/// The live allocations that share a name.
struct MemoryEntry {
  std::string name;
  std::size_t bytes = 0;
  std::size_t count = 0;
};

}  // namespace nablacl
