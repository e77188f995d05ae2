// Times whole steps on several ranks beside hand-written FFTW-MPI on the same ranks, checks that the results agree, and
// prints a Markdown table: mpirun -n 2 mpi_benchmark navier_stokes:128^3:double fft:128^3:single
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <chrono>
#include <cstdio>

#include "nablacl/parallel/mpi.hpp"
#include "spectral/cells.hpp"
#include "spectral/fftw_mpi_baseline.hpp"
#include "spectral/mpi_jobs.hpp"

namespace nablacl::benchmark {
namespace {

struct Settings {
  std::string device = "auto";
  std::vector<std::string> cases;
  int samples = 9;
  bool brief = false;
  bool exchange = false;
  bool speedup = false;
};

/// The timings of one way to do a job, each as long as the slowest rank took.
class Timer {
 public:
  /// `finish` waits for what `run` has queued.
  Timer(
      Communicator ranks, std::function<void()> run, std::function<void()> finish = [] {})
      : ranks_(std::move(ranks)), run_(std::move(run)), finish_(std::move(finish)) {
    constexpr double kSampleSeconds = 0.05;
    Time(1);
    calls_ = static_cast<int>(std::ceil(kSampleSeconds / Time(1)));
  }

  void Sample() {
    const double seconds = Time(calls_);
    seconds_.insert(std::ranges::upper_bound(seconds_, seconds), seconds);
  }
  double Median() const { return seconds_[seconds_.size() / 2]; }
  double Least() const { return seconds_.front(); }
  std::string Cell() const { return fmt::format("{} ({})", Milliseconds(Median()), Milliseconds(Least())); }
  std::string RatioCell(const Timer& other) const {
    return fmt::format("{:.2f} ({:.2f})", Median() / other.Median(), Least() / other.Least());
  }

 private:
  double Time(int calls) const {
    ranks_.Barrier();
    const auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < calls; ++i) run_();
    finish_();
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    return std::ranges::max(ranks_.AllGather(std::vector{taken.count() / calls}));
  }

  Communicator ranks_;
  std::function<void()> run_, finish_;
  int calls_ = 1;
  std::vector<double> seconds_;  // ascending
};

class Table {
 public:
  Table(Settings settings, Communicator ranks) : settings_(std::move(settings)), ranks_(std::move(ranks)) {
    for (const std::string& text : settings_.cases) {
      const Case& spec = cases_.emplace_back(Case(text, {kTransformJob}));
      if (spec.points.size() != 3 || spec.IsPoisson())
        throw InputError(fmt::format("'{}' is not a step or a transform in three dimensions", text));
    }
  }

  /// Returns whether all results agreed.
  bool Print() {
    Show(
        fmt::format("{}; cores a rank: {}, of which FFTW uses one\n\n"
                    "| Equation | Grid | Precision | Ranks | Step | Speed-up | FFTW-MPI | Ratio | Difference "
                    "| Exchanged | Library engine | MiB a rank |\n|---|---|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|\n",
                    MakeBackend().Info().Summary(), ranks_.Info().cores));
    for (const Case& spec : cases_) PrintRow(spec);
    Show("\nTimes are in milliseconds: the median, and the minimum in brackets.\n");
    return agreed_;
  }

 private:
  void Show(const std::string& text) const {
    if (ranks_.Rank() != 0) return;
    fmt::print("{}", text);
    std::fflush(stdout);
  }

  OpenclBackend MakeBackend() const {
    return OpenclBackend(settings_.device, {.rank_on_node = ranks_.Info().rank_on_node});
  }

  /// In turns, so that a disturbance meets all alike.
  void Sample(std::vector<Timer>& timers) const {
    for (int i = 0; i < settings_.samples; ++i) std::ranges::for_each(timers, &Timer::Sample);
  }

  Difference Compare(const Case& spec, const RankJob& ours, const std::vector<double>& theirs) const {
    const bool is_step = spec.equation != kTransformJob;
    double difference = 0, change = 0;
    for (std::size_t i = 0; i < theirs.size(); ++i) {
      difference += std::pow(theirs[i] - ours.result.at(i), 2);
      change += std::pow(theirs[i] - (is_step ? ours.input[i] : 0), 2);
    }
    const std::vector<double> sums =
        ranks_.Join({difference, change}, [](std::size_t, double a, double b) { return a + b; });
    return {std::sqrt(sums[0] / sums[1]), spec.precision};
  }

  /// On a backend of its own, which keeps its memory out of the table.
  Timer TimeAlone(const Case& spec) const {
    if (ranks_.Rank() > 0) return {ranks_, [] {}};
    const OpenclBackend backend = MakeBackend();
    return {ranks_, StartSteps(backend, spec, {}).run, [backend] { backend.Finish(); }};
  }

  /// From Step to Difference.
  std::string MainCells(const OpenclBackend& backend, const Case& spec) {
    const RankJob ours = spec.equation == kTransformJob ? StartTransforms(backend, ranks_, spec)
                                                        : StartSteps(backend, spec, {.communicator = ranks_});
    std::vector<Timer> timers = {Timer(ranks_, ours.run, [&] { backend.Finish(); })};
    Difference worst{0, spec.precision};
    for (const bool in_place : {true, false}) {
      const std::shared_ptr<MpiBaseline> baseline =
          MakeFftwMpiBaseline({spec.equation, ours.box, spec.precision == Precision::kDouble, Case::kStep}, in_place);
      if (!baseline) break;
      const Difference difference = Compare(spec, ours, baseline->RunOn(ours.input));
      if (worst.IsRounding() && !(difference.value < worst.value)) worst = difference;
      timers.emplace_back(ranks_, [baseline] { baseline->Run(); });
    }
    const std::ptrdiff_t with_baselines = std::ssize(timers);
    if (settings_.speedup && spec.equation != kTransformJob) timers.push_back(TimeAlone(spec));
    Sample(timers);
    const Timer& step = timers[0];
    const std::string ours_cells =
        step.Cell() + " | " + (std::ssize(timers) > with_baselines ? timers.back().RatioCell(step) : "");
    if (with_baselines == 1) return ours_cells + " | | | ";
    agreed_ = agreed_ && worst.IsRounding();
    const Timer& fftw =
        *std::ranges::min_element(timers.begin() + 1, timers.begin() + with_baselines, {}, &Timer::Median);
    return fmt::format("{} | {} | {} | {}", ours_cells, fftw.Cell(), fftw.RatioCell(step), worst.Cell());
  }

  /// Another way to take the steps.
  std::string OtherCell(bool is_wanted, const Case& spec, ProblemOptions options) const {
    if (!is_wanted || spec.equation == kTransformJob) return "";
    const OpenclBackend backend = MakeBackend();
    options.communicator = ranks_;
    std::vector<Timer> timers = {Timer(ranks_, StartSteps(backend, spec, options).run, [&] { backend.Finish(); })};
    Sample(timers);
    return timers[0].Cell();
  }

  void PrintRow(const Case& spec) {
    // A backend's peak covers its whole life.
    const OpenclBackend backend = MakeBackend();
    const std::string cells = MainCells(backend, spec);
    const std::size_t peak = std::ranges::max(ranks_.AllGather(std::vector{backend.PeakMemory()}));
    Show(fmt::format(
        "| {} | {} | {} | {} | {} | {} | {} | {:.1f} |\n", spec.equation, spec.size, NameOf(spec.precision),
        ranks_.Size(), cells, OtherCell(settings_.exchange, spec, {.tuning = {.always_exchange = true}}),
        OtherCell(!settings_.brief, spec, {.engine = Engine::kLibrary}), static_cast<double>(peak) / (1 << 20)));
  }

  Settings settings_;
  Communicator ranks_;
  std::vector<Case> cases_;
  bool agreed_ = true;
};

int Main(int argc, char** argv) {
  const Communicator ranks = MpiCommunicator(MPI_COMM_WORLD);
  Settings settings;
  CLI::App app("Times solver steps on the ranks of mpirun beside hand-written FFTW-MPI code.");
  app.add_option("cases", settings.cases,
                 "Such as navier_stokes:128^3:double; fft:128^3:double is a real transform and its inverse")
      ->required();
  app.add_option("--device", settings.device, "As for nablacl run");
  app.add_option("--samples", settings.samples, "Timings of each")->check(CLI::PositiveNumber)->capture_default_str();
  app.add_flag("--exchange", settings.exchange, "Also time the exchange through MPI, where CPU ranks share memory");
  app.add_flag("--speedup", settings.speedup, "Also time the whole problem on rank 0 alone; bind each rank to a core");
  app.add_flag("--brief", settings.brief, "Skip the library engine");
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return ranks.Rank() == 0 ? app.exit(error) : error.get_exit_code();
  }
  return Table(settings, ranks).Print() ? 0 : 1;
}

}  // namespace
}  // namespace nablacl::benchmark

int main(int argc, char** argv) try {
  int provided = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  const int status = nablacl::benchmark::Main(argc, argv);
  MPI_Finalize();
  return status;
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  // The other ranks may be waiting inside FFTW, where nothing else reaches them.
  return MPI_Abort(MPI_COMM_WORLD, 2);
}
