#pragma once

#include "run/analysis/analysis.hpp"
#include "run/output/series_output.hpp"

namespace nablacl::run {

/// The mean of a series' arrays from its first sample to its latest, by the trapezoidal rule. Whole fields stay on the
/// device, and the small arrays of an analysis on the host. Checkpoints hold all of it.
class TimeAverage {
 public:
  TimeAverage(const OutputContext& context, const SeriesSettings& series) : context_(context), series_(series) {}

  /// Makes `time` that of the samples that follow. It is false if they have been taken.
  bool Advance(double time);
  void Add(const Analysis::Sample& sample);
  void Add(std::size_t part, const Field& sample);

  const Analysis::Sample& Means() const { return on_host_[kMean]; }
  const Field& MeanOf(std::size_t part) const { return on_device_[kMean].at(part); }

  /// Its entry among CheckpointHeader::averages, if it has begun.
  void Describe(io::CheckpointHeader& header) const;
  void Save(const PendingCheckpoint& file) const;
  /// Goes on from a checkpoint that has an average of the same values, and else begins anew.
  void Restore(const io::CheckpointReader& file);

 private:
  enum Role { kMean, kLast, kLost };  // the last only for fields in single precision
  int FieldRoles() const { return context_.bench.precision == Precision::kSingle ? 3 : 2; }
  std::string NameOf(int role, std::size_t part) const;
  std::string Content() const;

  const OutputContext& context_;
  const SeriesSettings& series_;
  std::optional<std::pair<double, double>> span_;  // the times of the first and the latest sample
  std::optional<double> share_;                    // of the last interval in that; none at the first sample
  std::array<Analysis::Sample, 2> on_host_;
  std::array<std::vector<Field>, 3> on_device_;
};

}  // namespace nablacl::run
