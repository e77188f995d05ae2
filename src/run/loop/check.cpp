#include "nablacl/run/check.hpp"

#include <fmt/format.h>

#include "nablacl/core/text.hpp"
#include "run/loop/describe.hpp"
#include "run/loop/turns.hpp"
#include "run/model.hpp"
#include "run/settings/ensemble_settings.hpp"

namespace nablacl {
namespace run {
namespace {

std::string DescribeTime(const TimeSettings& time) {
  std::string text = time.stepper;
  for (const auto& [name, value] : {std::pair("step", time.step), {"cfl", time.cfl}, {"tolerance", time.tolerance}}) {
    if (value) text += fmt::format(", {} {:g}", name, *value);
  }
  return fmt::format("{}, to t = {:g}", text, time.end);
}

std::string DescribeCut(double degree) {
  const std::string share =
      std::fmod(degree, 2) == 1 ? fmt::format("1/{:g}", (degree + 1) / 2) : fmt::format("2/{:g}", degree + 1);
  return degree <= 1 ? "no dealiasing" : fmt::format("dealiased for degree {:g}, the {} rule", degree, share);
}

std::string DescribeModes(const SimulationSummary& summary) {
  const double degree = summary.dealias_degree;
  std::string rule = DescribeCut(degree);
  if (std::ranges::max(summary.dealias_by_axis) > degree) {
    std::vector<std::string> rules;
    for (const double each : summary.dealias_by_axis)
      rules.push_back(fmt::format("along {}, {}", AxisName(static_cast<int>(rules.size())), DescribeCut(each)));
    rule = fmt::to_string(fmt::join(rules, "; "));
  }
  if (summary.truncation == Truncation::kSphereWithShifts) rule = fmt::format("phase shifts for degree {:g}", degree);
  const bool is_sphere = summary.truncation != Truncation::kBox && summary.highest_mode.size() > 1;
  return fmt::format("kept modes: |m| <= {}{}; {}", fmt::join(summary.highest_mode, ", "),
                     is_sphere ? ", within a sphere" : "", rule);
}

std::string DescribeSeries(const Settings& settings, const SeriesSettings& series, const SeriesValues& values) {
  std::vector<std::string> names;
  for (const io::Variable& variable : values.variables) names.push_back(variable.name);
  std::string text = fmt::format("{}: {}, {}", series.name, fmt::join(names, ", "),
                                 series.every ? fmt::format("every {:g}", *series.every) : "at the start and the end");
  if (series.kind != SeriesSettings::Kind::kSnapshots) return text;
  const auto bytes = static_cast<double>(series.region.Points() * values.parts.size() * BytesOf(series.precision) *
                                         (settings.ensemble && !series.averages_members ? settings.Turn().count : 1));
  const double count =
      1 + std::ceil(series.every ? settings.End() / *series.every - 1e-9 : std::min(settings.End(), 1.0));
  return fmt::format("{}; {} each, {} in all", text, FormatBytes(bytes), FormatBytes(bytes * count));
}

}  // namespace

std::vector<std::string> DescribeSetup(const Settings& settings, const DeviceInfo& device,
                                       const SimulationSummary& summary, const Communicator& communicator) {
  std::vector<std::size_t> points(settings.grid.Dimensions());
  for (int axis = 0; axis < settings.grid.Dimensions(); ++axis) points[axis] = settings.grid.Points(axis);
  std::vector lines = {"device: " + device.Summary(),
                       fmt::format("engine: {}, {} precision, {} points", NameOf(summary.engine),
                                   NameOf(settings.precision), fmt::join(points, " x "))};
  if (communicator.Size() > 1) {
    const int last = settings.grid.Dimensions() - 1, cores = communicator.Info().cores;
    lines.push_back(fmt::format(
        "ranks: {}, in slabs of up to {} points along {}{}", communicator.Size(), communicator.ShareOf(points[last]),
        AxisName(last),
        device.type == DeviceType::kCpu ? fmt::format(", on {} core{} each", cores, cores == 1 ? "" : "s") : ""));
  }
  if (settings.ensemble) {
    std::string line = fmt::format("ensemble: {} member{}", settings.ensemble->only.count,
                                   settings.ensemble->only.count == 1 ? "" : "s");
    std::vector<std::string> names;
    for (const ParameterSettings& parameter : settings.parameters) {
      if (!parameter.of_members.empty()) names.push_back(parameter.name.text);
    }
    lines.push_back(names.empty() ? line : fmt::format("{}, each with its own {}", line, fmt::join(names, ", ")));
  }
  if (settings.time) lines.push_back("time: " + DescribeTime(*settings.time));
  lines.push_back(DescribeModes(summary));
  if (!summary.velocity.empty()) lines.push_back(fmt::format("cfl velocity: [{}]", fmt::join(summary.velocity, ", ")));
  for (const std::vector<std::string>& block : summary.blocks)
    lines.push_back(fmt::format("coupled and integrated exactly: {}", fmt::join(block, ", ")));
  if (!summary.explicit_terms.empty())
    lines.push_back(fmt::format("explicit linear terms: {}", fmt::join(summary.explicit_terms, "; ")));
  return lines;
}

}  // namespace run

CheckReport Check(const Settings& settings, const Communicator& communicator) {
  const OpenclBackend backend = run::OpenDevice(settings, {.rank_on_node = communicator.Info().rank_on_node});
  const std::vector<Slab> turns =
      settings.ensemble ? run::PlanTurns(settings, backend, communicator) : std::vector<Slab>();
  const run::Model model = settings.ensemble ? run::BuildModel(run::ForTurn(settings, turns.front()), backend, {})
                                             : run::BuildModel(settings, backend, communicator);
  At(settings.PlaceOf("grid"), 0, [&] { model.simulation.CheckFits(); });
  const SimulationSummary& summary = model.simulation.Summary();

  std::vector<std::string> lines =
      run::DescribeSetup(settings, backend.Info(), summary, settings.ensemble ? Communicator() : communicator);
  if (turns.size() > 1)
    lines.push_back(fmt::format("turns: {}, of up to {} members", turns.size(), turns.front().count));
  for (const SimulationSummary::Equation& equation : summary.equations) {
    lines.push_back(fmt::format("equation of {}\n  linear: {}{}\n  nonlinear: {}", equation.field, equation.linear,
                                equation.coupling.empty() ? "" : "\n  coupling: " + equation.coupling,
                                equation.remainder));
  }
  for (const std::string& product : summary.products) lines.push_back("where " + product);
  if (settings.time) {
    lines.push_back(fmt::format("transforms per stage: {} inverse and {} forward, in {} round{}; stages per step: {}",
                                summary.inverse_transforms, summary.forward_transforms, summary.rounds,
                                summary.rounds == 1 ? "" : "s", summary.stages));
  }
  lines.insert(lines.end(), summary.passes.begin(), summary.passes.end());
  if (summary.exchanged_bytes > 0)
    lines.push_back("each rank sends per stage: " + FormatBytes(static_cast<double>(summary.exchanged_bytes)));
  lines.push_back(fmt::format("memory: {} of the device's {}, before output",
                              FormatBytes(static_cast<double>(summary.device_bytes)),
                              FormatBytes(static_cast<double>(backend.MemoryLimit()))));
  for (std::size_t index = 0; index < settings.output.size(); ++index) {
    lines.push_back(run::DescribeSeries(settings, settings.output[index], model.series[index]));
  }
  for (const std::string& remark : summary.remarks) lines.push_back("note: " + remark);
  return {fmt::format("{}\n", fmt::join(lines, "\n")), model.simulation.KernelSources()};
}

}  // namespace nablacl
