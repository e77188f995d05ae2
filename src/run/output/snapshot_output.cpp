#include <algorithm>

#include "run/analysis/contraction.hpp"
#include "run/analysis/weights.hpp"
#include "run/output/series_output.hpp"
#include "run/output/time_average.hpp"

namespace nablacl::run {
namespace {

/// Values at the points, in one file or in one for each time.
class SnapshotOutput : public SeriesOutput {
 public:
  SnapshotOutput(const OutputContext& context, const SeriesSettings& series, const SeriesValues& values)
      : SeriesOutput(context, series, values), layout_{series.region, values.variables, series.precision} {
    const Grid& grid = context.bench.grid;
    const bool is_sliced = series.region.Points() < series.region.grid.TotalPoints();
    is_contracted_ = series.averages_members || series.region.grid.TotalPoints() < grid.TotalPoints() ||
                     (is_sliced && context.bench.layout.members > 1);
    if (context.Writes() && HasSnapshotFiles(context.settings, series, context.folder.GetPath())) {
      OpenFolder();
    } else {
      OpenFile(LayoutAtPoints(series, values));
    }
  }

  void Settle() override {
    if (!xdmf_ || indexed_ == snapshots_.size()) return;
    io::WriteSnapshotIndex(context_.folder / SeriesFileName(series_), layout_, context_.header.provenance, snapshots_);
    indexed_ = snapshots_.size();
  }

  void Close() override {
    SeriesOutput::Close();
    if (xdmf_) xdmf_->Close();
  }

 private:
  /// Takes the numbers of one part from point `first` on, on the writer thread.
  using Sink = std::function<void(std::size_t part, std::size_t first, std::span<const unsigned char>, Precision)>;

  void OpenFolder() {
    const io::Path index = context_.folder / SeriesFileName(series_);
    if (io::SeriesFile::Recognizes(index)) SetOldFileAside();
    std::filesystem::remove(index);
    std::filesystem::create_directory(context_.folder / series_.name);
    xdmf_.emplace(context_.folder / JournalName(series_), io::XdmfLayout(), context_.last_step);
    for (std::int64_t number = 0; number < context_.header.written[series_.name]; ++number) {
      const std::string name = FileName(series_, 0, number);
      const std::optional<io::SnapshotStamp> stamp = io::ReadSnapshotStamp(context_.folder / name);
      if (stamp && io::SnapshotFits(context_.folder / name, layout_))
        snapshots_.push_back({name, stamp->time, stamp->step});
    }
    Settle();
  }

  void AddSample() override {
    context_.bench.ForFields(values_.parts, values_.parts.size(),
                             [&](std::size_t part, const Field& field) { average_->Add(part, field); });
  }

  void AddRecord() override {
    if (!xdmf_) {
      Send([this](std::size_t part, std::size_t first, auto bytes, Precision precision) {
        file_->Write(part, first, bytes, precision);
      });
      return Commit();
    }
    const std::string name = FileName(series_, 0, context_.header.written[series_.name]++);
    const Clock clock = context_.bench.simulation.GetClock();
    std::vector<std::string> datasets;
    for (const io::Variable& variable : layout_.variables) datasets.append_range(variable.Datasets());
    const auto file = std::make_shared<std::optional<io::SnapshotWriter>>();
    context_.writer.Post(0, [=, this] {
      file->emplace(context_.folder / name, layout_, context_.header.provenance, clock.time, clock.steps);
    });
    Send([=](std::size_t part, std::size_t first, auto bytes, Precision precision) {
      (*file)->Write(datasets[part], first, bytes, precision);
    });
    context_.writer.Post(0, [=, this] {
      (*file)->Commit();
      context_.note_written(context_.folder / name);
      xdmf_->Append(io::XdmfEntry(name, layout_, clock.time, clock.steps));
      snapshots_.push_back({name, clock.time, clock.steps});
    });
  }

  void Send(const Sink& sink) {
    const Downloader::Sink as_computed = [sink, precision = context_.bench.precision](std::size_t part,
                                                                                      std::size_t first, auto bytes) {
      sink(part, first, bytes, precision);
    };
    if (!average_ && !is_contracted_) return context_.downloader.Stream(values_.parts, series_.region, as_computed);
    const auto send = [&](std::size_t part, const Field& field) {
      if (!is_contracted_) return context_.downloader.Collect(field, part, series_.region, as_computed);
      std::vector<double> numbers =
          ContractionOf(part)(field, series_.averages_members ? SharesOfMembers() : std::vector<double>());
      const std::size_t bytes = std::span(numbers).size_bytes();
      context_.writer.Post(bytes, [=, kept = std::move(numbers)] {
        sink(part, 0, {reinterpret_cast<const unsigned char*>(kept.data()), bytes}, Precision::kDouble);
      });
    };
    if (!average_) return context_.bench.ForFields(values_.parts, values_.parts.size(), send);
    for (std::size_t part = 0; part < values_.parts.size(); ++part) send(part, average_->MeanOf(part));
  }

  /// From the run's points to those of the region.
  const Contraction& ContractionOf(std::size_t part) {
    const Grid& grid = context_.bench.grid;
    const io::Region& region = series_.region;
    const unsigned sine_axes = region.grid.TotalPoints() < grid.TotalPoints() ? SineAxesOf(values_.parts[part]) : 0;
    if (const auto known = contractions_.find(sine_axes); known != contractions_.end()) return known->second;
    Contraction::Weights weights;
    for (int axis = 0; axis < grid.Dimensions(); ++axis) {
      if (region.grid.Points(axis) < grid.Points(axis)) {
        weights.at(axis) = WeightsOfValues(grid, axis, (sine_axes >> axis & 1) != 0, region.Coordinates(axis),
                                           region.grid.Points(axis));
      } else if (region.held.at(axis)) {
        weights.at(axis).resize(grid.Points(axis));
        weights.at(axis)[region.Start(axis)] = 1;
      }
    }
    return contractions_.try_emplace(sine_axes, context_.bench, weights).first->second;
  }

  io::SnapshotLayout layout_;
  bool is_contracted_ = false;
  std::map<unsigned, Contraction> contractions_;
  // With a file for each time. These are the writer thread's.
  std::optional<io::Journal> xdmf_;
  std::vector<io::IndexedSnapshot> snapshots_;
  std::size_t indexed_ = 0;
};

}  // namespace

std::unique_ptr<SeriesOutput> MakeSnapshotOutput(const OutputContext& context, const SeriesSettings& series,
                                                 const SeriesValues& values) {
  return std::make_unique<SnapshotOutput>(context, series, values);
}

}  // namespace nablacl::run
