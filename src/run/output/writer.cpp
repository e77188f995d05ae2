#include "run/output/writer.hpp"

namespace nablacl::run {
namespace {

constexpr std::size_t kMostQueuedBytes = std::size_t{256} << 20;
// A run that is told to stop must finish these first.
constexpr std::size_t kMostQueuedJobs = 32;

}  // namespace

// What others send must not pile up on rank 0, which may have room for little more than its own share.
Writer::Writer(const Communicator& communicator)
    : drops_jobs_(communicator.Rank() > 0),
      most_bytes_(communicator.ShareOf(kMostQueuedBytes)),
      thread_([this] { Work(); }) {}

Writer::~Writer() {
  {
    const std::lock_guard lock(mutex_);
    closing_ = true;
  }
  changed_.notify_all();
  thread_.join();
}

Writer::Ticket Writer::Post(std::size_t bytes, std::function<void()> job) {
  if (drops_jobs_) return 0;
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return jobs_.size() < kMostQueuedJobs && (bytes_ == 0 || bytes_ + bytes <= most_bytes_); });
  if (failure_) std::rethrow_exception(failure_);
  bytes_ += bytes;
  jobs_.push_back({bytes, std::move(job)});
  changed_.notify_all();
  return ++posted_;
}

void Writer::WaitFor(Ticket ticket) {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return finished_ >= ticket; });
  if (failure_) std::rethrow_exception(failure_);
}

void Writer::Work() {
  std::unique_lock lock(mutex_);
  while (true) {
    changed_.wait(lock, [&] { return closing_ || !jobs_.empty(); });
    if (jobs_.empty()) return;
    Job job = std::move(jobs_.front());
    jobs_.pop_front();
    std::exception_ptr failure = failure_;
    lock.unlock();
    try {
      if (!failure) job.run();
    } catch (...) {
      failure = std::current_exception();
    }
    job.run = nullptr;
    lock.lock();
    failure_ = failure;
    failed_ = failure != nullptr;
    bytes_ -= job.bytes;
    ++finished_;
    changed_.notify_all();
  }
}

}  // namespace nablacl::run
