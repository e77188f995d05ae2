#include "cli/signals.hpp"

#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <optional>
#include <thread>

#include "cli/arguments.hpp"

// The signals are blocked and awaited rather than handled, since the compiler inside an OpenCL driver may install
// handlers of its own for all of them.

namespace nablacl::cli {
namespace {

std::atomic<bool> stop_wanted = false;
std::atomic<bool> checkpoint_wanted = false;

void Await(sigset_t signals) {
  std::optional<std::chrono::steady_clock::time_point> first_interrupt;
  for (int signal = 0; sigwait(&signals, &signal) == 0;) {
    (signal == SIGUSR1 ? checkpoint_wanted : stop_wanted) = true;
    if (signal != SIGINT) continue;
    // A second Ctrl-C ends the program at once. Launchers repeat a signal within moments, which does not count.
    const auto now = std::chrono::steady_clock::now();
    if (!first_interrupt) first_interrupt = now;
    if (now - *first_interrupt > std::chrono::seconds(1)) std::_Exit(kFailure);
  }
}

}  // namespace

void WatchSignals() {
  sigset_t signals;
  sigemptyset(&signals);
  // A closed pipe or a limit on file sizes then fails one write, and does not end the process.
  for (const int signal : {SIGPIPE, SIGXFSZ, SIGHUP, SIGINT, SIGTERM, SIGUSR1}) sigaddset(&signals, signal);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  for (const int signal : {SIGPIPE, SIGXFSZ}) sigdelset(&signals, signal);
  // nohup sets SIGHUP to be ignored, but sigwait would receive it all the same.
  struct sigaction on_hangup{};
  sigaction(SIGHUP, nullptr, &on_hangup);
  if (on_hangup.sa_handler == SIG_IGN) sigdelset(&signals, SIGHUP);
  std::thread(Await, signals).detach();
}

Request TakeRequest() {
  if (stop_wanted) return Request::kStop;
  return checkpoint_wanted.exchange(false) ? Request::kCheckpoint : Request::kNone;
}

}  // namespace nablacl::cli
