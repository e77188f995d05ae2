// Times what the runner adds to a simulation: output, start-up and host memory.
// Usage: run_benchmark [POINTS [STEPS [FOLDER]]]     It writes STEPS / 100 + 1 snapshots at a time under FOLDER.
// With 0 STEPS it times only the start-up.

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <fstream>
#include <thread>

#include "nablacl/run/run.hpp"

namespace {

using namespace nablacl;
namespace fs = std::filesystem;

constexpr double kStep = 0.005;

constexpr std::string_view kTaylorGreen = R"(
grid: {length: 2*pi}
parameters: {nu: 1/1600}
fields:
  u: [sin(x)*cos(y)*cos(z), -cos(x)*sin(y)*cos(z), 0]
definitions:
  omega: curl(u)
equations:
  u: project(cross(u, omega)) + nu*lap(u)
time: {stepper: rk4}
checkpoint: false
)";

constexpr std::string_view kBurgers = R"(
grid: {points: 256, length: 2*pi}
fields: {u: sin(x)}
equations: {u: -u*dx(u) + 0.05*lap(u) + sin(x)}
time: {stepper: etdab2, step: 0.001, end: 100}
diagnostics: {every: 0.01, values: {square: mean(u^2)}}
output: {every: 0.5, snapshots: true, spectra: true}
checkpoint: {every: 25}
)";

/// On a clock that all processes share.
double Now() { return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count(); }

struct Case {
  int points;
  int steps;
  fs::path folder;

  RunResult Run(std::vector<std::string> overrides, RunOptions options = {}) const {
    overrides.insert(overrides.begin(),
                     {fmt::format("grid.points=[{0}, {0}, {0}]", points), fmt::format("time.step={}", kStep),
                      fmt::format("time.end={}", steps * kStep)});
    options.output = folder;
    RunResult result = nablacl::Run(ParseSettings(kTaylorGreen, "taylor_green.yaml", overrides), options);
    fs::remove_all(folder);
    return result;
  }
};

const std::string kDiagnostics = fmt::format(
    "diagnostics={{every: {}, values: {{energy: 'mean(dot(u, u))/2', enstrophy: 'mean(dot(omega, omega))/2'}}}}",
    10 * kStep);

std::string Snapshots(std::string_view precision) {
  return fmt::format("output.snapshots={{every: {}, precision: {}}}", 100 * kStep, precision);
}

/// The time runs from the first step to the last, so it covers writing all snapshots but the last.
void TimeOutput(const Case& flow) {
  Case{flow.points, 2, flow.folder}.Run({kDiagnostics, Snapshots("double")}, {.log = [](std::string_view line) {
                                          if (line.starts_with("device") || line.starts_with("engine"))
                                            fmt::print("{}\n", line);
                                        }});
  double bare = 0;
  const auto time = [&](std::string_view name, const std::vector<std::string>& overrides) {
    const double seconds = flow.Run(overrides).progress.seconds;
    if (bare == 0) bare = seconds;
    fmt::print("{:<52}{:9.3f} ms a step {:+7.1f}%\n", name, 1e3 * seconds / flow.steps, 100 * (seconds / bare - 1));
  };
  time("no output", {});
  time("energy and enstrophy every 10 steps", {kDiagnostics});
  time("those, and a snapshot of u every 100", {kDiagnostics, Snapshots("double")});
  time("the same, stored in single precision", {kDiagnostics, Snapshots("single")});
  const RunResult saved = Case{flow.points, 2, flow.folder}.Run({"checkpoint=true"});
  const RunResult unsaved = Case{flow.points, 2, flow.folder}.Run({});
  fmt::print("a checkpoint, to the disk: {:.2f} s\n", saved.total_seconds - unsaved.total_seconds);
}

/// Each kind after every step: the best of several runs, in turns with runs that have no output.
void TimeAnalysis(const Case& flow) {
  const auto seconds = [&](const std::string& output) {
    const std::string setting = fmt::format("output={{every: {}, {}}}", kStep, output);
    return Case{flow.points, std::max(flow.steps / 4, 2), flow.folder}.Run({setting}).progress.seconds;
  };
  for (const char* output :
       {"profiles: [u]", "probes: {values: [u], at: [[1, 2, 3], [2, 3, 1], [3, 1, 2], [4, 5, 6]]}",
        "histograms: {values: [u], range: [-1, 1]}", "histograms: {values: {slope: dx(u.x)}}",
        "spectra: {values: [u], along: x}", "cross_spectra: {values: {transfer: [u, 'cross(u, omega)']}}",
        "snapshots: {every: 1000, average: time, points: [16, 16, 16]}", "snapshots: {points: [16, 16, 16]}"}) {
    double bare = INFINITY, with = INFINITY;
    for (int sample = 0; sample < 4; ++sample) {
      bare = std::min(bare, seconds("snapshots: false"));
      with = std::min(with, seconds(output));
    }
    fmt::print("{:<76}{:6.2f} steps\n", output, with / bare - 1);
  }
}

/// The ceiling for snapshots: plain writes of as many bytes.
void TimeFileSystem(const Case& flow) {
  const std::string piece(std::size_t{4} << 20, 'x');
  const std::size_t pieces = 1 + std::size_t{24} * flow.points * flow.points * flow.points / piece.size();
  const auto rate = [&](double start) { return 1e-9 * static_cast<double>(pieces * piece.size()) / (Now() - start); };
  for (const std::size_t count : {1, 4}) {
    const io::File file(flow.folder, O_WRONLY | O_CREAT | O_EXCL);
    const double start = Now();
    std::vector<std::jthread> threads;
    for (std::size_t first = 0; first < count; ++first) {
      threads.emplace_back([&, first] {
        for (std::size_t index = first; index < pieces; index += count) file.WriteAt(index * piece.size(), piece);
      });
    }
    threads.clear();
    const double cached = rate(start);
    file.Sync();
    fmt::print("plain writes on {} threads: {:.2f} GB/s to the file cache, {:.2f} GB/s to the disk\n", count, cached,
               rate(start));
    fs::remove(flow.folder);
  }
}

/// In a new process: from its launch at `launched` until the first step is queued.
void ReportStartUp(const Case& flow, double launched) {
  double stepping = 0;
  const RunResult result = flow.Run({kDiagnostics}, {.progress = [&](const Progress&) {
                                      if (stepping == 0) stepping = Now();
                                    }});
  fmt::print("start-up: {:.3f} s, beyond {:.3f} s for the OpenCL context\n",
             stepping - launched - result.device_seconds, result.device_seconds);
}

void TimeStartUp(const Case& flow) {
  fmt::print("the first of these fills the caches, if they are cold\n");
  for (int sample = 0; sample < 3; ++sample) {
    std::fflush(stdout);
    std::vector<std::string> words = {"run_benchmark", std::to_string(flow.points), "2", flow.folder.parent_path(),
                                      fmt::to_string(Now())};
    std::vector<char*> pointers(words.size() + 1);
    std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
    pid_t child = 0;
    if (posix_spawn(&child, "/proc/self/exe", nullptr, nullptr, pointers.data(), environ) == 0)
      waitpid(child, nullptr, 0);
  }
}

double ResidentMebibytes() {
  double size = 0, pages = 0;
  std::ifstream("/proc/self/statm") >> size >> pages;
  return pages * static_cast<double>(sysconf(_SC_PAGESIZE)) / (1 << 20);
}

void WatchMemory(const fs::path& folder) {
  std::vector<double> resident;
  int steps = 0;
  const RunResult result = Run(ParseSettings(kBurgers, "burgers.yaml"), {.output = folder, .poll = [&] {
                                                                           if (++steps % 20'000 == 0)
                                                                             resident.push_back(ResidentMebibytes());
                                                                           return Request::kNone;
                                                                         }});
  fs::remove_all(folder);
  fmt::print("host memory after each 20,000 steps of 1-D Burgers: {:.1f} MiB ({:.1f} s in all)\n",
             fmt::join(resident, ", "), result.progress.seconds);
}

}  // namespace

int main(int count, char** words) try {
  const Case flow = {count > 1 ? std::stoi(words[1]) : 256, count > 2 ? std::stoi(words[2]) : 400,
                     fs::path(count > 3 ? words[3] : ".") / fmt::format("run_benchmark_{}", getpid())};
  if (count > 4) {
    ReportStartUp(flow, std::stod(words[4]));
    return 0;
  }
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  // First, since some OpenCL loaders alter the environment that a child would inherit.
  TimeStartUp(flow);
  if (flow.steps == 0) return 0;
  TimeOutput(flow);
  TimeAnalysis(flow);
  TimeFileSystem(flow);
  WatchMemory(flow.folder);
} catch (const std::exception& error) {
  fmt::print(stderr, "error: {}\n", error.what());
  return 1;
}
