#include "nablacl/spectral/spectral_operator.hpp"

#include <algorithm>

#include "expr/analysis/parity.hpp"
#include "expr/graph/nonlocal.hpp"
#include "expr/language/operands.hpp"
#include "spectral/lower/lowering.hpp"
#include "spectral/runtime/compiled_task.hpp"
#include "spectral/runtime/device_arrays.hpp"

namespace nablacl {

using expr::Term;

struct SpectralOperator::State {
  Term NewInput(expr::Graph& graph, expr::AxisMask odd) {
    return Filter(graph.Constant(1), graph.Array(inputs++), odd);
  }

  OpenclBackend backend;
  spectral::Setup setup;
  spectral::Workspace workspace;
  std::optional<spectral::CompiledTask> task;
  int inputs = 0;
  int compiled_inputs = 0;
  std::size_t outputs = 0;
  std::vector<cl::Buffer> arrays;
};

SpectralOperator::SpectralOperator(const OpenclBackend& backend, const Grid& grid, const EngineOptions& options)
    : Scope(grid), state_(new State{backend, spectral::Setup(grid, 1, options, backend.Info())}) {}

SpectralOperator::~SpectralOperator() = default;

Expr SpectralOperator::Input(const std::string& name) {
  CheckNewName(name);
  return Define(
      name, ToExpr(expr::GraphOf(*this), {state_->NewInput(*expr::GraphOf(*this), expr::SineAxes(GetGrid()))}, false));
}

Expr SpectralOperator::VectorInput(const std::string& name) {
  CheckNewName(name);
  expr::Terms components;
  for (int axis = 0; axis < GetGrid().Dimensions(); ++axis) {
    components.push_back(state_->NewInput(*expr::GraphOf(*this), expr::GraphOf(*this)->walls & 1U << axis));
  }
  return Define(name, ToExpr(expr::GraphOf(*this), components, true));
}

void SpectralOperator::SetOutput(const Expr& value) {
  spectral::Lowering lowering(*expr::GraphOf(*this), state_->setup.state, state_->setup.precision, {});
  const spectral::Task task = spectral::OutputTask(lowering, expr::TermsOf(Adopt(value)), state_->inputs);
  state_->task.emplace(state_->backend, spectral::TaskPlan(state_->setup, task), expr::GraphOf(*this)->stated,
                       state_->workspace);
  state_->compiled_inputs = state_->inputs;
  state_->outputs = task.outputs.size();
}

void SpectralOperator::Apply(const BufferList& inputs, const BufferList& outputs) {
  State& state = *state_;
  if (!state.task) throw InputError("the operator has no output yet; call SetOutput first");
  spectral::CheckArrays(state.backend, state.setup, inputs, state.compiled_inputs, "input");
  spectral::CheckArrays(state.backend, state.setup, outputs, state.outputs, "output");
  state.arrays = inputs.Buffers();
  state.arrays.insert(state.arrays.end(), outputs.Buffers().begin(), outputs.Buffers().end());
  state.task->Run({.arrays = state.arrays});
  state.arrays.clear();
}

Engine SpectralOperator::GetEngine() const { return state_->setup.GetEngine(); }

}  // namespace nablacl
