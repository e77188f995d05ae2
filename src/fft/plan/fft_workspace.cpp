#include "backend/query.hpp"
#include "fft/plan/workspace_lease.hpp"

namespace nablacl {

struct FftWorkspace::State {
  std::mutex mutex;
  cl::Buffer given;
  DeviceMemory own;
  std::size_t bytes = 0;
  cl::Event last_use;
  cl::CommandQueue last_queue;
};

FftWorkspace::FftWorkspace() : state_(std::make_shared<State>()) {}

FftWorkspace::FftWorkspace(const cl::Buffer& memory) : FftWorkspace() {
  if (memory() == nullptr) throw InputError("the FFT's workspace is a null buffer");
  state_->bytes = detail::Query<std::size_t>(clGetMemObjectInfo, memory(), CL_MEM_SIZE);
  state_->given = memory;
}

std::size_t FftWorkspace::Bytes() const {
  const std::lock_guard lock(state_->mutex);
  return state_->bytes;
}

namespace fft {

WorkspaceLease::WorkspaceLease(const FftWorkspace& workspace, const OpenclBackend& backend, std::size_t bytes,
                               Chain& chain)
    : state_(*workspace.state_), lock_(state_.mutex), chain_(chain) {
  if (state_.given() == nullptr && state_.bytes < bytes) {
    // Work in flight keeps the old memory alive for as long as it needs it.
    state_.own = {};
    state_.bytes = 0;
    state_.own = backend.Allocate("fft workspace", bytes);
    state_.bytes = bytes;
  }
  chain.MakeEvents();
  if (state_.last_use() == nullptr) return;
  if (state_.last_queue() != chain.Queue()) {
    CheckOpencl(clFlush(state_.last_queue()), "flushing a queue");
  } else if (!chain.OutOfOrder()) {
    return;
  }
  chain.WaitFor(state_.last_use);
}

WorkspaceLease::~WorkspaceLease() {
  if (chain_.Last()() == nullptr) return;
  state_.last_use = chain_.Last();
  if (state_.last_queue() != chain_.Queue())
    state_.last_queue = cl::CommandQueue(chain_.Queue(), /*retainObject=*/true);
}

cl_mem WorkspaceLease::Memory() const { return state_.given() != nullptr ? state_.given() : state_.own(); }

}  // namespace fft
}  // namespace nablacl
