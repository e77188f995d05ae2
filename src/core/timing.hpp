#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <functional>

namespace nablacl {

/// Seconds for one job: the least of three samples, each of which repeats it for about `sample_seconds`.
/// `run` does the job so many times, and waits for the last.
inline double LeastSeconds(double sample_seconds, const std::function<void(int repeats)>& run) {
  const auto time = [&](int repeats) {
    const auto start = std::chrono::steady_clock::now();
    run(repeats);
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() / repeats;
  };
  const int repeats = static_cast<int>(std::ceil(sample_seconds / time(1)));
  return std::min({time(repeats), time(repeats), time(repeats)});
}

}  // namespace nablacl
