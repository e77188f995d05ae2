#include <fmt/core.h>
#include <sys/mman.h>

#include "backend/query.hpp"
#include "backend/state.hpp"

namespace nablacl {
namespace {

using detail::Query;

std::size_t TotalBytes(std::string_view name, std::size_t size, std::size_t element_bytes) {
  std::ptrdiff_t bytes = 0;
  if (__builtin_mul_overflow(size, element_bytes, &bytes)) {
    throw OutOfMemoryError(fmt::format("out of memory: '{}' cannot hold {} elements of {} bytes; is the size negative?",
                                       name, size, element_bytes));
  }
  return bytes;
}

cl_mem NewBuffer(const detail::BackendState& state, std::string_view name, cl_mem_flags flags, std::size_t bytes) {
  if (bytes == 0) throw InputError(fmt::format("'{}' would be empty, and OpenCL has no empty buffers", name));
  cl_int status = CL_SUCCESS;
  cl_mem memory = clCreateBuffer(state.context(), flags, bytes, nullptr, &status);
  if (status != CL_SUCCESS) {
    state.ledger->Check(status, fmt::format("allocating {} for '{}'", FormatBytes(static_cast<double>(bytes)), name));
  }
  return memory;
}

/// Maps all of `memory`, which the result keeps alive and unmaps on the same queue.
template <class Memory>
std::shared_ptr<void> MapWhole(const detail::BackendState& state, const cl::CommandQueue& queue, const Memory& memory,
                               std::size_t bytes) {
  cl_int status = CL_SUCCESS;
  void* host = clEnqueueMapBuffer(queue(), memory(), CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes, 0, nullptr, nullptr,
                                  &status);
  state.ledger->Check(status, "mapping memory for the host");
  return {host, [queue, memory](void* mapped) {
            clEnqueueUnmapMemObject(queue(), memory(), mapped, 0, nullptr, nullptr);
            clFinish(queue());
          }};
}

/// A CPU device's buffer is ordinary memory, and strided kernels run faster on it with huge pages. It is only advice.
void AskForHugePages(detail::BackendState& state, const cl::Buffer& memory, std::size_t bytes) {
  constexpr std::size_t kHugePage = std::size_t{2} << 20;
  if (state.info.type != DeviceType::kCpu || bytes < 2 * kHugePage) return;
  const std::shared_ptr<void> mapped = MapWhole(state, state.ServiceQueue(), memory, bytes);
  void* first = mapped.get();
  std::align(kHugePage, kHugePage, first, bytes);
  madvise(first, bytes / kHugePage * kHugePage, MADV_HUGEPAGE);
}

detail::ByName<detail::NamedBuffer>::iterator FindBuffer(detail::BackendState& state, std::string_view name) {
  const auto buffer = state.buffers.find(name);
  if (buffer != state.buffers.end()) return buffer;
  throw InputError(fmt::format("unknown buffer '{}'; {}", name, detail::SuggestFrom(name, state.buffers)));
}

}  // namespace

const std::string& DeviceMemory::Name() const {
  static const std::string none;
  return allocation_ ? allocation_->name : none;
}

const char* OpenclBackend::FaultOf(const DeviceMemory& memory) const {
  if (!memory.allocation_) return "is an empty handle";
  return memory.allocation_->context == state_->context() ? nullptr : "belongs to another backend's context";
}

DeviceMemory OpenclBackend::Allocate(const std::string& label, std::size_t bytes, cl_mem_flags access) const {
  DeviceMemory memory;
  memory.allocation_ = state_->ledger->Book(label, bytes, Context()());
  memory() = NewBuffer(*state_, label, access, bytes);
  memory.bytes_ = bytes;
  AskForHugePages(*state_, memory, bytes);
  return memory;
}

void OpenclBackend::FreeName(const std::string& name) const {
  const auto old = state_->buffers.find(name);
  if (old == state_->buffers.end()) return;
  if (old->second.memory.allocation_.use_count() > 1) {
    throw InputError(fmt::format(
        "a buffer named '{}' already exists and is in use; choose another name, or call ReleaseBuffer", name));
  }
  state_->buffers.erase(old);
}

DeviceMemory OpenclBackend::CreateNamed(const std::string& name, ElementType type, std::size_t size) const {
  const std::size_t bytes = TotalBytes(name, size, type.bytes);
  const std::scoped_lock lock(state_->buffers_mutex);
  FreeName(name);
  DeviceMemory memory = Allocate(name, bytes);
  // The zeros are in place before any queue can see the buffer. Wide patterns fill faster.
  constexpr std::array<cl_ulong, 2> kZeros{};
  const std::size_t pattern_bytes = std::min(sizeof(kZeros), bytes & -bytes);
  const cl::CommandQueue& queue = state_->ServiceQueue();
  const std::string action = fmt::format("clearing '{}'", name);
  state_->ledger->Check(
      clEnqueueFillBuffer(queue(), memory(), kZeros.data(), pattern_bytes, 0, bytes, 0, nullptr, nullptr), action);
  state_->ledger->Check(clFinish(queue()), action);
  state_->buffers[name] = {memory, type};
  return memory;
}

DeviceMemory OpenclBackend::Adopt(const std::string& label, cl_mem handle) const {
  const auto refuse = [&](std::string_view fault) {
    throw InputError(fmt::format("cannot use '{}': {}", label, fault));
  };
  if (!handle) refuse("it is null");
  if (Query<cl_mem_object_type>(clGetMemObjectInfo, handle, CL_MEM_TYPE) != CL_MEM_OBJECT_BUFFER)
    refuse("it is not a buffer");
  if (Query<cl_context>(clGetMemObjectInfo, handle, CL_MEM_CONTEXT) != Context()())
    refuse("it belongs to another context");
  DeviceMemory memory;
  memory.bytes_ = Query<std::size_t>(clGetMemObjectInfo, handle, CL_MEM_SIZE);
  CheckOpencl(clRetainMemObject(handle), "retaining a buffer");
  memory() = handle;
  memory.allocation_ = state_->ledger->Book(label, memory.bytes_, Context()(), /*exists=*/true);
  return memory;
}

DeviceMemory OpenclBackend::AdoptNamed(const std::string& name, ElementType type, cl_mem handle) const {
  DeviceMemory memory = Adopt(name, handle);
  if (memory.Bytes() % type.bytes != 0) {
    throw InputError(
        fmt::format("cannot use '{}': its {} bytes are no whole number of {}", name, memory.Bytes(), type.Name()));
  }
  const std::scoped_lock lock(state_->buffers_mutex);
  FreeName(name);
  state_->buffers[name] = {memory, type};
  return memory;
}

DeviceMemory OpenclBackend::FindNamed(std::string_view name, ElementType type) const {
  const std::scoped_lock lock(state_->buffers_mutex);
  const detail::NamedBuffer& buffer = FindBuffer(*state_, name)->second;
  if (buffer.type == type) return buffer.memory;
  throw InputError(fmt::format("the buffer '{}' holds {}, not {}", name, buffer.type.Name(), type.Name()));
}

void OpenclBackend::ReleaseBuffer(std::string_view name) const {
  const std::scoped_lock lock(state_->buffers_mutex);
  state_->buffers.erase(FindBuffer(*state_, name));
}

Image OpenclBackend::MakeImage(const std::string& label, ElementType type, const void* pixels, std::size_t count,
                               std::size_t width, std::size_t height, cl_mem_flags access) const {
  Info().RequireImages();
  const auto refuse = [&](std::string_view fault) {
    throw InputError(fmt::format("the image '{}' of {} x {} pixels: {}", label, width, height, fault));
  };
  const auto [most_width, most_height] = Info().max_image_size;
  if (type.kind != ElementType::Kind::kFloating || type.LaneBytes() != sizeof(float) || type.lanes > 4) {
    refuse("pixels are float, float2 or float4, not " + type.Name());
  }
  if (width == 0 || height == 0) refuse("it would be empty");
  if (width > most_width || height > most_height)
    refuse(fmt::format("the device allows at most {} x {}", most_width, most_height));
  if (count < width * height) refuse(fmt::format("it needs {} values, but the vector holds {}", width * height, count));

  const cl_channel_order channels = type.lanes == 4 ? CL_RGBA : type.lanes == 2 ? CL_RG : CL_R;
  const cl_image_format format{channels, CL_FLOAT};
  const cl_image_desc shape{.image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = width, .image_height = height};
  Image image;
  image.allocation_ = state_->ledger->Book(label, width * height * type.bytes, Context()());
  cl_int status = CL_SUCCESS;
  image() =
      clCreateImage(Context()(), access | CL_MEM_COPY_HOST_PTR, &format, &shape, const_cast<void*>(pixels), &status);
  state_->ledger->Check(status, fmt::format("creating the {} image '{}'", type.Name(), label));
  return image;
}

std::shared_ptr<void> OpenclBackend::MakePinned(std::size_t size, std::size_t element_bytes) const {
  constexpr std::string_view kName = "pinned host memory";
  const std::size_t bytes = TotalBytes(kName, size, element_bytes);
  const cl::Buffer memory(NewBuffer(*state_, kName, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, bytes));
  return MapWhole(*state_, state_->ServiceQueue(), memory, bytes);
}

std::shared_ptr<void> OpenclBackend::MapMemory(const DeviceMemory& memory) const {
  CheckSpan(memory, 1, 0, 0);
  return MapWhole(*state_, Queue(), memory, memory.Bytes());
}

std::size_t OpenclBackend::MemoryInUse() const { return state_->ledger->InUse(); }
std::size_t OpenclBackend::PeakMemory() const { return state_->ledger->Peak(); }
std::size_t OpenclBackend::MemoryLimit() const { return state_->ledger->Limit(); }
std::vector<MemoryEntry> OpenclBackend::MemoryAccount() const { return state_->ledger->Entries(); }
std::string OpenclBackend::MemoryTable() const { return state_->ledger->Table(); }

}  // namespace nablacl
