#include "run/output/recorder.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "run/gather.hpp"
#include "run/output/later_output.hpp"
#include "run/output/sketch.hpp"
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
      downloader_(backend, simulation_, settings.precision, communicator, writer_),
      writer_(communicator) {
  for (std::size_t index = 0; index < settings.output.size(); ++index)
    series_.push_back({settings.output[index], model.series[index]});
  if (communicator.Rank() > 0) return;
  if (resumed) {
    header_.written = resumed->written;
    header_.changes = resumed->changes;
  }
  // A kill at any point must leave a folder that restarts. So a new run's first file is its checkpoint, while a
  // restart's settings come before any checkpoint or series that depends on them.
  if (resumed) SaveSettings();
  if (settings.checkpoint.enabled && !(resumed && resumed->started))
    io::CheckpointWriter(folder / kCheckpointFile, header_).Commit();
  if (!resumed) SaveSettings();
  const std::int64_t last_step = resumed ? LastStepOf(*resumed) : -1;
  diagnostics_.emplace(folder / kDiagnosticsFile, DiagnosticsColumns(settings), last_step);
  for (Series& series : series_) OpenSeries(series, last_step);
}

void Recorder::SaveSettings() {
  if (!header_.changes.empty()) io::WriteFile(folder_ / kChangesFile, header_.changes);
  io::WriteFile(folder_ / kSettingsFile, settings_.resolved);
  for (const auto name : {kChangesFile, kSettingsFile}) NoteWritten(folder_ / name);
}

void Recorder::OpenSeries(Series& series, std::int64_t last_step) {
  const SeriesSettings& settings = series.settings;
  const io::Path journal = folder_ / JournalName(settings);
  if (settings.kind == Kind::kSpectra) {
    series.table = std::make_unique<io::TableWriter>(journal, SpectraColumns(settings), last_step);
    return;
  }
  if (settings.kind == Kind::kSnapshots)
    series.index = std::make_unique<io::Journal>(journal, io::XdmfLayout(), last_step);
  fs::create_directory(folder_ / settings.name);
  header_.written.try_emplace(settings.name, 0);
}

void Recorder::AddDiagnostics(std::vector<double> values) {
  const Clock& clock = simulation_.GetClock();
  values.insert(values.begin(), clock.steps == 0 ? clock.next_step : clock.last_step);
  if (diagnostics_) diagnostics_->Append(clock.time, clock.steps, {values});
}

void Recorder::AddToSeries(std::size_t index) {
  Series& series = series_[index];
  const std::int64_t number = header_.written[series.settings.name]++;
  switch (series.settings.kind) {
    case Kind::kSnapshots: return AddSnapshot(series, number);
    case Kind::kPictures: return AddPictures(series, number);
    case Kind::kSpectra: return AddSpectra(series);
  }
}

void Recorder::AddSnapshot(Series& series, std::int64_t number) {
  const io::SnapshotLayout layout = {series.settings.region, series.values.variables, series.settings.precision};
  const std::string name = FileName(series.settings, 0, number);
  const Clock clock = simulation_.GetClock();
  std::vector<std::string> datasets;
  for (const io::Variable& variable : layout.variables)
    std::ranges::copy(variable.Datasets(), std::back_inserter(datasets));

  const auto file = std::make_shared<std::optional<io::SnapshotWriter>>();
  writer_.Post(0, [=, this, provenance = &header_.provenance] {
    file->emplace(folder_ / name, layout, *provenance, clock.time, clock.steps);
  });
  downloader_.Stream(series.values.parts, layout.region, [=, this](std::size_t part, std::size_t first, auto bytes) {
    (*file)->Write(datasets[part], first, bytes, settings_.precision);
  });
  writer_.Post(0, [=, this, &series] {
    (*file)->Commit();
    NoteWritten(folder_ / name);
    series.index->Append(io::XdmfEntry(name, layout, clock.time, clock.steps));
  });
}

void Recorder::AddPictures(const Series& series, std::int64_t number) {
  const SeriesSettings& settings = series.settings;
  std::string where = fmt::format("t = {:.6g}", simulation_.Time());
  for (int axis = 0; axis < 3; ++axis) {
    if (settings.region.held.at(axis))
      where += fmt::format(", {} = {:.4g}", AxisName(axis), settings.region.Coordinates(axis)[0]);
  }
  const auto sketch = std::make_shared<std::optional<Sketch>>();
  const auto add = [=, this, &settings](std::size_t part, std::size_t first, std::span<const unsigned char> bytes) {
    if (first == 0) sketch->emplace(settings.region, settings_.precision);
    (*sketch)->Add(bytes);
    if (first + bytes.size() / BytesOf(settings_.precision) < settings.region.Points()) return;
    const io::Path path = folder_ / FileName(settings, part, number);
    io::SavePicture(path, fmt::format("{} at {}", settings.values[part].name.text, where), (*sketch)->GetRegion(),
                    (*sketch)->Values(), settings.range);
    NoteWritten(path);
  };
  downloader_.Fetch(series.values.parts, settings.region, add);
}

void Recorder::AddSpectra(Series& series) {
  std::vector<std::vector<double>> columns;
  for (const Expr& value : series.values.whole) columns.push_back(simulation_.ShellEnergy(value));
  writer_.Post(0, [=, this, &series, clock = simulation_.GetClock()] {
    std::vector<std::vector<double>> rows;
    for (std::size_t shell = 0; shell < columns.front().size(); ++shell) {
      std::vector<double> row = {static_cast<double>(shell) * settings_.grid.ShellWidth()};
      for (const std::vector<double>& column : columns) row.push_back(column.at(shell));
      rows.push_back(std::move(row));
    }
    series.table->Append(clock.time, clock.steps, rows);
  });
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
  const auto file = std::make_shared<std::optional<io::CheckpointWriter>>();
  writer_.Post(0, [=, this, header = header_] {
    KeepPreviousCheckpoint();
    file->emplace(folder_ / kCheckpointFile, header);
  });
  for (const std::string& name : simulation_.StoredNames()) {
    Spectrum own = simulation_.ReadStored(name);
    const std::array modes = own.modes;
    GatherModes(communicator_, std::move(own), [&](std::size_t first, auto values) {
      const std::size_t bytes = std::span(values).size_bytes();
      writer_.Post(bytes, [=, kept = std::move(values)] { (*file)->Write(name, modes, kept, first); });
    });
  }
  writer_.Post(0, [=, this] {
    // A restart does not write this output again, so it must be on the disk first.
    SyncOutput();
    (*file)->Commit();
  });
}

void Recorder::SavePlot() {
  constexpr std::size_t kMostPlottedRows = 8192;
  if (settings_.diagnostics.empty() || !settings_.time) return;
  writer_.Post(0, [this] {
    const io::Path table = folder_ / kDiagnosticsFile;
    if (!fs::exists(table)) return;
    const std::vector<std::string> columns = DiagnosticsColumns(settings_);
    io::SavePlot(folder_ / kPlotFile, io::ReadTable(table, kMostPlottedRows), "t",
                 {columns.begin() + 1, columns.end()});
  });
}

void Recorder::Finish() {
  SavePlot();
  writer_.Drain();
  if (diagnostics_) diagnostics_->Close();
  for (const Series& series : series_) {
    if (series.index) series.index->Close();
    if (series.table) series.table->Close();
  }
}

}  // namespace nablacl::run
