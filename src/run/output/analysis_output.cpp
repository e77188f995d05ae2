#include <cmath>
#include <ranges>

#include "nablacl/io/table.hpp"
#include "run/output/series_output.hpp"
#include "run/output/time_average.hpp"

namespace nablacl::run {
namespace {

std::unique_ptr<Analysis> MakeAnalysis(Workbench& bench, const SeriesSettings& series, const SeriesValues& values) {
  switch (series.kind) {
    case SeriesSettings::Kind::kProfiles: return MakeProfiles(bench, series, values);
    case SeriesSettings::Kind::kProbes: return MakeProbes(bench, series, values);
    case SeriesSettings::Kind::kHistograms: return MakeHistograms(bench, series, values);
    default: return MakeSpectra(bench, series, values);
  }
}

class AnalysisOutput : public SeriesOutput {
 public:
  AnalysisOutput(const OutputContext& context, const SeriesSettings& series, const SeriesValues& values)
      : SeriesOutput(context, series, values), analysis_(MakeAnalysis(context.bench, series, values)) {
    OpenFile(analysis_->layout);
    if (context.Writes() && HasTable(context.settings, series))
      table_.emplace(context.folder / JournalName(series), SpectraColumns(series), context.last_step);
  }

  void Close() override {
    SeriesOutput::Close();
    if (table_) table_->Close();
  }

 private:
  void AddSample() override { average_->Add(analysis_->Take()); }

  void AddRecord() override {
    Analysis::Sample sample = average_ ? average_->Means() : analysis_->Take();
    std::size_t bytes = 0;
    for (std::vector<double>& array : sample) {
      if (context_.settings.ensemble) array = OverMembers(std::move(array));
      bytes += std::span(array).size_bytes();
    }
    context_.writer.Post(bytes, [this, kept = std::move(sample), clock = context_.bench.simulation.GetClock()] {
      for (std::size_t array = 0; array < kept.size(); ++array) file_->Write(array, 0, kept[array]);
      if (table_) AddRows(kept, clock);
    });
    Commit();
  }

  /// The mean over the members that run, or else all with NaNs for the others.
  std::vector<double> OverMembers(std::vector<double> array) const {
    const std::vector<double> shares = SharesOfMembers();
    std::vector<double> mean(array.size() / shares.size());
    for (std::size_t at = 0; at < array.size(); ++at) {
      const double share = shares[at / mean.size()];
      if (share == 0) array[at] = NAN;
      if (share != 0) mean[at % mean.size()] += share * array[at];
    }
    return series_.averages_members ? mean : array;
  }

  void AddRows(const Analysis::Sample& columns, const Clock& clock) {
    std::vector<std::vector<double>> rows;
    for (const auto [shell, wavenumber] : std::views::enumerate(analysis_->layout.coordinates.front().values)) {
      rows.push_back({wavenumber});
      for (const std::vector<double>& column : columns) rows.back().push_back(column.at(shell));
    }
    table_->Append(clock.time, clock.steps, rows);
  }

  std::unique_ptr<Analysis> analysis_;
  std::optional<io::TableWriter> table_;
};

}  // namespace

std::unique_ptr<SeriesOutput> MakeAnalysisOutput(const OutputContext& context, const SeriesSettings& series,
                                                 const SeriesValues& values) {
  return std::make_unique<AnalysisOutput>(context, series, values);
}

}  // namespace nablacl::run
