#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>

#include "backend/range_text.hpp"
#include "backend/state.hpp"

namespace nablacl {
namespace {

using detail::RangeText;
using Triple = std::array<std::size_t, 3>;

Triple Padded(const Range& range, std::size_t missing) {
  Triple triple{missing, missing, missing};
  std::copy_n(range.data(), range.Rank(), triple.begin());
  return triple;
}

/// A box as OpenCL's rectangle calls want it: the fastest axis counts bytes.
struct Rectangle {
  Rectangle(const BoxCorner& corner, const Range& extent, std::size_t element_bytes)
      : origin(Padded(corner.origin, 0)),
        region(Padded(extent, 1)),
        row_pitch(corner.shape[0] * element_bytes),
        slice_pitch(row_pitch * Padded(corner.shape, 1)[1]) {
    origin[0] *= element_bytes;
    region[0] *= element_bytes;
  }

  Triple origin, region;
  std::size_t row_pitch, slice_pitch;
};

constexpr Triple kHostOrigin{};

}  // namespace

void OpenclBackend::CheckSpan(const DeviceMemory& memory, std::size_t element_bytes, Offset offset,
                              std::size_t count) const {
  if (const char* fault = FaultOf(memory)) throw InputError(fmt::format("the buffer '{}' {}", memory.Name(), fault));
  const std::size_t size = memory.Bytes() / element_bytes;
  if (!offset && count != size) {
    throw InputError(
        fmt::format("the buffer '{}' holds {} elements, but the other array holds {}", memory.Name(), size, count));
  }
  if (offset && (*offset > size || count > size - *offset)) {
    throw InputError(fmt::format("{} elements from offset {} do not fit the buffer '{}', which holds {}", count,
                                 *offset, memory.Name(), size));
  }
}

std::size_t OpenclBackend::CheckBox(const DeviceMemory& memory, const BoxCorner& corner, std::size_t element_bytes,
                                    const Range& extent) const {
  const auto refuse = [&](std::string_view fault) {
    throw InputError(fmt::format("the box of {} at {} in '{}' of shape {} {}", RangeText(extent),
                                 RangeText(corner.origin), memory.Name(), RangeText(corner.shape), fault));
  };
  CheckSpan(memory, element_bytes, 0, 0);
  const unsigned rank = corner.shape.Rank();
  if (rank == 0 || extent.Rank() != rank || (corner.origin.Rank() != 0 && corner.origin.Rank() != rank)) {
    refuse("needs the same number of axes in all three");
  }
  std::size_t room = memory.Bytes() / element_bytes, count = 1;
  for (unsigned axis = 0; axis < rank; ++axis) {
    const std::size_t size = corner.shape[axis], origin = corner.origin[axis];
    if (extent[axis] == 0) refuse("is empty");
    if (origin > size || extent[axis] > size - origin) refuse(fmt::format("sticks out along axis {}", axis));
    if ((room /= size) == 0)
      refuse(fmt::format("has a shape beyond the buffer's {} elements", memory.Bytes() / element_bytes));
    count *= extent[axis];
  }
  return count;
}

template <class Enqueuer>
cl::Event OpenclBackend::Transfer(std::string_view verb, const DeviceMemory& memory, const Enqueuer& enqueue) const {
  cl::Event event;
  if (const cl_int status = enqueue(&event()); status == CL_MEM_COPY_OVERLAP) {
    throw InputError(fmt::format("the source and the destination of a copy overlap in '{}'", memory.Name()));
  } else if (status != CL_SUCCESS) {
    state_->ledger->Check(status, fmt::format("trying to {} '{}'", verb, memory.Name()));
  }
  if (Profiling()) Record(fmt::format("{} {}", verb, memory.Name()), event);
  return event;
}

cl::Event OpenclBackend::WriteElements(const DeviceMemory& memory, std::size_t element_bytes, Offset offset,
                                       std::size_t count, const void* host, bool wait) const {
  CheckSpan(memory, element_bytes, offset, count);
  if (count == 0) return Marker();
  cl::Event event = Transfer("write", memory, [&](cl_event* out) {
    return clEnqueueWriteBuffer(Queue()(), memory(), wait, offset.value_or(0) * element_bytes, count * element_bytes,
                                host, 0, nullptr, out);
  });
  // A blocking write may return once the data is staged, before another queue can see it.
  CheckOpencl(wait ? clWaitForEvents(1, &event()) : clFlush(Queue()()), "writing a buffer");
  return event;
}

cl::Event OpenclBackend::ReadElements(const DeviceMemory& memory, std::size_t element_bytes, Offset offset,
                                      std::size_t count, void* host, bool wait) const {
  CheckSpan(memory, element_bytes, offset, count);
  if (count == 0) return Marker();
  cl::Event event = Transfer("read", memory, [&](cl_event* out) {
    return clEnqueueReadBuffer(Queue()(), memory(), wait, offset.value_or(0) * element_bytes, count * element_bytes,
                               host, 0, nullptr, out);
  });
  if (!wait) CheckOpencl(clFlush(Queue()()), "reading a buffer");
  return event;
}

cl::Event OpenclBackend::CopyElements(const DeviceMemory& from, std::size_t from_offset, const DeviceMemory& to,
                                      Offset to_offset, std::size_t element_bytes, std::size_t count) const {
  CheckSpan(from, element_bytes, from_offset, count);
  CheckSpan(to, element_bytes, to_offset, count);
  if (count == 0) return Marker();
  return Transfer("copy to", to, [&](cl_event* out) {
    return clEnqueueCopyBuffer(Queue()(), from(), to(), from_offset * element_bytes,
                               to_offset.value_or(0) * element_bytes, count * element_bytes, 0, nullptr, out);
  });
}

cl::Event OpenclBackend::FillElements(const DeviceMemory& memory, std::size_t element_bytes, std::size_t offset,
                                      std::size_t count, const void* value) const {
  CheckSpan(memory, element_bytes, offset, count);
  if (count == 0) return Marker();
  constexpr std::size_t kLongestPattern = 128;
  if (std::has_single_bit(element_bytes) && element_bytes <= kLongestPattern) {
    return Transfer("fill", memory, [&](cl_event* out) {
      return clEnqueueFillBuffer(Queue()(), memory(), value, element_bytes, offset * element_bytes,
                                 count * element_bytes, 0, nullptr, out);
    });
  }
  // OpenCL has no pattern of this size, so write one element and keep doubling it.
  cl::Event event = WriteElements(memory, element_bytes, offset, 1, value, /*wait=*/true);
  for (std::size_t done = 1; done < count; done *= 2) {
    event = CopyElements(memory, offset, memory, offset + done, element_bytes, std::min(done, count - done));
  }
  return event;
}

cl::Event OpenclBackend::CopyBoxElements(const DeviceMemory& from, const BoxCorner& from_corner, const DeviceMemory& to,
                                         const BoxCorner& to_corner, std::size_t element_bytes,
                                         const Range& extent) const {
  CheckBox(from, from_corner, element_bytes, extent);
  CheckBox(to, to_corner, element_bytes, extent);
  const Rectangle source(from_corner, extent, element_bytes), target(to_corner, extent, element_bytes);
  return Transfer("copy a box to", to, [&](cl_event* out) {
    return clEnqueueCopyBufferRect(Queue()(), from(), to(), source.origin.data(), target.origin.data(),
                                   source.region.data(), source.row_pitch, source.slice_pitch, target.row_pitch,
                                   target.slice_pitch, 0, nullptr, out);
  });
}

void OpenclBackend::WriteBoxElements(const DeviceMemory& memory, const BoxCorner& corner, std::size_t element_bytes,
                                     const Range& extent, std::size_t count, const void* host) const {
  if (const std::size_t needed = CheckBox(memory, corner, element_bytes, extent); needed != count) {
    throw InputError(
        fmt::format("the box of {} holds {} elements, but the host array holds {}", RangeText(extent), needed, count));
  }
  const Rectangle box(corner, extent, element_bytes);
  const cl::Event event = Transfer("write a box of", memory, [&](cl_event* out) {
    return clEnqueueWriteBufferRect(Queue()(), memory(), CL_TRUE, box.origin.data(), kHostOrigin.data(),
                                    box.region.data(), box.row_pitch, box.slice_pitch, 0, 0, host, 0, nullptr, out);
  });
  CheckOpencl(clWaitForEvents(1, &event()), "writing a box");
}

void OpenclBackend::ReadBoxElements(const DeviceMemory& memory, const BoxCorner& corner, std::size_t element_bytes,
                                    const Range& extent, void* host) const {
  const Rectangle box(corner, extent, element_bytes);
  Transfer("read a box of", memory, [&](cl_event* out) {
    return clEnqueueReadBufferRect(Queue()(), memory(), CL_TRUE, box.origin.data(), kHostOrigin.data(),
                                   box.region.data(), box.row_pitch, box.slice_pitch, 0, 0, host, 0, nullptr, out);
  });
}

}  // namespace nablacl
