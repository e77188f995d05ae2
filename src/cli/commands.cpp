#include "cli/commands.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <map>

#include "cli/console.hpp"
#include "cli/signals.hpp"
#include "nablacl/backend/device_info.hpp"
#include "nablacl/core/text.hpp"
#include "nablacl/run/check.hpp"

namespace nablacl::cli {
namespace {

using Ending = RunResult::Ending;

void PrintSummary(const Settings& settings, const RunResult& result, const Communicator& ranks, Console& console) {
  if (result.profile) console.Line(result.profile->Table());
  const Progress& progress = result.progress;
  const std::string_view ending = result.ending == Ending::kFinished    ? "finished"
                                  : result.ending == Ending::kWallLimit ? "reached the wall-time limit"
                                                                        : "stopped by a signal";
  console.Line(fmt::format("{} at t = {:g}: {} steps in {}{}, {} of device memory{}", ending, progress.time,
                           progress.steps_taken, FormatDuration(result.total_seconds),
                           progress.steps_taken > 0 ? ", " + FormatSpeed(progress.steps_taken, progress.seconds) : "",
                           FormatBytes(static_cast<double>(result.peak_device_bytes)),
                           ranks.Size() > 1 ? " a rank" : ""));
  if (result.ending == Ending::kFinished) {
    if (!result.stopped_members.empty())
      console.Line(fmt::format("{} of {} members have blown up; members.csv says which", result.stopped_members.size(),
                               settings.Turn().count));
    for (std::size_t index = 0; index < result.last_diagnostics.size() && !settings.ensemble; ++index) {
      console.Line(
          fmt::format("  {} = {:.12g}", settings.diagnostics[index].name.text, result.last_diagnostics[index]));
    }
    console.Line("results are in " + result.folder.string());
  } else if (settings.checkpoint.enabled) {
    console.Line(fmt::format("the checkpoint is saved; to continue, run the same with --output {} --restart",
                             result.folder.native()));
  }
}

ExitStatus RunCommand(const Arguments& arguments, const Communicator& ranks) {
  const Settings settings = LoadSettings(arguments.file, arguments.overrides);
  WatchSignals();
  Console console(ranks.Size() > 1);
  const RunResult result = Run(settings, {.output = arguments.output,
                                          .restart = arguments.restart,
                                          .profile = arguments.profile,
                                          .log = [&](std::string_view line) { console.Line(line); },
                                          .progress = [&](const Progress& progress) { console.Show(progress); },
                                          .poll = TakeRequest,
                                          .communicator = ranks,
                                          .allow_changes = arguments.allow_changes});
  if (ranks.Rank() == 0) PrintSummary(settings, result, ranks, console);
  return result.ending == Ending::kStopped ? kFailure : kDone;
}

/// "-" is standard output.
void WriteNewFile(const std::string& file, std::string_view text) {
  if (file == "-") {
    Print(text);
    if (std::ferror(stdout) != 0) throw Error(fmt::format("cannot write to standard output: {}", std::strerror(errno)));
    return;
  }
  if (exists(symlink_status(io::Path(file)))) throw InputError(file + " exists already; give another file name");
  io::WriteFile(file, text);
  Print(fmt::format("wrote {}\n", file));
}

void CheckCommand(const Arguments& arguments, const Communicator& ranks) {
  const CheckReport report = Check(LoadSettings(arguments.file, arguments.overrides), ranks);
  ranks.Barrier();
  if (ranks.Rank() > 0) return;
  Print(report.text);
  if (arguments.kernels.empty()) return;
  std::string text;
  for (std::size_t index = 0; index < report.kernels.size(); ++index) {
    text += fmt::format("// ======== program {} of {}\n{}\n", index + 1, report.kernels.size(), report.kernels[index]);
  }
  WriteNewFile(arguments.kernels, text);
}

void DevicesCommand() {
  const std::vector<DeviceInfo> devices = ListDevices();
  // Throws if there is none, with the advice that a run would give.
  SelectDevice("auto", devices);
  for (const DeviceInfo& device : devices) Print(device.Summary() + '\n');
}

void InitCommand(const Arguments& arguments) {
  const std::map<std::string, std::string_view> gallery = {
#include "gallery.inc"
  };
  std::vector<std::string> names;
  for (const auto& [name, text] : gallery) {
    names.push_back(name);
    // Each file opens with "# " and a description.
    if (arguments.example.empty()) Print(fmt::format("{:<26}{}\n", name, text.substr(2, text.find('\n') - 2)));
  }
  if (arguments.example.empty()) return;
  const std::string name = Lowercase(io::Path(arguments.example).stem().native());
  if (!gallery.contains(name))
    throw InputError(fmt::format("unknown example '{}'; {}", name, SuggestName(name, names)));
  WriteNewFile(arguments.file.empty() ? name + ".yaml" : arguments.file, gallery.at(name));
}

}  // namespace

ExitStatus Execute(const Arguments& arguments, const Communicator& ranks) {
  switch (arguments.command) {
    case Arguments::Command::kRun: return RunCommand(arguments, ranks);
    case Arguments::Command::kCheck: CheckCommand(arguments, ranks); break;
    case Arguments::Command::kDevices:
      if (ranks.Rank() == 0) DevicesCommand();
      break;
    case Arguments::Command::kInit:
      if (ranks.Rank() == 0) InitCommand(arguments);
      break;
  }
  return kDone;
}

}  // namespace nablacl::cli
