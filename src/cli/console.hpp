#pragma once

#include <string>
#include <string_view>

#include "nablacl/run/run.hpp"

namespace nablacl::cli {

/// "0.42 s", "12 min 5 s", "3 d 4 h".
std::string FormatDuration(double seconds);

/// "250 steps/s", or "4.1 s/step".
std::string FormatSpeed(std::int64_t steps, double seconds);

/// Writes to standard output at once, so that a batch log is never behind.
void Print(std::string_view text);

/// A run's lines and its progress: a bar that redraws itself on a terminal, and plain lines in a log.
class Console {
 public:
  /// mpirun shows its ranks a terminal even when it writes to a log, so they get plain lines.
  explicit Console(bool has_other_ranks);
  ~Console() { ClearBar(); }

  void Line(std::string_view text);
  void Show(const Progress& progress);

 private:
  void ClearBar();

  bool is_terminal_;
  bool bar_shown_ = false;
  double next_line_seconds_ = 1;
  // Speeds count from the older of these, so that they follow a step that adapts.
  Progress older_;
  Progress newer_;
};

}  // namespace nablacl::cli
