#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "expr/evaluate.hpp"
#include "nablacl/backend/opencl_backend.hpp"
#include "nablacl/fft/fft_plan.hpp"
#include "spectral/round_builder.hpp"

namespace nablacl::spectral {

/// Buffer sizes by name.
using BufferSizes = std::map<std::string, std::size_t>;

/// A task, scheduled and turned into programs. Making one needs no device.
struct TaskPlan {
  TaskPlan(const Setup& setup, const Task& task);

  /// The largest size that any round asks for, for each buffer of one kind.
  BufferSizes Sizes(BufferUse::Kind kind) const;

  Precision precision;
  Schedule schedule;
  std::vector<RoundPlan> rounds;
  std::vector<Term> scalars;
};

/// Work buffers that several tasks share. Each grows to the largest request.
class Workspace {
 public:
  /// The reference stays valid, and follows the buffer when it grows.
  const DeviceMemory& Reserve(const OpenclBackend& backend, const std::string& name, std::size_t bytes);

 private:
  std::map<std::string, DeviceMemory> buffers_;
};

struct RunArguments {
  std::span<const DeviceMemory> registers;
  std::span<const cl::Buffer> arrays;
  int input = 0;  ///< the register that Slot::kInput stands for
  int variant = 0;
  std::uint32_t draw = 0;  ///< which sample of white noise
};

/// A TaskPlan on a device. Running it allocates nothing and does not wait.
class CompiledTask {
 public:
  /// `workspace` must outlive the task.
  CompiledTask(const OpenclBackend& backend, const TaskPlan& plan, Workspace& workspace);

  void Run(const RunArguments& arguments);
  /// Waits for the last run, and gives its scalars.
  const std::vector<double>& ReadScalars();

 private:
  struct Pass {
    Launch launch;
    Kernel kernel;
    const DeviceMemory* spectrum = nullptr;
    const DeviceMemory* points = nullptr;
  };
  struct Binding {
    BufferUse use;
    const DeviceMemory* memory = nullptr;  // unless the run supplies it
  };
  struct CompiledRound {
    DeviceMemory tables;
    std::vector<Binding> bindings;
    expr::Evaluator uniforms;
    std::vector<Kernel> kernels;
    std::vector<Pass> passes;
    std::optional<FftPlan> fft;
    bool is_constant = false;
    std::optional<std::vector<double>> last_uniforms;  // of a constant round
  };

  CompiledRound Compile(const RoundPlan& plan, Workspace& workspace);
  void Bind(const CompiledRound& round, const RunArguments& arguments, const std::vector<double>& uniforms) const;

  OpenclBackend backend_;
  Precision precision_;
  std::map<std::string, DeviceMemory> own_;
  std::vector<CompiledRound> rounds_;
  TermMap<int> scalar_indices_;
  expr::Evaluator scalars_;
};

}  // namespace nablacl::spectral
