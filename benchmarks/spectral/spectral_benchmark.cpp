// Times whole steps beside hand-written cuFFT (on an NVIDIA GPU) or FFTW (on a CPU), checks that the results agree,
// and prints a Markdown table. docs/speed.md describes the method.
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <cstdio>
#include <filesystem>
#include <map>

#include <ranges>
#include "spectral/cells.hpp"
#include "spectral/measure.hpp"
#include "spectral/run_files.hpp"
#include "support/timing.hpp"

namespace nablacl::benchmark {
namespace {

struct Settings {
  std::string device = "auto";
  std::vector<std::string> cases, overrides;
  std::string peer;
  bool brief = false, no_baseline = false, list = false, tune = false;
};

/// Runs a command on the cases, and reads its lines of a case and its seconds.
std::map<std::string, double> PeerSeconds(const std::string& command, const std::vector<Case>& cases) {
  std::string line = command;
  for (const Case& spec : cases) line += " " + spec.Name();
  const std::unique_ptr<FILE, int (*)(FILE*)> output(popen(line.c_str(), "r"), pclose);
  std::map<std::string, double> seconds;
  std::array<char, 128> name{};
  for (double value = 0; output && std::fscanf(output.get(), "%127s %lf", name.data(), &value) == 2;)
    seconds[name.data()] = value;
  return seconds;
}

/// The baseline's best time, and how far its result is from ours, relative to what the job changed.
std::pair<double, Difference> Compare(Baseline& baseline, const Case& spec, const Measurement& ours, int members) {
  std::vector<double> input;  // each member starts as our first
  for (const auto field : std::views::chunk(
           ours.input, static_cast<std::ptrdiff_t>(spec.IsPoisson() ? ours.input.size() : 2 * ours.box.Kept())))
    input.append_range(std::views::repeat(field, members) | std::views::join);
  double seconds = INFINITY, difference = 0, change = 0;
  for (int way = 0; baseline.Choose(way); ++way) {
    if (way == 0) {
      baseline.Write(input);
      baseline.Run();
      const std::vector<double> theirs = baseline.Read(ours.result.size());
      for (std::size_t i = 0; i < theirs.size(); ++i) {
        difference += std::pow(theirs[i] - ours.result[i], 2);
        change += std::pow(theirs[i] - (spec.IsPoisson() ? 0 : ours.input[i]), 2);
      }
    }
    seconds = std::min(seconds, MedianSeconds([&] { baseline.Run(); }, [&] { baseline.Finish(); }, 5));
  }
  return {seconds, {std::sqrt(difference / change), spec.precision}};
}

class Table {
 public:
  explicit Table(Settings settings) : settings_(std::move(settings)), backend_(settings_.device) {
    for (const std::string& text : settings_.cases.empty() ? DefaultCases(backend_.Info().IsGpu()) : settings_.cases)
      cases_.emplace_back(text);
  }

  /// Returns whether all results agreed.
  bool Print() {
    if (settings_.list) {
      for (const Case& spec : cases_) fmt::print("{}\n", spec.Name());
      return true;
    }
    if (!settings_.peer.empty()) peer_ = PeerSeconds(settings_.peer, cases_);
    bandwidth_ = CopyBandwidth(backend_);
    fmt::print(
        "{}; copies {:.0f} GB/s\n\n| Equation | Grid | Precision | Step | {} | Ratio | Difference | YAML | Library "
        "engine "
        "| Peer | Bandwidth | Bytes a point |\n|---|---|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|\n",
        backend_.Info().Summary(), bandwidth_ / 1e9, backend_.Info().IsGpu() ? "cuFFT" : "FFTW");
    for (const Case& spec : cases_) {
      try {
        PrintRow(spec);
      } catch (const OutOfMemoryError&) {
        notes_ += spec.Name() + " does not fit the device\n";
      }
      std::fflush(stdout);
    }
    fmt::print("\nTimes are in milliseconds.\n{}", notes_);
    return agreed_;
  }

 private:
  std::unique_ptr<Baseline> MakeBaseline(const BaselineSpec& spec) const {
    if (backend_.Info().type == DeviceType::kCpu) return spec.shifts ? nullptr : MakeFftwBaseline(spec);
#ifdef NABLACL_HAS_CUFFT
    if (backend_.Info().vendor.starts_with("NVIDIA")) return MakeCufftBaseline(spec);
#endif
    return nullptr;
  }

  std::string BaselineCells(const Case& spec, const Measurement& ours) {
    BaselineSpec job{spec.equation, ours.box, spec.precision == Precision::kDouble, Case::kStep, spec.shifts};
    double seconds = INFINITY;
    Difference difference;
    // A GPU takes all members in one batch, or in smaller ones that stay in its cache. A core takes one at a time.
    const int members = static_cast<int>(std::max(spec.members, 1UZ));
    for (const int groups : backend_.Info().IsGpu() ? std::vector{1, 4, 16, 64} : std::vector{members}) {
      if (members % groups != 0) continue;
      job.groups = groups;
      job.box.members = members / groups;
      const auto baseline = settings_.no_baseline ? nullptr : MakeBaseline(job);
      if (!baseline) return " | | ";
      const auto [own_seconds, own_difference] = Compare(*baseline, spec, ours, job.box.members);
      if (own_seconds < seconds) std::tie(seconds, difference) = std::pair(own_seconds, own_difference);
    }
    agreed_ = agreed_ && difference.IsRounding();
    return fmt::format("{} | {:.2f} | {}", Milliseconds(seconds), seconds / ours.seconds, difference.Cell());
  }

  std::string LibraryCell(const Case& spec) const {
    try {
      return settings_.brief || spec.members > 0
                 ? ""
                 : Milliseconds(Measure(backend_, spec, {.engine = Engine::kLibrary}).seconds);
    } catch (const OutOfMemoryError&) {
      return "too large";
    }
  }

  void PrintRow(const Case& spec) {
    const Measurement ours = Measure(backend_, spec, {.records = !settings_.no_baseline, .tunes = settings_.tune});
    const std::string baseline = BaselineCells(spec, ours);
    const bool has_file = !settings_.brief && !spec.IsPoisson();
    const double share = static_cast<double>(ours.traffic) / ours.seconds / bandwidth_;
    fmt::print("| {} | {} | {} | {} | {} | {} | {} | {} | {} | {:.1f} |\n",
               spec.equation + (spec.shifts ? ", shifts" : ""), spec.size, NameOf(spec.precision),
               Milliseconds(ours.seconds), baseline,
               has_file ? Milliseconds(MeasureRunFile(spec, settings_.device, ours.seconds)) : "", LibraryCell(spec),
               peer_.contains(spec.Name()) ? Milliseconds(peer_.at(spec.Name())) : "",
               has_file && share > 0 ? fmt::format("{:.0f}%", 100 * share) : "",
               static_cast<double>(ours.bytes) / static_cast<double>(ours.box.Points() * std::max(spec.members, 1UZ)));
    if (settings_.brief || spec.equation != "navier_stokes" ||
        spec.size != (backend_.Info().IsGpu() ? "256^3" : "128^3"))
      return;
    const auto ratio = [&](const Stepping& stepping) {
      return Measure(backend_, spec, {.stepping = stepping}).seconds / ours.seconds;
    };
    notes_ += fmt::format(
        "{}: against rk4, a step costs {:.2f} with etdrk4, {:.2f} with cfl and {:.2f} with a tolerance\n", spec.Name(),
        ratio({.step = Case::kStep}), ratio({.stepper = "rk4", .step = Case::kStep, .cfl = 0.5}),
        ratio({.stepper = "rk4", .step = Case::kStep, .tolerance = 1e-4}));
  }

  Settings settings_;
  OpenclBackend backend_;
  std::vector<Case> cases_;
  std::map<std::string, double> peer_;
  double bandwidth_ = 0;
  std::string notes_;
  bool agreed_ = true;
};

}  // namespace
}  // namespace nablacl::benchmark

int main(int argc, char** argv) try {
  nablacl::benchmark::Settings settings;
  CLI::App app("Times solver steps beside hand-written cuFFT or FFTW code.");
  app.add_option("cases", settings.cases,
                 "Such as navier_stokes:256^3:double[:shifts], or run files; by default the whole table");
  app.add_option("--set", settings.overrides, "For run files, as for nablacl run")->allow_extra_args(false);
  app.add_option("--device", settings.device, "As for nablacl run");
  app.add_option("--peer", settings.peer, "A command that times another tool, such as 'python3 peers.py exponax'");
  app.add_flag("--brief", settings.brief, "Only the C++ interface and the baseline");
  app.add_flag("--no-baseline", settings.no_baseline, "Skip the baseline");
  app.add_flag("--tune", settings.tune, "Tune the passes of the Step column first");
  app.add_flag("--list", settings.list, "Only print the cases");
  CLI11_PARSE(app, argc, argv);
  if (!settings.cases.empty() && std::filesystem::is_regular_file(settings.cases.front())) {
    settings.overrides.push_back("device=" + settings.device);
    nablacl::benchmark::PrintRunFiles(settings.cases, settings.overrides, settings.brief);
    return 0;
  }
  return nablacl::benchmark::Table(settings).Print() ? 0 : 1;
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 2;
}
