#pragma once

#include <deque>
#include <map>
#include <mutex>
#include <string>
#include <string_view>

#include "nablacl/backend/opencl.hpp"
#include "nablacl/backend/profile.hpp"

namespace nablacl::detail {

/// Turns events into a Profile as they finish, without ever making the recording thread wait.
class Profiler {
 public:
  void Record(std::string_view name, const std::string& queue, const cl::Event& event, const cl::Event& before);
  Profile Collect();
  void Reset();

 private:
  struct Pending {
    std::string name;
    cl::Event event;
    cl::Event before;
  };

  /// Counts the oldest commands of a queue as far as they have finished, but for the last `leave`.
  void CountFinished(const std::string& queue, std::size_t leave);
  void Count(const std::string& queue, const Pending& command);

  std::mutex mutex_;
  std::map<std::string, std::deque<Pending>> pending_;  // by queue, each of which finishes in order
  std::map<std::string, Profile::Total> totals_;
  std::vector<Profile::Span> spans_;
};

}  // namespace nablacl::detail
