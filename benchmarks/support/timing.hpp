#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <vector>

namespace nablacl::benchmark {

/// Seconds per call of `run`: the median of `samples` timings after a warm-up. Each timing repeats `run` for about
/// `sample_seconds` and ends with `finish`, which waits for the device.
template <class Run, class Finish>
double MedianSeconds(const Run& run, const Finish& finish, int samples = 7, double sample_seconds = 0.02) {
  const auto time = [&](int calls) {
    const auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < calls; ++i) run();
    finish();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() / calls;
  };
  time(1);
  const int calls = static_cast<int>(std::ceil(sample_seconds / time(1)));
  std::vector<double> seconds(samples);
  for (double& sample : seconds) sample = time(calls);
  std::sort(seconds.begin(), seconds.end());
  return seconds[seconds.size() / 2];
}

}  // namespace nablacl::benchmark
