#include "run/loop/one_run.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <ranges>

#include "run/loop/describe.hpp"
#include "run/loop/restart.hpp"
#include "run/loop/wait_notice.hpp"
#include "run/output/recorder.hpp"
#include "run/output/summaries.hpp"
#include "run/schedule.hpp"

namespace nablacl::run {
namespace {

using Ending = RunResult::Ending;

/// Steps a started simulation, and calls for output and checkpoints when they are due.
class Loop {
 public:
  Loop(const Settings& settings, const RunOptions& options, const Stopwatch& watch, Model& model, Recorder& recorder,
       RunResult& result, std::function<void()> end_start_up)
      : settings_(settings),
        options_(options),
        watch_(watch),
        model_(model),
        recorder_(recorder),
        result_(result),
        end_start_up_(std::move(end_start_up)) {
    if (settings.diagnostics_every) intervals_.push_back(*settings.diagnostics_every);
    for (const SeriesSettings& series : settings.output) {
      if (series.every) intervals_.push_back(*series.every);
      if (series.sample_every) intervals_.push_back(*series.sample_every);
    }
  }

  /// Starts from the initial values.
  void Start() {
    SampleAverages();
    WriteDueOutput();
    RunToEnd();
  }

  /// Continues from a checkpoint, whose output exists already. If the restart `has_changes`, a checkpoint with them
  /// comes first, so that a kill cannot undo them.
  void Resume(bool has_changes) {
    if (has_changes) SaveCheckpoint();
    saved_step_ = first_.steps;
    RunToEnd();
  }

 private:
  static constexpr double kSecondsBetweenReports = 0.1;
  static constexpr double kSecondsBetweenChecks = 5;

  void RunToEnd() {
    began_ = saved_at_ = Seconds();
    while (!Finished() && result_.ending == Ending::kFinished) {
      const auto request = static_cast<Request>(
          Largest(options_.communicator, static_cast<int>(options_.poll ? options_.poll() : Request::kNone)));
      if (request == Request::kStop) {
        result_.ending = Ending::kStopped;
      } else {
        if (request == Request::kCheckpoint) SaveCheckpoint();
        Step();
      }
    }
    CheckFinite();
    result_.progress = Now();
    SaveCheckpoint();
  }

  bool Finished() const { return clock_.time >= settings_.End() || SameTime(clock_.time, settings_.End()); }

  /// The same on all ranks, which must take the same turns.
  double Seconds() const { return Largest(options_.communicator, watch_.Seconds()); }

  Progress Now() const {
    return {first_.time,
            clock_.time,
            settings_.End(),
            clock_.last_step,
            clock_.steps,
            clock_.steps - first_.steps,
            watch_.Seconds() - began_};
  }

  void Step() {
    const double before = clock_.time;
    if (!limit_) limit_ = NextStop(intervals_, before, settings_.End());
    try {
      model_.simulation.Step(*limit_);
    } catch (const StepError& error) {
      // A step that adapts fails as soon as the state does, but cannot tell which field it was.
      CheckFinite();
      throw StepError(AfterBlowUp(error.what()));
    }
    if (clock_.steps == first_.steps + 1) end_start_up_();
    SampleAverages();
    if (SameTime(clock_.time, *limit_)) {
      limit_.reset();
      WriteDueOutput();
    }
    recorder_.GetWriter().ThrowIfFailed();
    if (Finished()) return;

    const double now = Seconds();
    if (clock_.steps - finite_.steps >= steps_between_checks_ || now - checked_at_ >= kSecondsBetweenChecks)
      CheckFinite();
    // No step is shortened for a checkpoint, so that checkpoints never change the result.
    const CheckpointSettings& checkpoint = settings_.checkpoint;
    if (checkpoint.every && !next_checkpoint_) next_checkpoint_ = NextMultiple(*checkpoint.every, before);
    if (now - saved_at_ >= checkpoint.wall_every ||
        (next_checkpoint_ && (clock_.time > *next_checkpoint_ || SameTime(clock_.time, *next_checkpoint_)))) {
      SaveCheckpoint();
    }
    if (checkpoint.wall_limit && now >= *checkpoint.wall_limit) result_.ending = Ending::kWallLimit;
    if (options_.progress && options_.communicator.Rank() == 0 && now - reported_at_ >= kSecondsBetweenReports) {
      reported_at_ = now;
      options_.progress(Now());
    }
  }

  void SampleAverages() {
    for (const auto& [index, series] : std::views::enumerate(settings_.output)) {
      if (series.average_from && (!series.sample_every || IsDue(series.sample_every, clock_.time, settings_.End())))
        recorder_.Series(index).Sample();
    }
  }

  void WriteDueOutput() {
    const auto is_due = [&](const std::optional<double>& every) { return IsDue(every, clock_.time, settings_.End()); };
    if (is_due(settings_.diagnostics_every)) {
      std::vector<double>& values = result_.last_diagnostics;
      if (!model_.diagnostics.empty()) values = model_.simulation.Measure(model_.diagnostics);
      if (!std::ranges::all_of(values, [](double value) { return std::isfinite(value); })) CheckFinite();
      recorder_.AddDiagnostics(values);
    }
    for (std::size_t index = 0; index < settings_.output.size(); ++index) {
      if (!is_due(settings_.output[index].every)) continue;
      CheckFinite();
      recorder_.Series(index).Write();
    }
  }

  /// Saves the plot, and completes the message.
  std::string AfterBlowUp(const std::string& event) {
    recorder_.SavePlot();
    return fmt::format("{}. {}{}", event, model_.simulation.ExplainBlowUp(),
                       settings_.checkpoint.enabled
                           ? fmt::format(" The last good checkpoint, at t = {:g}, is kept.", saved_time_)
                           : "");
  }

  void CheckFinite() {
    if (finite_.steps == clock_.steps) return;
    if (const std::optional<std::string> field = model_.simulation.NonFiniteField()) {
      throw Error(
          AfterBlowUp(fmt::format("the field '{}' is no longer finite at t = {:g}, step {}; it was finite at t = {:g}",
                                  *field, clock_.time, clock_.steps, finite_.time)));
    }
    recorder_.NoteStoppedMembers();
    finite_ = clock_;
    checked_at_ = Seconds();
  }

  void SaveCheckpoint() {
    next_checkpoint_.reset();
    if (settings_.checkpoint.enabled && saved_step_ != clock_.steps) {
      CheckFinite();
      recorder_.SaveCheckpoint();
      saved_step_ = clock_.steps;
      saved_time_ = clock_.time;
    }
    saved_at_ = Seconds();
    // A plot reads the whole table, so frequent checkpoints do not each get one.
    constexpr double kSecondsBetweenPlots = 60;
    if (saved_at_ - plotted_at_ < kSecondsBetweenPlots) return;
    plotted_at_ = saved_at_;
    recorder_.SavePlot();
  }

  const Settings& settings_;
  const RunOptions& options_;
  const Stopwatch& watch_;
  Model& model_;
  Recorder& recorder_;
  RunResult& result_;
  std::function<void()> end_start_up_;
  const Clock& clock_ = model_.simulation.GetClock();
  const Clock first_ = clock_;
  // A check costs the host about a microsecond for each member, in which a GPU takes it many steps further.
  const std::int64_t steps_between_checks_ = model_.simulation.Members() > 256 ? 1000 : 100;
  std::vector<double> intervals_;

  std::optional<double> limit_;
  std::optional<double> next_checkpoint_;
  Clock finite_ = clock_;  // when the state was last seen to be finite
  std::int64_t saved_step_ = -1;
  double saved_time_ = clock_.time;
  // In seconds on `watch_`.
  double began_ = 0;
  double saved_at_ = 0;
  double checked_at_ = 0;
  double plotted_at_ = 0;
  double reported_at_ = -kSecondsBetweenReports;
};

}  // namespace

RunResult RunTogether(const Settings& settings, const RunOptions& options, const Folder& folder,
                      const OpenclBackend& backend, const Stopwatch& watch, bool is_described) {
  const Communicator& ranks = options.communicator;
  std::optional<Restart> restart;
  if (options.restart && Largest(ranks, exists(folder / kCheckpointFile) ? 1 : 0) > 0)
    restart.emplace(settings, options, folder);
  const auto header = restart ? std::optional(restart->Header()) : std::nullopt;
  const bool resumes = header && header->started;

  RunResult result{.folder = folder.GetPath()};
  Model model = resumes ? restart->BuildModel(backend, ranks) : BuildModel(settings, backend, ranks);
  Simulation& simulation = model.simulation;
  At(settings.PlaceOf("grid"), 0, [&] { simulation.CheckFits(); });
  if (is_described) {
    for (const std::string& line : DescribeSetup(settings, backend.Info(), simulation.Summary(), ranks))
      backend.Log(line);
  }
  backend.Log("output: " + folder.GetPath().string());

  std::jthread notice = NoticeOfCompiling(backend);
  WithPlace(settings, [&] { resumes ? restart->Restore(simulation) : simulation.Start(); });
  const bool has_changes = restart && restart->HasChanges();
  if (restart) restart->RewindFolder([&](std::string_view line) { backend.Log(fmt::format("restart: {}", line)); });
  restart.reset();

  Recorder recorder(settings, folder, backend, ranks, model, header);
  Loop loop(settings, options, watch, model, recorder, result, [&] {
    simulation.Start();  // launches what it has held back
    backend.Finish();
    notice = {};
  });
  resumes ? loop.Resume(has_changes) : loop.Start();
  recorder.Finish();
  result.stopped_members = recorder.StoppedMembers();
  if (ranks.Rank() == 0 && result.ending == Ending::kFinished && !(settings.ensemble && settings.ensemble->turn))
    Export(settings, model.series, folder.GetPath());
  if (options.profile) {
    result.profile = backend.GetProfile();
    if (ranks.Rank() == 0) io::WriteFile(folder / kProfileFile, result.profile->ChromeTrace());
  }
  // The others also learn here that rank 0 has written everything.
  result.peak_device_bytes = Largest(ranks, backend.PeakMemory());
  return result;
}

}  // namespace nablacl::run
