#include "solve/initial_state.hpp"

#include "expr/algebra.hpp"
#include "expr/nonlocal.hpp"
#include "spectral/point_array.hpp"

namespace nablacl::solve {

using namespace expr;

spectral::Task InitialTask(const System& system) {
  Graph& graph = *system.graph;
  spectral::Lowering lowering = system.MakeLowering();
  std::vector<Term> values, squares(system.infos.size(), graph.Constant(0));
  for (const System::Component& component : system.components) {
    values.push_back(component.initial);
    squares[component.owner] = squares[component.owner] + Norm(component.initial);
  }
  spectral::Task task;
  auto& assignments = task.variants.emplace_back();
  for (const Form& form : system.StoredModes(lowering, values)) {
    assignments.push_back({{0, static_cast<int>(assignments.size())}, spectral::ToTerm(graph, form)});
  }
  if (system.setup.state == spectral::MakeBand(graph.grid, spectral::Space::kGrid)) return task;
  for (const Term square : squares) task.scalars.push_back(lowering.ToPoints(Reduce(ReduceKind::kMean, square)));
  return task;
}

std::vector<double> SetInitialState(const OpenclBackend& backend, const spectral::TaskPlan& plan,
                                    const std::vector<std::vector<double>>& samples, const spectral::Register& state) {
  std::vector<spectral::PointArray> uploads;
  for (const std::vector<double>& values : samples)
    uploads.emplace_back(backend, plan.points, "samples").Write(backend, values);
  const std::vector<cl::Buffer> arrays = spectral::PointArray::BuffersOf(uploads);
  spectral::Workspace workspace;
  spectral::CompiledTask task(backend, plan, workspace);
  task.Run({.registers = {&state, 1}, .arrays = arrays});
  backend.Finish();
  return task.ReadScalars();
}

}  // namespace nablacl::solve
