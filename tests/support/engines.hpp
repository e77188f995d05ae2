#pragma once

#include <cstdlib>
#include <ostream>
#include <string>
#include <vector>

#include "boost/test/unit_test.hpp"
#include "nablacl/solve/simulation.hpp"
#include "support/host_field.hpp"
#include "support/world.hpp"

namespace nablacl::test {

/// One way to run the transforms. Any device can run all of them.
struct Passes {
  std::string name;
  Engine engine = Engine::kFused;
  FusedTuning tuning;
  bool may_share_memory = false;  ///< between ranks

  ProblemOptions Options(Precision precision = Precision::kDouble) const {
    return {precision, engine, {}, Tuning(), World()};
  }
  EngineOptions ForOperator() const { return {Precision::kDouble, engine, Tuning(), World()}; }
  /// Even a small grid is exchanged in chunks.
  FusedTuning Tuning() const {
    FusedTuning chunked = tuning;
    if (World().Size() > 1) chunked.slabs = 2;
    chunked.always_exchange = !may_share_memory;
    return chunked;
  }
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
      *new OpenclBackend("auto", {.log = [](std::string_view line) { Remarks().emplace_back(line); },
                                  .rank_on_node = World().Info().rank_on_node});
  return backend;
}

/// Whether to run the cases that take too long to compile for every change.
inline bool IsWide() { return std::getenv("NABLACL_WIDE_TESTS") != nullptr; }
/// The decorator of a whole case of that kind.
inline auto WideOnly() {
  return boost::unit_test::precondition([](auto) { return IsWide(); });
}

/// This rank's slab of the values at all points.
inline std::vector<double> Own(const Grid& grid, const std::vector<double>& values) {
  const auto [first, count] = World().SlabOf(grid.Points(grid.Dimensions() - 1));
  const double* const start = values.data() + first * grid.PointsAcross();
  return {start, start + count * grid.PointsAcross()};
}

/// The reverse.
inline std::vector<double> Whole(const Grid& grid, std::vector<double> own) {
  own.resize(World().ShareOf(grid.Points(grid.Dimensions() - 1)) * grid.PointsAcross());
  std::vector<double> values = World().AllGather(own);
  values.resize(grid.TotalPoints());
  return values;
}

inline Buffer<double> SlabBuffer(const Grid& grid) {
  const std::size_t points = World().SlabOf(grid.Points(grid.Dimensions() - 1)).count * grid.PointsAcross();
  return Buffer<double>(Backend().Allocate("values", std::max<std::size_t>(points, 1) * sizeof(double)));
}

/// Real expressions at the points, all from one program.
inline std::vector<std::vector<double>> ReadAll(Simulation& simulation, const Grid& grid,
                                                const std::vector<Expr>& values) {
  std::vector<Buffer<double>> buffers;
  for (std::size_t i = 0; i < values.size(); ++i) buffers.push_back(SlabBuffer(grid));
  simulation.Evaluate(values, {buffers.begin(), buffers.end()});
  std::vector<std::vector<double>> results;
  for (const Buffer<double>& buffer : buffers) results.push_back(Whole(grid, Backend().Read(buffer)));
  return results;
}

}  // namespace nablacl::test
