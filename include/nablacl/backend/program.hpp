#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "nablacl/backend/opencl.hpp"

namespace nablacl {

class OpenclBackend;
namespace detail {
struct KernelState;
struct ProgramState;
}  // namespace detail

/// One instance of a kernel function, with its own argument values. Copies share them.
class Kernel {
 public:
  Kernel() = default;

  const std::string& Name() const;
  const cl::Kernel& Handle() const;
  /// The largest work-group that this kernel can run with on its device.
  std::size_t MaxWorkGroupSize() const;

  /// Sets an argument for OpenclBackend::Enqueue, unchecked: a buffer, an image, or a value of the parameter's very
  /// type. It stays set. The caller keeps a buffer alive until the kernel has been enqueued.
  template <class T>
  void SetArgument(unsigned index, const T& value) const {
    if constexpr (std::is_base_of_v<cl::Memory, T>) {
      SetArgument(index, sizeof(cl_mem), &value());
    } else {
      static_assert(std::is_trivially_copyable_v<T>, "only plain data can go to a device");
      SetArgument(index, sizeof(T), &value);
    }
  }
  /// A null `value` asks for `bytes` of local memory.
  void SetArgument(unsigned index, std::size_t bytes, const void* value) const;

 private:
  friend OpenclBackend;
  friend class Program;
  detail::KernelState& State() const;

  std::shared_ptr<detail::KernelState> state_;
};

/// A built program. Neither it nor its kernels keep the backend alive.
class Program {
 public:
  /// A new instance at each call.
  Kernel CreateKernel(std::string_view name) const;
  std::vector<std::string> KernelNames() const;
  /// Whether the disk cache had it.
  bool FromCache() const;

  const cl::Program& Handle() const;
  operator const cl::Program&() const { return Handle(); }  // NOLINT(google-explicit-constructor)

 private:
  friend OpenclBackend;
  explicit Program(std::shared_ptr<const detail::ProgramState> state) : state_(std::move(state)) {}

  std::shared_ptr<const detail::ProgramState> state_;
};

}  // namespace nablacl
