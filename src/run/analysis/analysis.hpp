#pragma once

#include <memory>

#include "nablacl/io/series.hpp"
#include "run/analysis/workbench.hpp"
#include "run/model.hpp"

namespace nablacl::run {

/// Reduces the present state to a few small arrays, for one series. The device does the work.
class Analysis {
 public:
  /// For each array of the layout, the values of each member in turn.
  using Sample = std::vector<std::vector<double>>;

  virtual ~Analysis() = default;
  /// The same on all ranks.
  virtual Sample Take() = 0;

  io::SeriesLayout layout;  ///< without the members
};

// The references must outlive the result.
std::unique_ptr<Analysis> MakeProfiles(Workbench& bench, const SeriesSettings& series, const SeriesValues& values);
std::unique_ptr<Analysis> MakeProbes(Workbench& bench, const SeriesSettings& series, const SeriesValues& values);
std::unique_ptr<Analysis> MakeHistograms(Workbench& bench, const SeriesSettings& series, const SeriesValues& values);
/// Cross-spectra too.
std::unique_ptr<Analysis> MakeSpectra(Workbench& bench, const SeriesSettings& series, const SeriesValues& values);

/// An array for each real part of each value, with these dimensions.
std::vector<io::SeriesLayout::Array> ArraysOf(const SeriesSettings& series, const SeriesValues& values,
                                              const std::vector<std::string>& dimensions);

/// The axes along which a real scalar is a sine series, as bits.
unsigned SineAxesOf(const Expr& part);

}  // namespace nablacl::run
