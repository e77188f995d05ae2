#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>

#include "nablacl/parallel/communicator.hpp"

namespace nablacl::run {

/// The thread that writes files while the device computes. Jobs run in order. After one has failed none runs, so a
/// checkpoint never vouches for output that is missing, and each call here throws that failure.
class Writer {
 public:
  using Ticket = std::uint64_t;

  /// Only rank 0 writes; on the others, jobs are dropped.
  explicit Writer(const Communicator& communicator = {});
  /// Finishes the jobs in hand.
  ~Writer();

  /// `bytes` is the host memory that `job` holds. Waits while too much is queued.
  Ticket Post(std::size_t bytes, std::function<void()> job);
  void WaitFor(Ticket ticket);
  void Drain() { WaitFor(posted_); }
  void ThrowIfFailed() {
    if (failed_) Drain();
  }

 private:
  struct Job {
    std::size_t bytes;
    std::function<void()> run;
  };

  void Work();

  const bool drops_jobs_;
  const std::size_t most_bytes_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Job> jobs_;
  std::size_t bytes_ = 0;
  Ticket posted_ = 0;
  Ticket finished_ = 0;
  bool closing_ = false;
  std::exception_ptr failure_;
  std::atomic<bool> failed_ = false;
  std::thread thread_;
};

}  // namespace nablacl::run
