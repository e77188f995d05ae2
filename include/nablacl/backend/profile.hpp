#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace nablacl {

/// Device time by the name of the kernel or transfer.
struct Profile {
  struct Total {
    std::string name;
    std::size_t calls = 0;
    double seconds = 0;
    double min_seconds = 0;
    double max_seconds = 0;
  };
  struct Span {
    std::string name;
    std::string queue;
    std::uint64_t start_ns = 0;  ///< On the device's clock.
    std::uint64_t end_ns = 0;
  };

  /// Bounds the host memory of a long run. The totals count every command.
  static constexpr std::size_t kMostSpans = 100'000;

  std::vector<Total> totals;  ///< Longest first.
  std::vector<Span> spans;    ///< The first kMostSpans commands.

  std::string Table() const;
  /// JSON for chrome://tracing and Perfetto, with one track per queue.
  std::string ChromeTrace() const;
};

}  // namespace nablacl
