#include "nablacl/spectral/spectral_operator.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "expr/analysis/parity.hpp"
#include "expr/graph/algebra.hpp"
#include "expr/graph/nonlocal.hpp"
#include "expr/language/operands.hpp"
#include "spectral/lower/lowering.hpp"
#include "spectral/runtime/compiled_task.hpp"
#include "spectral/runtime/kernel_array.hpp"

namespace nablacl {

using expr::ModeArray;
using expr::Term;
using spectral::Port;

struct SpectralOperator::State {
  /// What the last SetOutputs made.
  struct Compiled {
    std::vector<Port> inputs, outputs;
    spectral::TaskPlan plan;
    std::optional<spectral::CompiledTask> task;
    std::size_t members = 1;  // that the task has room for
  };

  Port NewPort(Port::Extent extent, bool is_complex) {
    const Port port{arrays, extent, is_complex};
    arrays += port.Arrays();
    return port;
  }

  Port NewPort(ArrayKind kind) {
    if (!kind.modes) return NewPort(Port::Extent::kPoints, kind.complex);
    if (graph.walls != 0 || graph.grid.HasChebyshevAxis() || !setup.split.IsAlone())
      throw InputError("an array of modes needs a grid without walls, on one rank");
    return NewPort(kind.complex ? Port::Extent::kWholeSpectrum : Port::Extent::kHalfSpectrum, true);
  }

  Term SymbolOf(const Port& port) const {
    const auto part = [&](int index, ModeArray::Symmetry symmetry) {
      return ModeArrayTerm(
          graph, {port.array, index, port.extent == Port::Extent::kWholeSpectrum ? ModeArray::kWhole : symmetry});
    };
    return port.is_complex ? part(0, ModeArray::kEven) + expr::kI * part(1, ModeArray::kOdd)
                           : part(0, ModeArray::kEven);
  }

  Term NewInput(ArrayKind kind, expr::AxisMask odd) {
    const Port& port = inputs.emplace_back(NewPort(kind));
    if (kind.modes) return WithCoefficients(SymbolOf(port));
    const auto part = [&](int index) { return Filter(graph.Constant(1), graph.Array(port.array + index), odd); };
    return kind.complex ? part(0) + expr::kI * part(1) : part(0);
  }

  void AddOutput(spectral::Task& task, spectral::Lowering& lowering, const Port& port, Term value) const {
    if (port.extent == Port::Extent::kPoints) {
      const Term points = lowering.ToPoints(value);
      task.outputs.emplace_back(port.array, Re(points));
      if (port.is_complex) task.outputs.emplace_back(port.array + 1, Im(points));
      return;
    }
    const spectral::Form modes = lowering.ToModes({{value, 0}}).front();
    task.variants.resize(1);
    task.variants[0].push_back({{spectral::FieldRef::kCallers, 2 * port.array}, spectral::ToTerm(graph, modes)});
    if (port.extent == Port::Extent::kHalfSpectrum) return;
    task.variants[0].push_back(
        {{spectral::FieldRef::kCallers, 2 * port.array + 1}, spectral::ToTerm(graph, lowering.Conjugate(modes))});
  }

  OpenclBackend backend;
  expr::Graph& graph;
  spectral::Setup setup;
  spectral::Workspace workspace;
  int arrays = 0;  // that tasks may name
  std::vector<Port> inputs;
  std::vector<spectral::KernelArray> kernels;
  std::unique_ptr<Compiled> compiled;
};

SpectralOperator::SpectralOperator(const OpenclBackend& backend, const Grid& grid, const EngineOptions& options)
    : Scope(grid),
      state_(new State{backend, *expr::GraphOf(*this), spectral::Setup(grid, 1, options, backend.Info())}) {
  state_->setup.takes_views = true;
}

SpectralOperator::~SpectralOperator() = default;

Expr SpectralOperator::Input(const std::string& name, ArrayKind kind) {
  CheckNewName(name);
  return Define(name, ToExpr(expr::GraphOf(*this), {state_->NewInput(kind, expr::SineAxes(GetGrid()))}, false));
}

Expr SpectralOperator::VectorInput(const std::string& name, ArrayKind kind) {
  CheckNewName(name);
  expr::Terms components;
  for (int axis = 0; axis < GetGrid().Dimensions(); ++axis)
    components.push_back(state_->NewInput(kind, state_->graph.walls & 1U << axis));
  return Define(name, ToExpr(expr::GraphOf(*this), components, true));
}

Expr SpectralOperator::SymbolInput(const std::string& name, SymbolKind kind) {
  CheckNewName(name);
  if (state_->graph.walls != 0 || GetGrid().HasChebyshevAxis())
    throw InputError("an array as a symbol needs a grid without walls");
  const Port port =
      state_->NewPort(kind.whole ? Port::Extent::kWholeSpectrum : Port::Extent::kHalfSpectrum, kind.complex);
  return Define(name, ToExpr(expr::GraphOf(*this), {state_->SymbolOf(state_->inputs.emplace_back(port))}, false));
}

Expr SpectralOperator::KernelArray(const std::string& name, bool complex) {
  CheckNewName(name);
  if (!state_->setup.split.IsAlone()) throw InputError("an array as a kernel needs an operator on one rank");
  const Port port = state_->NewPort(Port::Extent::kPoints, complex);
  state_->kernels.emplace_back(name, port);
  const auto part = [&](int index) {
    return state_->graph.Intern({.op = expr::Op::kArray, .tag = port.array + index, .uses = expr::kUsesPosition});
  };
  return Define(name, ToExpr(expr::GraphOf(*this), {complex ? part(0) + expr::kI * part(1) : part(0)}, false));
}

void SpectralOperator::SetKernel(const std::string& name, const View& values, const std::vector<std::size_t>& centre) {
  const auto kernel = std::ranges::find(state_->kernels, name, &spectral::KernelArray::Name);
  if (kernel == state_->kernels.end()) throw InputError(fmt::format("the operator has no kernel array '{}'", name));
  kernel->Set(state_->backend, state_->setup, values, centre);
  if (state_->compiled->task) state_->compiled->task->ForgetKernels();
}

void SpectralOperator::SetOutputs(const std::vector<Output>& outputs) {
  if (outputs.empty()) throw InputError("an operator needs at least one output");
  State& state = *state_;
  spectral::Lowering lowering(state.graph, state.setup.state, state.setup.precision, {});
  spectral::Task task;
  std::vector<Port> ports;
  std::vector<Term> values;
  for (const auto& [value, kind] : outputs) {
    for (const Term& component : expr::Terms(expr::TermsOf(Adopt(value)))) {
      CheckRealValue(kind.complex ? Re(component) + Im(component) : component);
      state.AddOutput(task, lowering, ports.emplace_back(state.NewPort(kind)), values.emplace_back(component));
    }
  }
  std::vector<std::optional<expr::AxisMask>> open;
  for (const spectral::KernelArray& kernel : state.kernels) open.push_back(kernel.OpenAxesIn(values));
  auto compiled = std::make_unique<State::Compiled>(state.inputs, ports, spectral::TaskPlan(state.setup, task));
  compiled->task.emplace(state.backend, compiled->plan, state.graph.stated, state.workspace);
  state.compiled = std::move(compiled);
  for (std::size_t i = 0; i < open.size(); ++i) state.kernels[i].SetOpenAxes(open[i]);
}

void SpectralOperator::Apply(const BufferList& inputs, const BufferList& outputs) {
  State& state = *state_;
  if (!state.compiled) throw InputError("the operator has no output yet; call SetOutput first");
  State::Compiled& compiled = *state.compiled;
  spectral::BoundArrays arrays(state.backend, state.setup, state.arrays, compiled.inputs, inputs, compiled.outputs,
                               outputs);
  for (const spectral::KernelArray& kernel : state.kernels) kernel.BindTo(arrays);
  const std::size_t wanted = arrays.members > compiled.members ? compiled.plan.MembersAtOnce(arrays.members) : 1;
  if (wanted > compiled.members || !compiled.task) {
    compiled.task.emplace(state.backend, compiled.plan, state.graph.stated, state.workspace, wanted);
    compiled.members = wanted;
  }
  for (std::size_t first = 0; first < arrays.members; first += compiled.members) {
    compiled.task->Run({.arrays = arrays.buffers,
                        .views = arrays.views,
                        .members = {0, std::min(compiled.members, arrays.members - first)}});
    for (spectral::ArrayView& view : arrays.views) view.offset += compiled.members * view.member;
  }
}

Engine SpectralOperator::GetEngine() const { return state_->setup.GetEngine(); }

}  // namespace nablacl
