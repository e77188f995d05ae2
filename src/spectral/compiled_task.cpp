#include "spectral/compiled_task.hpp"

#include <algorithm>

#include "spectral/device_arrays.hpp"

namespace nablacl::spectral {
namespace {

enum Argument : unsigned { kVariant, kPart, kDraw, kTables, kFirstBuffer };

FftPlan PlanOf(const OpenclBackend& backend, const Band& band, Precision precision) {
  FftSpec spec{.kind = FftKind::kReal, .precision = precision, .scaling = FftScaling::kNone, .keep_input = false};
  for (int axis = band.dimensions - 1; axis >= 0; --axis) spec.shape.push_back(band[axis].length);
  return {backend, spec};
}

}  // namespace

TaskPlan::TaskPlan(const Setup& setup, const Task& task)
    : precision(setup.precision), schedule(MakeSchedule(task)), scalars(task.scalars) {
  for (const Round& round : schedule.rounds) rounds.push_back(PlanRound(setup, schedule, round));
}

BufferSizes TaskPlan::Sizes(BufferUse::Kind kind) const {
  BufferSizes sizes;
  for (const RoundPlan& round : rounds) {
    for (const BufferUse& use : round.buffers) {
      if (use.kind == kind) sizes[use.name] = std::max({sizes[use.name], use.bytes, sizeof(double)});
    }
  }
  return sizes;
}

const DeviceMemory& Workspace::Reserve(const OpenclBackend& backend, const std::string& name, std::size_t bytes) {
  DeviceMemory& memory = buffers_[name];
  if (const std::size_t old_bytes = memory.Bytes(); old_bytes < bytes) {
    memory = {};
    try {
      memory = backend.Allocate(name, bytes);
    } catch (const OutOfMemoryError&) {
      if (old_bytes > 0) memory = backend.Allocate(name, old_bytes);  // other tasks still need it
      throw;
    }
  }
  return memory;
}

CompiledTask::CompiledTask(const OpenclBackend& backend, const TaskPlan& plan, Workspace& workspace)
    : backend_(backend), precision_(plan.precision), scalar_indices_(plan.schedule.scalars), scalars_(plan.scalars) {
  for (const auto& [name, bytes] : plan.Sizes(BufferUse::Kind::kOwn)) own_[name] = AllocateZeros(backend, name, bytes);
  for (const auto& [name, bytes] : plan.Sizes(BufferUse::Kind::kWork)) workspace.Reserve(backend, name, bytes);
  for (const RoundPlan& round : plan.rounds) rounds_.push_back(Compile(round, workspace));
}

CompiledTask::CompiledRound CompiledTask::Compile(const RoundPlan& plan, Workspace& workspace) {
  const std::span tables(reinterpret_cast<const double*>(plan.tables.data()), 2 * plan.tables.size());
  CompiledRound round{.tables = UploadReals(backend_, precision_, "tables", tables),
                      .uniforms = expr::Evaluator(plan.uniforms),
                      .is_constant = plan.is_constant};
  for (const BufferUse& use : plan.buffers) {
    Binding& binding = round.bindings.emplace_back(Binding{use});
    if (use.kind == BufferUse::Kind::kOwn) binding.memory = &own_.at(use.name);
    if (use.kind == BufferUse::Kind::kWork) binding.memory = &workspace.Reserve(backend_, use.name, 0);
  }
  // Without signed zeros, the compiler drops the sums with the modes that were cut.
  const Program program =
      backend_.CompileSource(plan.source, CompileOption().AddFlags("-cl-no-signed-zeros -w"), "generated");
  for (const Launch& launch : plan.launches) {
    Pass& pass = round.passes.emplace_back(Pass{launch});
    if (launch.kind == Launch::Kind::kKernel) {
      const auto known = std::ranges::find(round.kernels, launch.kernel, &Kernel::Name);
      pass.kernel =
          known != round.kernels.end() ? *known : round.kernels.emplace_back(program.CreateKernel(launch.kernel));
    } else {
      if (!round.fft) round.fft = PlanOf(backend_, plan.band, precision_);
      pass.spectrum = &workspace.Reserve(backend_, launch.spectrum, 0);
      pass.points = &workspace.Reserve(backend_, launch.points, 0);
    }
  }
  return round;
}

void CompiledTask::Bind(const CompiledRound& round, const RunArguments& arguments,
                        const std::vector<double>& uniforms) const {
  for (const Kernel& kernel : round.kernels) {
    kernel.SetArgument(kVariant, arguments.variant);
    kernel.SetArgument(kDraw, arguments.draw);
    kernel.SetArgument(kTables, round.tables);
    unsigned index = kFirstBuffer;
    for (const auto& [use, memory] : round.bindings) {
      if (use.kind == BufferUse::Kind::kArray) {
        kernel.SetArgument(index++, arguments.arrays[use.index]);
      } else {
        kernel.SetArgument(index++, memory != nullptr
                                        ? *memory
                                        : arguments.registers[use.index == Slot::kInput ? arguments.input : use.index]);
      }
    }
    for (const double value : uniforms) {
      precision_ == Precision::kDouble ? kernel.SetArgument(index++, value)
                                       : kernel.SetArgument(index++, static_cast<float>(value));
    }
  }
}

void CompiledTask::Run(const RunArguments& arguments) {
  for (CompiledRound& round : rounds_) {
    const std::vector<double>& uniforms = round.uniforms();
    if (round.is_constant) {
      if (round.last_uniforms == uniforms) continue;
      round.last_uniforms = uniforms;
    }
    Bind(round, arguments, uniforms);
    for (const auto& [launch, kernel, spectrum, points] : round.passes) {
      switch (launch.kind) {
        case Launch::Kind::kInverseFft: round.fft->Inverse(*spectrum, *points); break;
        case Launch::Kind::kForwardFft: round.fft->Forward(*points, *spectrum); break;
        case Launch::Kind::kKernel:
          kernel.SetArgument(kPart, launch.part);
          backend_.Enqueue(kernel, {launch.groups * launch.width, launch.height}, {launch.width, launch.height});
      }
    }
  }
}

const std::vector<double>& CompiledTask::ReadScalars() {
  std::vector<double> reduced;
  if (!scalar_indices_.empty())
    reduced = ReadReals(backend_, precision_, own_.at("scalars"), 0, scalar_indices_.size());
  return scalars_([&](Term reduction) { return reduced[scalar_indices_.at(reduction)]; });
}

}  // namespace nablacl::spectral
