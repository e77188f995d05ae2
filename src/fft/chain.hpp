#pragma once

#include <string_view>
#include <vector>

#include "nablacl/backend/opencl_backend.hpp"

namespace nablacl::fft {

/// Sets a kernel's first arguments.
template <class... Values>
void SetArguments(const Kernel& kernel, const Values&... values) {
  unsigned index = 0;
  (kernel.SetArgument(index++, values), ...);
}

/// Enqueues commands so that each follows the one before, on any kind of queue. It makes events only where the queue,
/// the caller or the profile needs them, as they cost a good part of a launch.
class Chain {
 public:
  /// On the backend's own queue.
  explicit Chain(const OpenclBackend& backend)
      : queue_(backend.Queue()()), profile_(backend.Profiling() ? &backend : nullptr), events_(profile_ != nullptr) {}
  Chain(cl_command_queue queue, bool out_of_order)
      : queue_(queue), out_of_order_(out_of_order), events_(out_of_order) {}

  cl_command_queue Queue() const { return queue_; }
  bool OutOfOrder() const { return out_of_order_; }
  void WaitFor(const cl::Event& event) { pending_.push_back(event); }
  void MakeEvents() { events_ = true; }
  /// Of the latest command, after MakeEvents().
  const cl::Event& Last() const { return last_; }

  /// `enqueue` takes the last three arguments of a clEnqueue call and returns its status.
  template <class Enqueue>
  void Add(std::string_view name, const Enqueue& enqueue) {
    static_assert(sizeof(cl::Event) == sizeof(cl_event));
    cl::Event event;
    CheckOpencl(enqueue(static_cast<cl_uint>(pending_.size()), pending_.empty() ? nullptr : &pending_[0](),
                        events_ ? &event() : nullptr),
                name);
    pending_.clear();
    if (!events_) return;
    if (out_of_order_) pending_.push_back(event);
    if (profile_ != nullptr) profile_->Record(name, event);
    last_ = std::move(event);
  }

  void Launch(std::string_view name, cl_kernel kernel, cl_uint rank, const std::size_t* global,
              const std::size_t* local) {
    Add(name, [&](cl_uint count, const cl_event* wait_for, cl_event* event) {
      return clEnqueueNDRangeKernel(queue_, kernel, rank, nullptr, global, local, count, wait_for, event);
    });
  }

  /// A command that does nothing, for a call without work that must still give an event.
  void Mark() {
    Add("fft", [&](cl_uint count, const cl_event* wait_for, cl_event* event) {
      return clEnqueueMarkerWithWaitList(queue_, count, wait_for, event);
    });
  }

  /// The offset and the size are multiples of 8 bytes.
  void Clear(cl_mem memory, std::size_t offset, std::size_t bytes) {
    Add("fft clear", [&](cl_uint count, const cl_event* wait_for, cl_event* event) {
      const cl_ulong zero = 0;
      return clEnqueueFillBuffer(queue_, memory, &zero, sizeof zero, offset, bytes, count, wait_for, event);
    });
  }

 private:
  cl_command_queue queue_;
  const OpenclBackend* profile_ = nullptr;
  bool out_of_order_ = false;
  bool events_;
  std::vector<cl::Event> pending_;
  cl::Event last_;
};

}  // namespace nablacl::fft
