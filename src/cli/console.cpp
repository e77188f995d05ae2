#include "cli/console.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <utility>

namespace nablacl::cli {
namespace {

constexpr std::string_view kEraseRestOfLine = "\x1b[K";

std::string Status(const Progress& progress, const Progress& earlier) {
  const double seconds = progress.seconds - earlier.seconds;
  const double rate = (progress.time - std::max(earlier.time, progress.start_time)) / seconds;
  const std::string place =
      fmt::format("{:3}%  t = {:.6g}  dt = {:.3g}", static_cast<int>(100 * progress.time / progress.end), progress.time,
                  progress.step_size);
  if (progress.steps_taken == earlier.steps_taken) return place;
  return fmt::format("{}  {}  {} left", place, FormatSpeed(progress.steps_taken - earlier.steps_taken, seconds),
                     FormatDuration((progress.end - progress.time) / rate));
}

std::size_t TerminalColumns() {
  winsize size{};
  return ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

std::string FormatDuration(double seconds) {
  if (seconds < 60) return fmt::format("{:.{}f} s", seconds, seconds < 10 ? 2 : 0);
  const auto whole = static_cast<std::int64_t>(std::min(seconds, 1e15));
  if (whole < 3600) return fmt::format("{} min {} s", whole / 60, whole % 60);
  if (whole < 86400) return fmt::format("{} h {} min", whole / 3600, whole / 60 % 60);
  return fmt::format("{} d {} h", whole / 86400, whole / 3600 % 24);
}

std::string FormatSpeed(std::int64_t steps, double seconds) {
  const double rate = static_cast<double>(steps) / seconds;
  return rate >= 1 ? fmt::format("{:.{}f} steps/s", rate, rate < 100 ? 1 : 0) : fmt::format("{:.1f} s/step", 1 / rate);
}

void Print(std::string_view text) {
  // Unchecked: a log that cannot be written is no reason to end a run.
  std::fwrite(text.data(), 1, text.size(), stdout);
  std::fflush(stdout);
}

Console::Console(bool has_other_ranks) {
  const char* const terminal = std::getenv("TERM");
  is_terminal_ = !has_other_ranks && isatty(STDOUT_FILENO) != 0 && (!terminal || std::string_view(terminal) != "dumb");
}

void Console::ClearBar() {
  if (bar_shown_) Print(fmt::format("\r{}", kEraseRestOfLine));
  bar_shown_ = false;
}

void Console::Line(std::string_view text) {
  ClearBar();
  Print(fmt::format("{}\n", text));
}

void Console::Show(const Progress& progress) {
  constexpr double kLongestMemory = 600;  // seconds
  // The first step waits for the compiler, so it says nothing of the speed.
  if (newer_.steps_taken == 0) {
    older_ = newer_ = progress;
    next_line_seconds_ += progress.seconds;
  }
  if (progress.seconds >= newer_.seconds + std::min(newer_.seconds, kLongestMemory))
    older_ = std::exchange(newer_, progress);
  if (is_terminal_) {
    const std::size_t columns = TerminalColumns() - 1, width = std::clamp<std::size_t>(columns, 74, 104) - 64;
    const auto done = static_cast<std::size_t>(static_cast<double>(width) * progress.time / progress.end);
    const std::string line = fmt::format("[{:<{}}] {}", std::string(done, '#'), width, Status(progress, older_));
    Print(fmt::format("\r{}{}", line.substr(0, columns), kEraseRestOfLine));
    bar_shown_ = true;
  } else if (progress.seconds >= next_line_seconds_) {
    // Often at first, then once a minute.
    next_line_seconds_ = progress.seconds + std::min(progress.seconds, 60.0);
    Line(fmt::format("{}  step {}", Status(progress, older_), progress.step));
  }
}

}  // namespace nablacl::cli
