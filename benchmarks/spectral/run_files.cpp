#include "spectral/run_files.hpp"

#include <fmt/format.h>

#include <cstdio>

#include "run/model.hpp"
#include "spectral/cases.hpp"
#include "spectral/cells.hpp"
#include "support/timing.hpp"

namespace nablacl::benchmark {
namespace {

struct Timing {
  Timing(const Settings& settings, const OpenclBackend& backend) {
    run::Model model = run::BuildModel(settings, backend, {});
    Simulation& simulation = model.simulation;
    const auto finish = [&] {
      simulation.Start();
      backend.Finish();
    };
    seconds = MedianSeconds([&] { simulation.Step(1e300); }, finish, 5);
    summary = simulation.Summary();
  }

  double ForEachTransform() const {
    return seconds / (summary.stages * (summary.inverse_transforms + summary.forward_transforms));
  }

  double seconds = 0;
  SimulationSummary summary;
};

/// The flow of that many dimensions, under the default stepper.
Settings FlowOn(const std::string& size, const Settings& like) {
  constexpr std::array kFlows = {"kuramoto_sivashinsky", "vorticity", "navier_stokes"};
  const Case flow(fmt::format("{}:{}:{}", kFlows.at(like.grid.Dimensions() - 1), size, NameOf(like.precision)));
  return ParseSettings(flow.RunFile(), "flow.yaml", {"time.stepper=etdrk4"});
}

}  // namespace

void PrintRunFiles(const std::vector<std::string>& files, const std::vector<std::string>& overrides, bool is_brief) {
  fmt::print(
      "| File | Grid | Transforms | Step | Library engine | Ratio | A transform, over the flow's "
      "|\n|---|---|--:|--:|--:|--:|--:|\n");
  for (const std::string& file : files) {
    Settings settings = LoadSettings(file, overrides);
    if (!settings.time) throw InputError(file + " has no time steps");
    const OpenclBackend backend = run::OpenDevice(settings, {});
    std::vector<std::size_t> points;
    for (int axis = 0; axis < settings.grid.Dimensions(); ++axis) points.push_back(settings.grid.Points(axis));
    const std::string size = fmt::format("{}", fmt::join(points, "x"));
    const Timing ours(settings, backend), flow(FlowOn(size, settings), backend);
    settings.engine = Engine::kLibrary;
    const double library = is_brief ? 0 : Timing(settings, backend).seconds;
    fmt::print("| {} | {} | {} + {} | {} | {} | {:.2f} |\n", settings.file.stem().string(), size,
               ours.summary.inverse_transforms, ours.summary.forward_transforms, Milliseconds(ours.seconds),
               is_brief ? " | " : fmt::format("{} | {:.2f}", Milliseconds(library), library / ours.seconds),
               ours.ForEachTransform() / flow.ForEachTransform());
    std::fflush(stdout);
  }
}

}  // namespace nablacl::benchmark
