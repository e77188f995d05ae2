#include "parallel/shared_memory.hpp"

#include <sys/shm.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <random>

#include "nablacl/core/text.hpp"

// System V's segments, since /dev/shm is often small, and freeing an MPI window would wait for a rank that has failed.
namespace nablacl::parallel {
namespace {

struct Segment {
  std::int64_t id = -1;
  std::uint64_t mark = 0;  // its first bytes, since the id may mean another segment to another rank
};

std::shared_ptr<void> Attach(std::int64_t id) {
  void* const address = shmat(static_cast<int>(id), nullptr, 0);
  if (reinterpret_cast<std::intptr_t>(address) == -1) return nullptr;
  return {address, shmdt};
}

}  // namespace

std::shared_ptr<void> AttachSharedMemory(const Communicator& communicator, std::size_t bytes) {
  bytes = std::max(bytes, sizeof(Segment::mark));
  Segment segment;
  std::shared_ptr<void> memory;
  if (communicator.Rank() == 0) {
    std::random_device random;
    segment = {shmget(IPC_PRIVATE, bytes, IPC_CREAT | SHM_R | SHM_W), std::uint64_t{random()} << 32 | random()};
    memory = Attach(segment.id);
    // It now goes with its last user, however that ends. Linux still lets others attach.
    shmctl(static_cast<int>(segment.id), IPC_RMID, nullptr);
    if (memory) std::memcpy(memory.get(), &segment.mark, sizeof(segment.mark));
  }
  segment = communicator.AllGather(std::vector{segment}).front();
  if (communicator.Rank() > 0) memory = Attach(segment.id);
  const bool is_there = memory && std::memcmp(memory.get(), &segment.mark, sizeof(segment.mark)) == 0;
  return std::ranges::min(communicator.AllGather(std::vector{is_there ? 1 : 0})) == 1 ? memory : nullptr;
}

SharedBuffer::SharedBuffer(const OpenclBackend& backend, const Communicator& communicator, const std::string& label,
                           std::size_t bytes) {
  const std::size_t total = bytes * communicator.Size();
  auto memory = std::make_unique<std::shared_ptr<void>>(AttachSharedMemory(communicator, total));
  if (!*memory) {
    throw OutOfMemoryError("the ranks cannot share " + FormatBytes(static_cast<double>(total)) + " for '" + label +
                           "'");
  }
  cl_int status = CL_SUCCESS;
  whole = cl::Buffer(clCreateBuffer(backend.Context()(), CL_MEM_USE_HOST_PTR, total, memory->get(), &status));
  CheckOpencl(status, "making a buffer that the ranks share");
  // Kernels in flight keep the buffer, and so the memory.
  const auto detach = [](cl_mem, void* held) { delete static_cast<std::shared_ptr<void>*>(held); };
  CheckOpencl(clSetMemObjectDestructorCallback(whole(), detach, memory.release()), "tying shared memory to its buffer");
  const cl_buffer_region part = {0, bytes};
  const cl::Buffer view(clCreateSubBuffer(whole(), 0, CL_BUFFER_CREATE_TYPE_REGION, &part, &status));
  CheckOpencl(status, "making a view of a shared buffer");
  own_part = backend.Adopt(label, view());
}

}  // namespace nablacl::parallel
