#include "run/output/recorder.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>
#include <ranges>
#include <utility>

#include "run/gather.hpp"
#include "run/output/later_output.hpp"
#include "run/output/summaries.hpp"
#include "run/output/time_average.hpp"
#include "run/settings/identity.hpp"

namespace nablacl::run {
namespace {

namespace fs = std::filesystem;
using Kind = SeriesSettings::Kind;

// Thousands of small files, flushed one by one, would outlast a batch system's grace period.
constexpr std::size_t kMostSingleSyncs = 64;

}  // namespace

Recorder::Recorder(const Settings& settings, const Folder& folder, const OpenclBackend& backend,
                   const Communicator& communicator, Model& model, const std::optional<io::CheckpointHeader>& resumed)
    : settings_(settings),
      folder_(folder),
      communicator_(communicator),
      simulation_(model.simulation),
      header_{.provenance = {settings.resolved, backend.Info().name, std::string(NameOf(simulation_.Summary().engine)),
                             model.first_draw},
              .grid = settings.grid,
              .started = false,
              .identity = IdentityOf(settings)},
      bench_(backend, simulation_, settings, communicator),
      downloader_(bench_, writer_),
      context_{settings,
               folder,
               bench_,
               downloader_,
               writer_,
               header_,
               resumed ? LastStepOf(*resumed) : -1,
               [this](const io::Path& path) { NoteWritten(path); }},
      writer_(communicator) {
  if (resumed) {
    header_.written = resumed->written;
    header_.changes = resumed->changes;
    header_.stopped = resumed->stopped;
  }
  if (communicator.Rank() == 0) {
    // A kill at any point must leave a folder that restarts. So a new run's first file is its checkpoint, while a
    // restart's settings come before any checkpoint or series that depends on them.
    if (resumed) SaveSettings();
    if (settings.checkpoint.enabled && !(resumed && resumed->started))
      io::CheckpointWriter(folder / kCheckpointFile, header_).Commit();
    if (!resumed) SaveSettings();
    diagnostics_.emplace(folder / kDiagnosticsFile, DiagnosticsColumns(settings), context_.last_step);
  }
  for (const auto& [series, values] : std::views::zip(settings.output, model.series)) {
    const auto make = series.kind == Kind::kSnapshots  ? MakeSnapshotOutput
                      : series.kind == Kind::kPictures ? MakePictureOutput
                                                       : MakeAnalysisOutput;
    series_.push_back(make(context_, series, values));
  }
  if (resumed && !resumed->averages.empty()) RestoreAverages();
}

void Recorder::RestoreAverages() {
  const io::CheckpointReader file(folder_ / kCheckpointFile, /*verify=*/false);
  for (const auto& series : series_) {
    if (TimeAverage* const average = series->Average()) average->Restore(file);
  }
  communicator_.Barrier();  // rank 0 may replace the file from now on
}

void Recorder::SaveSettings() {
  if (!header_.changes.empty()) io::WriteFile(folder_ / kChangesFile, header_.changes);
  io::WriteFile(folder_ / kSettingsFile, settings_.resolved);
  for (const auto name : {kChangesFile, kSettingsFile}) NoteWritten(folder_ / name);
}

void Recorder::AddDiagnostics(const std::vector<double>& values) {
  const Clock& clock = simulation_.GetClock();
  const std::size_t count = settings_.diagnostics.size();
  std::vector<std::vector<double>> rows(simulation_.Members(), {clock.steps == 0 ? clock.next_step : clock.last_step});
  for (std::size_t member = 0; member < rows.size(); ++member) {
    if (settings_.ensemble) rows[member].push_back(static_cast<double>(settings_.Turn().first + member));
    rows[member].append_range(std::span(values).subspan(member * count, count));
  }
  if (diagnostics_) diagnostics_->Append(clock.time, clock.steps, rows);
}

void Recorder::NoteStoppedMembers() {
  constexpr std::size_t kMostLines = 5;
  for (const auto& [member, time, cause] : simulation_.StoppedMembers()) {
    if (!header_.stopped.emplace(member, time).second || header_.stopped.size() > kMostLines) continue;
    bench_.backend.Log(
        fmt::format("member {} is stopped at t = {:g}: {}{}", member, time, cause,
                    header_.stopped.size() == kMostLines ? "; any further ones are only in members.csv" : ""));
  }
}

void Recorder::NoteWritten(const io::Path& path) {
  if (unsynced_.size() <= kMostSingleSyncs) unsynced_.push_back(path);
}

void Recorder::SyncOutput() {
  if (unsynced_.size() > kMostSingleSyncs) io::File(folder_.GetPath(), O_RDONLY).SyncFileSystem();
  for (const io::Path& path : std::exchange(unsynced_, {})) io::Sync(path);
  io::Sync(folder_ / kDiagnosticsFile);
  for (const SeriesSettings& series : settings_.output) {
    io::Sync(folder_ / series.name);
    io::Sync(folder_ / JournalName(series));
    io::Sync(folder_ / SeriesFileName(series));
  }
}

void Recorder::KeepPreviousCheckpoint() const {
  // A second name, so that checkpoint.h5 never goes missing. Without hard links there is just no spare.
  std::error_code ignored;
  fs::remove(folder_ / kPreviousCheckpointFile);
  fs::create_hard_link(folder_ / kCheckpointFile, folder_ / kPreviousCheckpointFile, ignored);
}

void Recorder::SaveCheckpoint() {
  header_.started = true;
  header_.clock = simulation_.GetClock();
  if (diagnostics_) header_.last_row = diagnostics_->LastRow();
  const auto averages = series_ | std::views::transform(&SeriesOutput::Average) |
                        std::views::filter([](auto* each) { return each != nullptr; }) | std::ranges::to<std::vector>();
  for (const TimeAverage* average : averages) average->Describe(header_);
  const auto file = std::make_shared<std::optional<io::CheckpointWriter>>();
  writer_.Post(0, [=, this, header = header_] {
    KeepPreviousCheckpoint();
    file->emplace(folder_ / kCheckpointFile, header);
  });
  for (const std::string& name : simulation_.StoredNames()) {
    Spectrum own = simulation_.ReadStored(name);
    const std::array modes = own.modes;
    const std::size_t members = own.members;
    GatherModes(communicator_, std::move(own), [&](std::size_t first, auto values) {
      const std::size_t bytes = std::span(values).size_bytes();
      writer_.Post(bytes, [=, kept = std::move(values)] { (*file)->Write(name, modes, kept, first, members); });
    });
  }
  for (const TimeAverage* average : averages) average->Save(file);
  writer_.Post(0, [=, this] {
    // A restart does not write this output again, so it must be on the disk first.
    SyncOutput();
    (*file)->Commit();
  });
}

void Recorder::SavePlot() {
  writer_.Post(0, [this, stopped = header_.stopped] {
    for (const auto& series : series_) series->Settle();
    if (settings_.ensemble) WriteMembers(settings_, folder_.GetPath(), stopped);
    if (!settings_.ensemble || !settings_.ensemble->turn) DrawPlots(settings_, folder_.GetPath());
  });
}

void Recorder::Finish() {
  SavePlot();
  writer_.Drain();
  if (diagnostics_) diagnostics_->Close();
  for (const auto& series : series_) series->Close();
}

}  // namespace nablacl::run
