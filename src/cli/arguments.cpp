#include "cli/arguments.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "nablacl/core/text.hpp"
#include "nablacl/io/provenance.hpp"

namespace nablacl::cli {
namespace {

constexpr const char* kOverview = R"(To start:
  nablacl init                 list the examples
  nablacl init taylor_green    write taylor_green.yaml
  nablacl run taylor_green.yaml --set time.end=2
  mpirun -n 4 nablacl run taylor_green.yaml    spread a 2-D or 3-D run over four devices

Exit status: 0 done, 2 bad input, 1 any other failure.
Environment: NABLACL_DEVICE takes the place of 'device: auto'; NABLACL_CACHE_DIR holds compiled kernels;
NABLACL_MPI=off makes each process of a launcher a run of its own.)";

constexpr const char* kRunFile = R"(A run file is YAML. Wherever a number is expected, a constant expression works.
  device: auto                 # or cpu, gpu, gpu:1, part of a name
  precision: double            # or single
  engine: auto                 # or fused, library
  tune: false                  # on a GPU, time shapes of the passes once, and keep the fastest
  grid: {points: [64, 64], length: 2*pi}     # also origin, basis, dealias, truncation
  parameters: {nu: 1e-3}
  fields:                      # initial values; or a map: initial, complex, basis, file, dataset, resample
    u: [sin(y), cos(2*x)]
  definitions:
    omega: curl(u)
  equations:                   # time derivatives
    u: project(-advect(u, u)) + nu*lap(u)
  time: {step: 0.01, end: 10}  # also stepper, cfl, velocity, tolerance
  diagnostics:
    every: 0.1
    values:
      energy: mean(dot(u, u))/2
  output:                      # each kind is a list of values, or a map: every, values, slice, name, ...
    every: 1
    snapshots: [u]             # HDF5, with an XDMF index
    pictures: [omega]          # PNG
    spectra: [u]               # CSV
  checkpoint: {every: 5, wall_every: 30 min, wall_limit: 23.5 h}

A checkpoint is also written at the end, on SIGUSR1 (the run goes on), and on SIGINT, SIGTERM and SIGHUP (it stops,
with status 1). At the wall-time limit the status is 0.)";

void AddRunFile(CLI::App& command, Arguments& arguments) {
  command.add_option("FILE", arguments.file, "The run file")->required()->type_name("");
  command.add_option("--set", arguments.overrides, "Change one key; VALUE is YAML, and null removes it")
      ->type_name("KEY.PATH=VALUE")
      // Otherwise CLI11 would take FILE as a further value.
      ->allow_extra_args(false);
}

}  // namespace

std::variant<Arguments, ExitStatus> ParseArguments(int count, char** words) {
  Arguments arguments;
  CLI::App app("Spectral simulations on any GPU or CPU, from equations in a YAML file.", "nablacl");
  app.set_version_flag("--version", "nablacl " + std::string(io::Version()));
  app.require_subcommand(1);
  std::vector<std::string> commands;
  const auto add = [&](Arguments::Command command, const std::string& name, const std::string& purpose) -> CLI::App& {
    commands.push_back(name);
    return *app.add_subcommand(name, purpose)->callback([&arguments, command] { arguments.command = command; });
  };

  CLI::App& run = add(Arguments::Command::kRun, "run", "Run a simulation; `nablacl run --help` shows the file's keys");
  AddRunFile(run, arguments);
  run.add_option("-o,--output", arguments.output, "The run's folder; by default a new one under runs/")
      ->type_name("DIR");
  CLI::Option* const restart =
      run.add_flag("--restart", arguments.restart, "Continue the run in DIR from its checkpoint");
  run.add_flag("--allow-changes", arguments.allow_changes, "Let the restart change parameters and diagnostics")
      ->needs(restart);
  run.add_flag("--profile", arguments.profile, "Show the device time of each kernel, and write profile.json");
  run.footer(kRunFile);

  CLI::App& check = add(Arguments::Command::kCheck, "check", "Show how a file would run, without running it");
  AddRunFile(check, arguments);
  check.add_option("--kernels", arguments.kernels, "Write the generated OpenCL C to this file; - prints it")
      ->type_name("FILE");

  add(Arguments::Command::kDevices, "devices", "List the OpenCL devices, best first");

  CLI::App& init = add(Arguments::Command::kInit, "init", "Write a commented run file from the gallery");
  init.add_option("EXAMPLE", arguments.example, "Without it, list the examples")->type_name("");
  init.add_option("FILE", arguments.file, "By default EXAMPLE.yaml; - prints it")->type_name("");
  app.footer(kOverview);

  if (count > 1 && words[1][0] != '-' && std::ranges::count(commands, words[1]) == 0) {
    std::cerr << "error: unknown command '" << words[1] << "'; " << SuggestName(words[1], commands) << '\n';
    return kBadInput;
  }
  try {
    app.parse(count, words);
  } catch (const CLI::ParseError& error) {
    if (count > 1) return app.exit(error) == 0 ? kDone : kBadInput;
    std::cerr << app.help();
    return kBadInput;
  }
  return arguments;
}

}  // namespace nablacl::cli
