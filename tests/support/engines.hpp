#pragma once

#include <cstdlib>
#include <ostream>
#include <string>
#include <vector>

#include "nablacl/solve/simulation.hpp"
#include "support/host_field.hpp"

namespace nablacl::test {

/// One way to run the transforms. Any device can run all of them.
struct Passes {
  std::string name;
  Engine engine = Engine::kFused;
  FusedTuning tuning;

  ProblemOptions Options(Precision precision = Precision::kDouble) const { return {precision, engine, {}, tuning}; }
};

inline const Passes kLibrary{"library", Engine::kLibrary};
/// The shape that suits the device.
inline const Passes kFused{"fused"};
/// Under the limits of AMD's and Intel's devices.
inline const Passes kGpuShape{
    "GPU shape",
    Engine::kFused,
    {.shape = FusedTuning::Shape::kGpu, .max_work_group_size = 256, .local_memory_bytes = 32 << 10}};

inline std::vector<std::string>& Remarks() {
  static std::vector<std::string> remarks;
  return remarks;
}

inline const OpenclBackend& Backend() {
  // Never destroyed: Oclgrind is gone before static destructors run.
  static const auto& backend =
      *new OpenclBackend("auto", {.log = [](std::string_view line) { Remarks().emplace_back(line); }});
  return backend;
}

/// Whether to run the cases that take too long to compile for every change.
inline bool IsWide() { return std::getenv("NABLACL_WIDE_TESTS") != nullptr; }

/// Real expressions at the points, all from one program.
inline std::vector<std::vector<double>> ReadAll(Simulation& simulation, const Grid& grid,
                                                const std::vector<Expr>& values) {
  std::vector<Buffer<double>> buffers;
  for (std::size_t i = 0; i < values.size(); ++i)
    buffers.emplace_back(Backend().Allocate("values", grid.TotalPoints() * sizeof(double)));
  simulation.Evaluate(values, {buffers.begin(), buffers.end()});
  std::vector<std::vector<double>> results;
  for (const Buffer<double>& buffer : buffers) results.push_back(Backend().Read(buffer));
  return results;
}

}  // namespace nablacl::test
