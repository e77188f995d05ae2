#pragma once

#include <functional>
#include <map>

#include "nablacl/run/settings.hpp"
#include "nablacl/solve/simulation.hpp"
#include "spectral/runtime/point_array.hpp"
#include "spectral/runtime/workspace.hpp"

namespace nablacl::run {

/// A real scalar at the points of this rank, for all members.
using Field = spectral::PointArray;

/// What all output of a run shares on the device: the simulation, arrays to evaluate into, and the kernels of
/// kernels/run/analysis.cl.
class Workbench {
 public:
  Workbench(const OpenclBackend& of_run, Simulation& running, const Settings& settings, Communicator of_grid);

  /// Evaluates as many parts from `first` on as `pool` holds, after growing it towards `wanted` if memory allows.
  std::vector<Field> Evaluate(const std::vector<Expr>& parts, std::size_t first, std::size_t wanted,
                              std::vector<Field>& pool) const;
  /// Calls `use(part, field)` for each in turn. Up to `together` share their transforms.
  void ForFields(const std::vector<Expr>& parts, std::size_t together,
                 const std::function<void(std::size_t, const Field&)>& use);

  /// Calls `visit(buffer, first, count)` for each piece of a field that holds planes. They count along the last axis.
  void ForPieces(const Field& field,
                 const std::function<void(const DeviceMemory&, std::size_t, std::size_t)>& visit) const;
  const DeviceMemory& Scratch(const std::string& name, std::size_t bytes) {
    return scratch_.Reserve(backend, name, bytes);
  }
  const Kernel& GetKernel(const std::string& name);
  /// Queues at least so many work-items.
  void Launch(const Kernel& kernel, std::size_t items) const;
  /// Of all ranks' values.
  std::vector<double> Sum(const std::vector<double>& own) const;

  OpenclBackend backend;
  Simulation& simulation;
  Grid grid;
  Precision precision;
  Communicator communicator;
  spectral::PointLayout layout;
  std::size_t vector_width, counting_group;  ///< WIDTH and GROUP of the kernels

 private:
  std::vector<Field> pool_;
  spectral::Workspace scratch_;
  std::optional<Program> program_;
  std::map<std::string, Kernel> kernels_;
};

}  // namespace nablacl::run
