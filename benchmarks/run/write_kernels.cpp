// Plans a run file for the example device of a profile, and writes the programs of one stage to FOLDER/roundN.cl.
// Any OpenCL device will do, since nothing runs on it. scripts/kernel_resources compiles the files.
#include <fmt/core.h>

#include <exception>
#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

#include "codegen/device_profile.hpp"
#include "run/model.hpp"

int main(int count, char** arguments) try {
  using namespace nablacl;
  if (count < 4) {
    fmt::print(stderr, "usage: write_kernels PROFILE FILE FOLDER [key.path=VALUE ...]\n");
    return 2;
  }
  const DeviceInfo device = codegen::ProfileNamed(arguments[1]).ExampleDevice();
  const Settings settings = LoadSettings(arguments[2], {arguments + 4, arguments + count});
  const run::Model model = run::BuildModel(settings, OpenclBackend("auto", {.described_as = device}), {});
  const std::filesystem::path folder = arguments[3];
  std::filesystem::create_directories(folder);
  int round = 0;
  for (const std::string& source : model.simulation.KernelSources()) {
    std::ofstream file;
    file.exceptions(std::ios::failbit | std::ios::badbit);
    file.open(folder / fmt::format("round{}.cl", ++round));
    file << source << std::flush;
  }
  return 0;
} catch (const std::exception& error) {
  fmt::print(stderr, "error: {}\n", error.what());
  return 1;
}
