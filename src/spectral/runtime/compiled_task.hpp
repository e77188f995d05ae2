#pragma once

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "expr/graph/evaluate.hpp"
#include "nablacl/backend/opencl_backend.hpp"
#include "nablacl/fft/fft_plan.hpp"
#include "parallel/shared_memory.hpp"
#include "spectral/emit/round_builder.hpp"
#include "spectral/runtime/packed_uniforms.hpp"
#include "spectral/runtime/point_array.hpp"
#include "spectral/runtime/state_copy.hpp"

namespace nablacl::spectral {

/// Buffer sizes by name.
using BufferSizes = std::map<std::string, std::size_t>;

/// A task, scheduled and turned into programs. Making one needs no device.
struct TaskPlan {
  TaskPlan(const Setup& setup, const Task& task);

  /// The largest size that any round asks for, for each buffer of one kind. Each piece of an array is a buffer.
  BufferSizes Sizes(BufferUse::Kind kind) const;
  /// Whether a kernel names the register, other than as its input.
  bool UsesRegister(int index) const;

  Precision precision;
  Communicator communicator;
  PointLayout points;  ///< of the caller's arrays
  Schedule schedule;
  std::vector<RoundPlan> rounds;
  std::vector<Term> scalars;
};

/// Work buffers that several tasks share. Each grows to the largest request.
class Workspace {
 public:
  /// The reference stays valid, and follows the buffer when it grows.
  const DeviceMemory& Reserve(const OpenclBackend& backend, const std::string& name, std::size_t bytes);
  const cl::Buffer& ReserveShared(const OpenclBackend& backend, const Communicator& communicator,
                                  const std::string& name, std::size_t bytes);
  parallel::Exchange& GetExchange(const OpenclBackend& backend, const Communicator& communicator);
  const FftWorkspace& ForPlans() const { return for_plans_; }

 private:
  std::map<std::string, DeviceMemory> buffers_;
  std::map<std::string, parallel::SharedBuffer> shared_;
  std::optional<parallel::Exchange> exchange_;
  FftWorkspace for_plans_;
};

struct RunArguments {
  std::span<const Register> registers;
  std::span<const cl::Buffer> arrays;  ///< the pieces of each in turn; see point_array.hpp
  int variant = 0;
  std::uint32_t draw = 0;  ///< which sample of white noise
};

/// A TaskPlan on a device. Running it allocates nothing, and waits only for other ranks.
class CompiledTask {
 public:
  /// Each run takes the parameters and the time from `values`. That and `workspace` must outlive the task.
  CompiledTask(const OpenclBackend& backend, const TaskPlan& plan, const expr::Values& values, Workspace& workspace);

  void Run(const RunArguments& arguments) {
    Queue(arguments);
    Flush();
  }
  /// Runs a stage, or holds it back to launch it with the following ones. The stages of a step must come in turn, with
  /// no other task between them; the buffers must stay alive until Flush().
  void Queue(const RunArguments& arguments);
  void Flush();
  /// Whether it has yet to run with the parameters as they are now.
  bool IsOutdated();
  /// Waits for the last run, and gives its scalars.
  const std::vector<double>& ReadScalars();

 private:
  struct Binding {
    FftBuffer At(std::size_t offset) const;

    BufferUse use;
    std::vector<const cl::Buffer*> buffers;  // one for each piece, unless the run supplies them
  };
  struct Pass {
    Launch launch;
    Kernel kernel;
    Binding spectrum, points;
    std::optional<FftPlan> fft;
  };
  struct CompiledRound {
    DeviceMemory tables;
    std::vector<Binding> bindings;
    expr::Evaluator uniforms;
    std::optional<PackedUniforms> packed_uniforms;
    std::vector<Pass> passes;
    std::vector<Term> reductions;
    bool is_constant = false;
    bool runs_stages = false;
    std::optional<std::vector<double>> uniform_values;  // as last bound
  };

  Binding Resolve(const BufferUse& use, Workspace& workspace) const;
  CompiledRound Compile(const RoundPlan& plan, Workspace& workspace);
  void Bind(const CompiledRound& round, const Pass& pass, const RunArguments& arguments, int input) const;
  void Execute(const CompiledRound& round, const RunArguments& arguments, int stages);
  void StartExchange(const Pass& pass) const;
  void JoinReductions(const CompiledRound& round) const;

  OpenclBackend backend_;
  const expr::Values* values_;
  Precision precision_;
  Communicator communicator_;
  parallel::Exchange* exchange_ = nullptr;
  std::map<std::string, DeviceMemory> own_;
  std::vector<CompiledRound> rounds_;
  TermMap<int> scalar_indices_;
  expr::Evaluator scalars_;
  std::vector<int> inputs_;
  bool is_primed_ = false;  // whether the last launch has done the next round's first inverse pass
  RunArguments first_held_;
  int held_ = 0;
};

}  // namespace nablacl::spectral
