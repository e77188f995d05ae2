#include "backend/profiler.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "backend/query.hpp"

namespace nablacl {
namespace {

std::string JsonString(std::string_view text) {
  std::string json = "\"";
  for (const char c : text) {
    const bool plain = static_cast<unsigned char>(c) >= ' ' && c != '"' && c != '\\';
    json += plain ? std::string(1, c) : fmt::format("\\u{:04x}", static_cast<int>(c));
  }
  return json + '"';
}

/// CL_COMPLETE is 0, failures are negative, and the stages before are positive.
cl_int StatusOf(const cl::Event& event) {
  return detail::Query<cl_int>(clGetEventInfo, event(), CL_EVENT_COMMAND_EXECUTION_STATUS);
}

}  // namespace

namespace detail {

void Profiler::Record(std::string_view name, const std::string& queue, const cl::Event& event,
                      const cl::Event& before) {
  const std::scoped_lock lock(mutex_);
  pending_[queue].push_back({std::string(name), event, before});
  // The newest commands have rarely finished, and asking costs time.
  CountFinished(queue, 256);
}

void Profiler::Count(const std::string& queue, const Pending& command) {
  if (StatusOf(command.event) != CL_COMPLETE) return;
  const auto time = [](const cl::Event& event, cl_profiling_info key) {
    return Query<cl_ulong>(clGetEventProfilingInfo, event(), key);
  };
  const cl_ulong start = command.before() ? time(command.before, CL_PROFILING_COMMAND_END)
                                          : time(command.event, CL_PROFILING_COMMAND_START);
  const cl_ulong end = std::max(start, time(command.event, CL_PROFILING_COMMAND_END));
  const double seconds = 1e-9 * static_cast<double>(end - start);
  Profile::Total& total =
      totals_.try_emplace(command.name, Profile::Total{command.name, 0, 0, seconds, seconds}).first->second;
  ++total.calls;
  total.seconds += seconds;
  total.min_seconds = std::min(total.min_seconds, seconds);
  total.max_seconds = std::max(total.max_seconds, seconds);
  if (spans_.size() < Profile::kMostSpans) spans_.push_back({command.name, queue, start, end});
}

void Profiler::CountFinished(const std::string& queue, std::size_t leave) {
  std::deque<Pending>& pending = pending_[queue];
  for (; pending.size() > leave && StatusOf(pending.front().event) <= CL_COMPLETE; pending.pop_front()) {
    Count(queue, pending.front());
  }
}

Profile Profiler::Collect() {
  std::unique_lock lock(mutex_);
  std::vector<cl::Event> events;
  for (const auto& [queue, pending] : pending_) {
    for (const Pending& command : pending) events.push_back(command.event);
  }
  lock.unlock();
  for (const cl::Event& event : events) clWaitForEvents(1, &event());  // Count() skips a command that failed
  lock.lock();
  for (const auto& [queue, pending] : pending_) CountFinished(queue, 0);
  Profile profile{.spans = spans_};
  for (const auto& [name, total] : totals_) profile.totals.push_back(total);
  std::ranges::sort(profile.totals, std::greater(), &Profile::Total::seconds);
  return profile;
}

void Profiler::Reset() {
  const std::scoped_lock lock(mutex_);
  pending_.clear();
  totals_.clear();
  spans_.clear();
}

}  // namespace detail

std::string Profile::Table() const {
  std::size_t width = 4;
  double all_seconds = std::numeric_limits<double>::min();
  for (const Total& total : totals) {
    width = std::max(width, total.name.size());
    all_seconds += total.seconds;
  }
  std::string table = fmt::format("{:<{}} {:>9} {:>11} {:>6} {:>11} {:>11} {:>11}\n", "name", width, "calls",
                                  "total ms", "share", "mean us", "min us", "max us");
  for (const auto& [name, calls, seconds, least, most] : totals) {
    table += fmt::format("{:<{}} {:>9} {:>11.3f} {:>5.1f}% {:>11.1f} {:>11.1f} {:>11.1f}\n", name, width, calls,
                         1e3 * seconds, 100 * seconds / all_seconds, 1e6 * seconds / static_cast<double>(calls),
                         1e6 * least, 1e6 * most);
  }
  return table;
}

std::string Profile::ChromeTrace() const {
  const std::uint64_t origin = spans.empty() ? 0 : std::ranges::min(spans, {}, &Span::start_ns).start_ns;
  const auto microseconds = [](std::uint64_t ns) { return 1e-3 * static_cast<double>(ns); };
  std::map<std::string, std::size_t> tracks;
  std::string events;
  for (const Span& span : spans) {
    if (!events.empty()) events += ",\n";
    const auto [track, is_new] = tracks.try_emplace(span.queue, tracks.size());
    if (is_new) {
      events += fmt::format(R"({{"name":"thread_name","ph":"M","pid":0,"tid":{},"args":{{"name":{}}}}},)"
                            "\n",
                            track->second, JsonString(span.queue));
    }
    events +=
        fmt::format(R"({{"name":{},"ph":"X","pid":0,"tid":{},"ts":{:.3f},"dur":{:.3f}}})", JsonString(span.name),
                    track->second, microseconds(span.start_ns - origin), microseconds(span.end_ns - span.start_ns));
  }
  return "{\"traceEvents\":[\n" + events + "\n]}\n";
}

}  // namespace nablacl
