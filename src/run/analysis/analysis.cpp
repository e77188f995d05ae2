#include "run/analysis/analysis.hpp"

#include <fmt/format.h>

#include <ranges>

#include "expr/analysis/parity.hpp"
#include "expr/language/operands.hpp"
#include "run/analysis/contraction.hpp"
#include "run/analysis/weights.hpp"

namespace nablacl::run {
namespace {

std::string TextOf(const Formula& formula) {
  return fmt::to_string(fmt::join(formula.parts | std::views::transform(&SourceText::text), ", "));
}

class Profiles : public Analysis {
 public:
  Profiles(Workbench& bench, const SeriesSettings& series, const SeriesValues& values)
      : bench_(bench), parts_(values.parts), means_(bench, WeightsOf(bench.grid, series.along)) {
    std::vector<std::string> dimensions;
    for (int axis = bench.grid.Dimensions() - 1; axis >= 0; --axis) {
      if (std::ranges::contains(series.along, axis))
        layout.AddAxis(dimensions.emplace_back(1, AxisName(axis)), series.region.Coordinates(axis));
    }
    layout.arrays = ArraysOf(series, values, dimensions);
  }

  Sample Take() override {
    Sample sample;
    bench_.ForFields(parts_, parts_.size(), [&](std::size_t, const Field& field) { sample.push_back(means_(field)); });
    return sample;
  }

 private:
  static Contraction::Weights WeightsOf(const Grid& grid, const std::vector<int>& along) {
    Contraction::Weights weights;
    for (int axis = 0; axis < grid.Dimensions(); ++axis) {
      if (!std::ranges::contains(along, axis)) weights.at(axis) = WeightsOfMean(grid, axis);
    }
    return weights;
  }

  Workbench& bench_;
  const std::vector<Expr>& parts_;
  Contraction means_;
};

class Spectra : public Analysis {
 public:
  Spectra(Workbench& bench, const SeriesSettings& series, const SeriesValues& values)
      : simulation_(bench.simulation),
        values_(values.whole),
        are_crossed_(series.kind == SeriesSettings::Kind::kCrossSpectra) {
    if (!series.along.empty()) axis_ = series.along.front();
    width_ = axis_ ? bench.grid.Fundamental(*axis_) : bench.grid.ShellWidth();
    shells_ = simulation_.Shells(axis_);
    const std::string name = axis_ ? fmt::format("k{}", AxisName(*axis_)) : "k";
    layout.AddAxis(name,
                   {std::from_range, std::views::iota(0UZ, shells_) | std::views::transform([&](std::size_t shell) {
                                       return static_cast<double>(shell) * width_;
                                     })});
    for (const Formula& value : series.values) {
      layout.arrays.push_back(
          {.name = value.name.text, .dimensions = {name}, .precision = series.precision, .meaning = TextOf(value)});
      if (!are_crossed_) continue;
      layout.arrays.push_back(layout.arrays.back());
      layout.arrays.back().name += ".flux";
    }
  }

  Sample Take() override {
    Sample sample;
    for (std::size_t index = 0; index < values_.size(); index += are_crossed_ ? 2 : 1) {
      sample.push_back(are_crossed_ ? simulation_.CrossSpectrum(values_[index], values_[index + 1], axis_)
                                    : simulation_.ShellEnergy(values_[index], axis_));
      if (!are_crossed_) continue;
      // What the shells up to k lose.
      std::vector<double> flux = sample.back();
      for (std::size_t at = 0; at < flux.size(); ++at)
        flux[at] = (at % shells_ > 0 ? flux[at - 1] : 0) - flux[at] * width_;
      sample.push_back(flux);
    }
    return sample;
  }

 private:
  Simulation& simulation_;
  const std::vector<Expr>& values_;
  bool are_crossed_;
  std::optional<int> axis_;
  double width_;
  std::size_t shells_;
};

}  // namespace

std::unique_ptr<Analysis> MakeProfiles(Workbench& bench, const SeriesSettings& series, const SeriesValues& values) {
  return std::make_unique<Profiles>(bench, series, values);
}

std::unique_ptr<Analysis> MakeSpectra(Workbench& bench, const SeriesSettings& series, const SeriesValues& values) {
  return std::make_unique<Spectra>(bench, series, values);
}

std::vector<io::SeriesLayout::Array> ArraysOf(const SeriesSettings& series, const SeriesValues& values,
                                              const std::vector<std::string>& dimensions) {
  std::vector<io::SeriesLayout::Array> arrays;
  for (const auto& [formula, variable] : std::views::zip(series.values, values.variables)) {
    for (const std::string& name : variable.Datasets())
      arrays.push_back(
          {.name = name, .dimensions = dimensions, .precision = series.precision, .meaning = TextOf(formula)});
  }
  return arrays;
}

unsigned SineAxesOf(const Expr& part) { return ExpansionOf(expr::TermsOf(part).front(), true); }

}  // namespace nablacl::run
