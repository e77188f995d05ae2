#pragma once

#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "nablacl/backend/opencl_backend.hpp"

namespace nablacl::run {

/// A thread that tells the log why nothing happens, if it is not stopped soon. Drivers compile when they please, some
/// as late as a kernel's first launch, so only the time can tell.
inline std::jthread NoticeOfCompiling(const OpenclBackend& backend) {
  return std::jthread([backend](const std::stop_token& stop) {
    std::mutex mutex;
    std::unique_lock lock(mutex);
    if (!std::condition_variable_any().wait_for(lock, stop, std::chrono::milliseconds(1500),
                                                [&] { return stop.stop_requested(); }))
      backend.Log("starting: kernels are compiled for each new equation and grid, and kept for later runs");
  });
}

}  // namespace nablacl::run
