#pragma once

#include <algorithm>
#include <chrono>

#include "nablacl/run/run.hpp"
#include "run/folder.hpp"

namespace nablacl::run {

class Stopwatch {
 public:
  double Seconds() const { return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count(); }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

template <class Number>
Number Largest(const Communicator& communicator, Number own) {
  return communicator.Size() == 1 ? own : std::ranges::max(communicator.AllGather(std::vector{own}));
}

/// Runs one simulation into `folder`: a single run, an ensemble that fits the device, or one turn of a larger one.
/// `watch` has run since the program's start. Its set-up goes to the log if it `is_described`.
RunResult RunTogether(const Settings& settings, const RunOptions& options, const Folder& folder,
                      const OpenclBackend& backend, const Stopwatch& watch, bool is_described = true);

}  // namespace nablacl::run
