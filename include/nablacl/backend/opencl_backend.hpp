#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <typeindex>
#include <vector>

#include "nablacl/backend/argument.hpp"
#include "nablacl/backend/buffer.hpp"
#include "nablacl/backend/compile_option.hpp"
#include "nablacl/backend/device_info.hpp"
#include "nablacl/backend/disk_cache.hpp"
#include "nablacl/backend/errors.hpp"
#include "nablacl/backend/opencl.hpp"
#include "nablacl/backend/profile.hpp"
#include "nablacl/backend/program.hpp"
#include "nablacl/backend/range.hpp"
#include "nablacl/backend/view.hpp"
#include "nablacl/core/log.hpp"
#include "nablacl/core/precision.hpp"

namespace nablacl {

namespace detail {
struct BackendState;
struct QueueState;
}  // namespace detail

struct BackendOptions {
  LogSink log;
  /// Records the device time of every launch and transfer, for GetProfile().
  bool profile = false;
  /// Makes events carry their times, without recording them.
  bool timed_events = false;
  /// "off" turns the disk cache off.
  std::string cache_directory = DiskCache::DefaultDirectory();
  std::size_t cache_limit_bytes = std::size_t{1} << 30;
  /// A budget below the device's memory, for a device that is shared.
  std::optional<std::size_t> memory_limit_bytes;
  /// Under MPI, spreads the ranks of a node over its devices; see SelectDevice().
  int rank_on_node = 0;
  /// Makes a selector such as "auto" pass over the devices that cannot run it.
  std::optional<Precision> precision;
  /// What Info() gives in place of the device's own report, so that kernels are generated as for another device. They
  /// still run on this one, and within its memory.
  std::optional<DeviceInfo> described_as;
};

enum class Reduction { kSum, kMin, kMax };

/// What reductions of T give: double, or a 64-bit integer.
template <class T>
using Reduced = std::conditional_t<std::is_floating_point_v<T>, double,
                                   std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>>;

/// One OpenCL device, with its programs, buffers and an in-order queue. This is a handle: copies share everything, and
/// any member may be called from several threads at once. Sizes and offsets count elements unless they say bytes.
class OpenclBackend {
 public:
  /// See SelectDevice() for the selectors. The environment variable NABLACL_DEVICE, if set, takes the place of "auto".
  explicit OpenclBackend(std::string_view device = "auto", const BackendOptions& options = {});
  OpenclBackend(std::string_view type, int index, const BackendOptions& options = {});
  /// Works on the caller's in-order queue, its context and its device, and retains them.
  explicit OpenclBackend(cl_command_queue queue, const BackendOptions& options = {});
  explicit OpenclBackend(const cl::CommandQueue& queue, const BackendOptions& options = {})
      : OpenclBackend(queue(), options) {}
  /// Works in the caller's context, on a new queue.
  OpenclBackend(cl_context context, cl_device_id device, const BackendOptions& options = {});

  // Declared so that a move copies, and no handle is ever empty.
  OpenclBackend(const OpenclBackend&) = default;
  OpenclBackend& operator=(const OpenclBackend&) = default;

  // ---- Device and queues

  const DeviceInfo& Info() const;
  const cl::Device& Device() const;
  const cl::Context& Context() const;
  const cl::CommandQueue& Queue() const;
  /// The same backend, enqueueing on the in-order queue `name`, which is made at first use. The first one is "main".
  OpenclBackend OnQueue(std::string_view name) const;
  /// Holds later work on this queue back until `event`, from any queue, has finished. The host does not wait.
  void WaitFor(const cl::Event& event) const;
  /// An event that finishes when all that is now on this queue has.
  cl::Event Marker() const;
  /// Waits for this queue.
  void Finish() const;

  // ---- Programs. All go through the disk cache.

  /// Builds a file, and makes its kernels known by name. They replace earlier kernels of the same name.
  Program BuildProgram(const std::string& file, const CompileOption& options = {}) const;
  /// The same from a string. `name` stands for the file in the compiler's messages.
  Program BuildSource(std::string_view source, const CompileOption& options = {},
                      const std::string& name = "source") const;
  /// Builds for Kernel::SetArgument and Enqueue alone: the kernels get no names here and no argument checks.
  Program CompileSource(std::string_view source, const CompileOption& options = {},
                        const std::string& name = "source") const;
  Program CompileFile(const std::string& file, const CompileOption& options = {}) const;
  Kernel GetKernel(std::string_view name) const;

  // ---- Launches. All are asynchronous.

  /// Runs a kernel, given by name or as a Kernel, after checking the ranges and each argument against its parameter.
  /// Numbers are converted to the parameter's type if they fit it.
  template <class NameOrKernel, class... Arguments>
  cl::Event Launch(const NameOrKernel& kernel, const Range& global, const Range& local,
                   const Arguments&... arguments) const {
    return LaunchChecked(kernel, global, local, {detail::MakeArgument(arguments)...}, /*with_event=*/true);
  }
  template <class NameOrKernel, class... Arguments>
  cl::Event Launch(const NameOrKernel& kernel, const Range& global, const Arguments&... arguments) const {
    return Launch(kernel, global, Range(), arguments...);
  }
  /// Launch without the event, which is a quarter of a launch's cost on NVIDIA's driver.
  template <class NameOrKernel, class... Arguments>
  void Submit(const NameOrKernel& kernel, const Range& global, const Range& local,
              const Arguments&... arguments) const {
    LaunchChecked(kernel, global, local, {detail::MakeArgument(arguments)...}, /*with_event=*/false);
  }
  template <class NameOrKernel, class... Arguments>
  void Submit(const NameOrKernel& kernel, const Range& global, const Arguments&... arguments) const {
    Submit(kernel, global, Range(), arguments...);
  }
  /// Runs a kernel with the arguments that the caller has set. It makes no event unless the profile is on.
  void Enqueue(const Kernel& kernel, const Range& global, const Range& local = {}) const;

  // ---- Memory

  /// A buffer of zeros that the backend keeps under `name` until ReleaseBuffer(). A name can be given anew once the
  /// caller holds no handle to its old buffer.
  template <class T>
  Buffer<T> CreateBuffer(const std::string& name, std::size_t size) const {
    return Buffer<T>(CreateNamed(name, ElementTypeOf<T>(), size));
  }
  template <class T>
  Buffer<T> CreateBuffer(const std::string& name, const std::vector<T>& values) const {
    Buffer<T> buffer = CreateBuffer<T>(name, values.size());
    Write(buffer, values);
    return buffer;
  }
  /// Retains and names a buffer that the caller made in this context.
  template <class T>
  Buffer<T> AdoptBuffer(const std::string& name, cl_mem memory) const {
    return Buffer<T>(AdoptNamed(name, ElementTypeOf<T>(), memory));
  }
  template <class T>
  Buffer<T> GetBuffer(std::string_view name) const {
    return Buffer<T>(FindNamed(name, ElementTypeOf<T>()));
  }
  void ReleaseBuffer(std::string_view name) const;

  /// Uninitialised memory that only its handles keep alive. `label` is for the account, and need not be unique.
  /// `access` is CL_MEM_READ_WRITE, CL_MEM_READ_ONLY or CL_MEM_WRITE_ONLY.
  DeviceMemory Allocate(const std::string& label, std::size_t bytes, cl_mem_flags access = CL_MEM_READ_WRITE) const;
  /// The same kind of handle for a buffer that the caller made in this context. It retains the buffer.
  DeviceMemory Adopt(const std::string& label, cl_mem memory) const;

  /// Copies `pixels` (float, cl_float2 or cl_float4; row by row) into a new image.
  template <class T>
  Image CreateImage(const std::string& label, const std::vector<T>& pixels, std::size_t width, std::size_t height,
                    cl_mem_flags access = CL_MEM_READ_ONLY) const {
    return MakeImage(label, ElementTypeOf<T>(), pixels.data(), pixels.size(), width, height, access);
  }
  /// Page-locked host memory: transfers from and to it are the fastest, and overlap kernels.
  template <class T>
  HostArray<T> CreatePinned(std::size_t size) const {
    return {MakePinned(size, ElementTypeOf<T>().bytes), size};
  }
  /// Waits for the queue and shows the buffer to the host, without a copy where they share memory. The device must not
  /// use the buffer while the result lives.
  template <class T>
  HostArray<T> Map(const Buffer<T>& buffer) const {
    return {MapMemory(buffer), buffer.size()};
  }

  std::size_t MemoryInUse() const;
  std::size_t PeakMemory() const;
  /// The device's memory, or the budget in BackendOptions.
  std::size_t MemoryLimit() const;
  /// Largest first.
  std::vector<MemoryEntry> MemoryAccount() const;
  std::string MemoryTable() const;

  // ---- Transfers. `host` is anything with data() and size(): a vector, an array, a span, a HostArray.
  // Without an offset it must have the buffer's size. Write and Read wait; those that return an event do not.

  template <class T, class Host = std::vector<T>>
  void Write(const Buffer<T>& buffer, const Host& host, std::optional<std::size_t> offset = {}) const {
    WriteElements(buffer, sizeof(T), offset, host.size(), DataOf<const T>(host), /*wait=*/true);
  }
  /// `host` must stay alive and unchanged until the event has finished.
  template <class T, class Host>
  cl::Event WriteAsync(const Buffer<T>& buffer, Host& host, std::optional<std::size_t> offset = {}) const {
    return WriteElements(buffer, sizeof(T), offset, host.size(), DataOf<const T>(host), /*wait=*/false);
  }
  template <class T>
  std::vector<T> Read(const Buffer<T>& buffer) const {
    return Read(buffer, 0, buffer.size());
  }
  template <class T>
  std::vector<T> Read(const Buffer<T>& buffer, std::size_t offset, std::size_t count) const {
    CheckSpan(buffer, sizeof(T), offset, count);
    std::vector<T> host(count);
    ReadInto(buffer, host, offset);
    return host;
  }
  template <class T, class Host>
  void ReadInto(const Buffer<T>& buffer, Host&& host, std::optional<std::size_t> offset = {}) const {
    ReadElements(buffer, sizeof(T), offset, host.size(), DataOf<T>(host), /*wait=*/true);
  }
  template <class T, class Host>
  cl::Event ReadAsync(const Buffer<T>& buffer, Host& host, std::optional<std::size_t> offset = {}) const {
    return ReadElements(buffer, sizeof(T), offset, host.size(), DataOf<T>(host), /*wait=*/false);
  }

  template <class T>
  cl::Event Copy(const Buffer<T>& from, const Buffer<T>& to) const {
    return CopyElements(from, 0, to, std::nullopt, sizeof(T), from.size());
  }
  template <class T>
  cl::Event Copy(const Buffer<T>& from, std::size_t from_offset, const Buffer<T>& to, std::size_t to_offset,
                 std::size_t count) const {
    return CopyElements(from, from_offset, to, to_offset, sizeof(T), count);
  }
  template <class T>
  cl::Event Fill(const Buffer<T>& buffer, const typename Buffer<T>::value_type& value) const {
    return Fill(buffer, value, 0, buffer.size());
  }
  template <class T>
  cl::Event Fill(const Buffer<T>& buffer, const typename Buffer<T>::value_type& value, std::size_t offset,
                 std::size_t count) const {
    return FillElements(buffer, sizeof(T), offset, count, &value);
  }

  /// Copies a box of `extent` elements between two arrays, or between parts of one that do not overlap.
  template <class T>
  cl::Event CopyBox(const Buffer<T>& from, const BoxCorner& from_corner, const Buffer<T>& to,
                    const BoxCorner& to_corner, const Range& extent) const {
    return CopyBoxElements(from, from_corner, to, to_corner, sizeof(T), extent);
  }
  /// On the host, the box is packed.
  template <class T, class Host = std::vector<T>>
  void WriteBox(const Buffer<T>& buffer, const BoxCorner& corner, const Range& extent, const Host& host) const {
    WriteBoxElements(buffer, corner, sizeof(T), extent, host.size(), DataOf<const T>(host));
  }
  template <class T>
  std::vector<T> ReadBox(const Buffer<T>& buffer, const BoxCorner& corner, const Range& extent) const {
    std::vector<T> host(CheckBox(buffer, corner, sizeof(T), extent));
    ReadBoxElements(buffer, corner, sizeof(T), extent, host.data());
    return host;
  }

  // ---- Reductions. They wait for the result, which is the same from run to run. A NaN anywhere gives NaN.
  // `expression` is OpenCL C in the element `x`, its index `i`, and the element `y` of a second buffer: "x * y".

  template <class T>
  Reduced<T> Sum(const Buffer<T>& x, std::string_view expression = "x") const {
    return Reduce(Reduction::kSum, x, x, expression);
  }
  template <class T>
  Reduced<T> Min(const Buffer<T>& x, std::string_view expression = "x") const {
    return Reduce(Reduction::kMin, x, x, expression);
  }
  template <class T>
  Reduced<T> Max(const Buffer<T>& x, std::string_view expression = "x") const {
    return Reduce(Reduction::kMax, x, x, expression);
  }
  template <class T>
  Reduced<T> Reduce(Reduction reduction, const Buffer<T>& x, const Buffer<T>& y, std::string_view expression) const {
    static_assert(std::is_arithmetic_v<T>, "reduce a view of the numbers instead: Buffer<double>(buffer)");
    CheckSpan(y, sizeof(T), std::nullopt, x.size());
    Reduced<T> result{};
    ReduceElements(reduction, ElementTypeOf<T>(), x, y, x.size(), expression, &result);
    return result;
  }
  /// Over the first `count` floats or doubles of untyped memory.
  double Reduce(Reduction reduction, const DeviceMemory& x, Precision precision, std::size_t count,
                std::string_view expression = "x") const;

  /// Over a view of floats or doubles, with all its members. `i` counts its points, x fastest.
  double Sum(const View& x, std::string_view expression = "x") const {
    return Reduce(Reduction::kSum, x, x, expression);
  }
  double Min(const View& x, std::string_view expression = "x") const {
    return Reduce(Reduction::kMin, x, x, expression);
  }
  double Max(const View& x, std::string_view expression = "x") const {
    return Reduce(Reduction::kMax, x, x, expression);
  }
  double Reduce(Reduction reduction, const View& x, const View& y, std::string_view expression) const;

  // ---- Profile

  bool Profiling() const;
  /// Waits for the recorded commands, on all queues.
  Profile GetProfile() const;
  void ResetProfile() const;
  /// Adds the caller's own command to the profile, if that is on. For work that gives no event, pass the markers
  /// `before` and after it.
  void Record(std::string_view name, const cl::Event& event, const cl::Event& before = {}) const;

  // ---- For libraries that build on the backend

  /// Passes a line to the sink in BackendOptions, one call at a time.
  void Log(std::string_view line) const;
  /// Its entries belong to this device and driver.
  const DiskCache& Cache() const;
  /// The backend's one T, default-constructed at first use and destroyed with the last copy of the backend.
  /// T does its own locking. It may hold buffers, programs and kernels, but no OpenclBackend: that would be a cycle.
  template <class T>
  T& Attachment() const {
    return *static_cast<T*>(FindAttachment(typeid(T), [] { return std::shared_ptr<void>(std::make_shared<T>()); }));
  }

 private:
  template <class T, class Host>
  static T* DataOf(Host& host) {
    static_assert(std::is_same_v<std::decay_t<decltype(*host.data())>, std::remove_const_t<T>>,
                  "the host array and the buffer must have the same element type");
    return host.data();
  }

  using ArgumentList = std::initializer_list<detail::Argument>;
  using Offset = std::optional<std::size_t>;  // none: the whole buffer

  void Open(cl_context context, cl_device_id device, cl_command_queue queue, const BackendOptions& options);
  void* FindAttachment(std::type_index type, std::shared_ptr<void> (*make)()) const;

  Program Register(Program program) const;
  cl::Event LaunchChecked(std::string_view name, const Range& global, const Range& local, ArgumentList arguments,
                          bool with_event) const;
  cl::Event LaunchChecked(const Kernel& kernel, const Range& global, const Range& local, ArgumentList arguments,
                          bool with_event) const;

  DeviceMemory CreateNamed(const std::string& name, ElementType type, std::size_t size) const;
  DeviceMemory AdoptNamed(const std::string& name, ElementType type, cl_mem memory) const;
  DeviceMemory FindNamed(std::string_view name, ElementType type) const;
  void FreeName(const std::string& name) const;
  Image MakeImage(const std::string& label, ElementType type, const void* pixels, std::size_t count, std::size_t width,
                  std::size_t height, cl_mem_flags access) const;
  std::shared_ptr<void> MakePinned(std::size_t size, std::size_t element_bytes) const;
  std::shared_ptr<void> MapMemory(const DeviceMemory& memory) const;

  /// Why this backend cannot use `memory`, or null.
  const char* FaultOf(const DeviceMemory& memory) const;
  void CheckSpan(const DeviceMemory& memory, std::size_t element_bytes, Offset offset, std::size_t count) const;
  /// Returns the number of elements in the box.
  std::size_t CheckBox(const DeviceMemory& memory, const BoxCorner& corner, std::size_t element_bytes,
                       const Range& extent) const;
  cl::Event WriteElements(const DeviceMemory& memory, std::size_t element_bytes, Offset offset, std::size_t count,
                          const void* host, bool wait) const;
  cl::Event ReadElements(const DeviceMemory& memory, std::size_t element_bytes, Offset offset, std::size_t count,
                         void* host, bool wait) const;
  cl::Event CopyElements(const DeviceMemory& from, std::size_t from_offset, const DeviceMemory& to, Offset to_offset,
                         std::size_t element_bytes, std::size_t count) const;
  cl::Event FillElements(const DeviceMemory& memory, std::size_t element_bytes, std::size_t offset, std::size_t count,
                         const void* value) const;
  cl::Event CopyBoxElements(const DeviceMemory& from, const BoxCorner& from_corner, const DeviceMemory& to,
                            const BoxCorner& to_corner, std::size_t element_bytes, const Range& extent) const;
  void WriteBoxElements(const DeviceMemory& memory, const BoxCorner& corner, std::size_t element_bytes,
                        const Range& extent, std::size_t count, const void* host) const;
  void ReadBoxElements(const DeviceMemory& memory, const BoxCorner& corner, std::size_t element_bytes,
                       const Range& extent, void* host) const;
  /// Calls `enqueue(cl_event*)`, checks its status and records the command.
  template <class Enqueuer>
  cl::Event Transfer(std::string_view verb, const DeviceMemory& memory, const Enqueuer& enqueue) const;

  void ReduceElements(Reduction reduction, ElementType type, const DeviceMemory& x, const DeviceMemory& y,
                      std::size_t count, std::string_view expression, void* result) const;

  std::shared_ptr<detail::BackendState> state_;
  const detail::QueueState* queue_ = nullptr;  // owned by state_
};

}  // namespace nablacl
