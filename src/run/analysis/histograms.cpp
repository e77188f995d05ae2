#include <algorithm>
#include <cmath>

#include "backend/reals.hpp"
#include "fft/chain.hpp"
#include "run/analysis/analysis.hpp"
#include "run/analysis/weights.hpp"

namespace nablacl::run {
namespace {

/// Probability densities over the volume. Without a range, each has its own bins, from its least to its largest value.
class Histograms : public Analysis {
 public:
  Histograms(Workbench& bench, const SeriesSettings& series, const SeriesValues& values)
      : bench_(bench),
        parts_(values.parts),
        range_(series.range),
        bins_(series.bins),
        weights_(WeightsOfMean(bench.grid, bench.layout.last_axis)) {
    layout.dimensions["bin"] = bins_;
    if (range_) layout.AddAxis("bin", CentresOf(*range_));
    for (io::SeriesLayout::Array array : ArraysOf(series, values, {"bin"})) {
      layout.arrays.push_back(array);
      array.name += ".bin";
      if (!range_) layout.arrays.push_back(array);
    }
    for (const Expr& part : parts_) extremes_.insert(extremes_.end(), {Min(part), Max(part)});
  }

  Sample Take() override {
    const std::vector<double> extremes = range_ ? std::vector<double>() : bench_.simulation.Measure(extremes_);
    Sample sample;
    bench_.ForFields(parts_, parts_.size(), [&](std::size_t part, const Field& field) {
      std::vector<double> ranges, centres;
      for (std::size_t member = 0; member < bench_.layout.members; ++member) {
        const io::ValueRange range =
            range_ ? *range_ : Widened(std::span(extremes).subspan(member * extremes_.size() + 2 * part));
        ranges.append_range(range);
        centres.append_range(CentresOf(range));
      }
      std::vector<double> shares = SharesOf(field, ranges);
      for (std::size_t at = 0; at < shares.size(); ++at)
        shares[at] *= static_cast<double>(bins_) / (ranges[at / bins_ * 2 + 1] - ranges[at / bins_ * 2]);
      sample.push_back(shares);
      if (!range_) sample.push_back(centres);
    });
    return sample;
  }

 private:
  /// So that rounding leaves no point outside, and a constant has some width.
  io::ValueRange Widened(std::span<const double> extremes) const {
    const double size = std::max(std::abs(extremes[0]), std::abs(extremes[1]));
    const double margin = size > 0 ? size * (bench_.precision == Precision::kDouble ? 1e-13 : 1e-5) : 0.5;
    return {extremes[0] - margin, extremes[1] + margin};
  }

  std::vector<double> CentresOf(const io::ValueRange& range) const {
    std::vector<double> centres;
    for (std::size_t bin = 0; bin < bins_; ++bin)
      centres.push_back(std::lerp(range[0], range[1], (static_cast<double>(bin) + 0.5) / static_cast<double>(bins_)));
    return centres;
  }

  /// For each member and bin, its share of the volume. The planes of a Chebyshev axis differ in theirs, and so are
  /// counted apart.
  std::vector<double> SharesOf(const Field& field, const std::vector<double>& ranges) {
    const Grid& grid = bench_.grid;
    const std::size_t members = bench_.layout.members, group = bench_.counting_group;
    const DeviceMemory bounds = bench_.Scratch("ranges", ranges.size() * BytesOf(bench_.precision));
    WriteReals(bench_.backend, bench_.precision, bounds, ranges);
    std::vector<double> shares(members * bins_);
    bench_.ForPieces(field, [&](const DeviceMemory& values, std::size_t first, std::size_t planes) {
      const std::size_t segments = grid.HasChebyshevAxis() ? planes : 1,
                        length = planes / segments * grid.PointsAcross();
      const std::size_t parts = std::clamp(CeilDivide(4 * bench_.backend.Info().compute_units, members * segments), 1UZ,
                                           CeilDivide(length, 4096));
      const std::size_t groups = members * segments * parts;
      const Buffer<cl_uint> counts(bench_.Scratch("counts", groups * bins_ * sizeof(cl_uint)));
      const Kernel& kernel = bench_.GetKernel("count_bins");
      fft::SetArguments(kernel, values, counts, bounds, cl_ulong{length}, static_cast<cl_uint>(parts),
                        static_cast<cl_uint>(bins_), static_cast<cl_uint>(segments));
      bench_.backend.Enqueue(kernel, {groups * group}, {group});
      const std::vector<cl_uint> counted = bench_.backend.Read(counts, 0, groups * bins_);
      for (std::size_t row = 0; row < groups; ++row) {
        const double weight = weights_[first + row / parts % segments] / static_cast<double>(grid.PointsAcross());
        for (std::size_t bin = 0; bin < bins_; ++bin)
          shares[row / parts / segments * bins_ + bin] += weight * counted[row * bins_ + bin];
      }
    });
    return bench_.Sum(shares);
  }

  Workbench& bench_;
  const std::vector<Expr>& parts_;
  std::optional<io::ValueRange> range_;
  std::size_t bins_;
  std::vector<double> weights_;  // along the last axis
  std::vector<Expr> extremes_;
};

}  // namespace

std::unique_ptr<Analysis> MakeHistograms(Workbench& bench, const SeriesSettings& series, const SeriesValues& values) {
  return std::make_unique<Histograms>(bench, series, values);
}

}  // namespace nablacl::run
