#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "expr/graph/evaluate.hpp"
#include "nablacl/fft/fft_plan.hpp"
#include "spectral/runtime/member_uniforms.hpp"
#include "spectral/runtime/packed_uniforms.hpp"
#include "spectral/runtime/state_copy.hpp"
#include "spectral/runtime/task_plan.hpp"
#include "spectral/runtime/workspace.hpp"

namespace nablacl::spectral {

/// What a task is run on.
struct RunArguments {
  std::span<const StateCopy> copies;
  std::span<const cl::Buffer> arrays;  ///< the pieces of each in turn; see point_array.hpp
  int variant = 0;
  std::uint32_t draw = 0;            ///< which sample of white noise
  std::span<const ArrayView> views;  ///< of each array, with Setup::takes_views
  Slab members = {0, 1};             ///< of a batch or an ensemble
};

/// The buffers that belong to one task, by name.
using OwnBuffers = std::map<std::string, DeviceMemory>;

/// One run of a round, and where it stands among the others.
struct RoundRun {
  const RunArguments& arguments;
  int input = 0;  ///< the state copy that the stage reads
  /// That which the successor reads, if it is to run at all. Without one, the last pass is not chained.
  std::optional<int> next_input;
  bool has_first_pass = false;  ///< whether the round before has done the first inverse pass
  int stages = 1;               ///< for a round that runs whole stages
};

/// One round on a device: its kernels, its FFT plans and their buffers.
class CompiledRound {
 public:
  /// `own` and `workspace` hold the buffers that the round names. They and `values` must outlive it.
  CompiledRound(const OpenclBackend& backend, const TaskPlan& task, std::size_t index, const expr::Values& values,
                const OwnBuffers& own, Workspace& workspace);

  bool IsConstant() const { return is_constant_; }
  bool RunsStages() const { return runs_stages_; }
  /// Whether these members have yet to run with the uniforms as they are now.
  bool IsOutdated(Slab members);
  /// Makes the uniforms count as changed.
  void ForgetUniforms() { uniform_values_.reset(); }
  /// After IsOutdated(), takes those uniforms for the runs that follow.
  void SetUniforms(Slab members);

  /// Queues the commands. Returns whether they include the successor's first inverse pass.
  bool Execute(const RoundRun& run) const;

 private:
  struct Binding {
    FftBuffer At(std::size_t offset) const;

    BufferUse use;
    std::vector<const cl::Buffer*> buffers;  // one for each piece, unless the run supplies them
    cl_ulong member_step = 0;                // likewise
  };
  struct ReadyKernel {
    LaunchKernel launch;
    Kernel kernel;
  };
  struct ReadyFft {
    RunFft command;
    FftPlan plan;
    Binding spectrum, points;
  };
  struct ReadyExchange {
    Binding array;
    parallel::Parcel parcel;
  };
  using ReadyCommand = std::variant<ReadyKernel, ReadyFft, ReadyExchange, FinishExchanges, JoinReductions>;

  Binding Resolve(const BufferUse& use, const OwnBuffers& own, Workspace& workspace) const;
  ReadyCommand Prepare(const Command& command, const Program& program, const Workspace& workspace) const;
  void Bind(const ReadyKernel& ready, const RunArguments& arguments, int input) const;
  void Perform(const ReadyKernel& ready, const RoundRun& run) const;
  void Perform(const ReadyFft& ready, const RoundRun& run) const;
  void Perform(const ReadyExchange& ready, const RoundRun& run) const;
  void Perform(const FinishExchanges& finish, const RoundRun& run) const;
  void Perform(const JoinReductions& join, const RoundRun& run) const;

  OpenclBackend backend_;
  Precision precision_;
  Communicator communicator_;
  parallel::Exchange* exchange_ = nullptr;
  bool is_constant_, takes_views_, runs_stages_ = false, chains_ = false;
  DeviceMemory tables_;
  std::vector<Binding> bindings_;
  std::vector<ReadyCommand> commands_;
  expr::Evaluator uniforms_;
  const std::vector<double>* latest_uniforms_ = nullptr;
  std::optional<std::vector<double>> uniform_values_;
  std::optional<MemberUniforms> member_uniforms_;
  std::optional<PackedUniforms> packed_uniforms_;
  DeviceMemory scalars_;
  std::size_t scalar_count_;
  std::vector<std::pair<int, expr::ReduceKind>> reductions_;  // each with its place among the task's scalars
};

}  // namespace nablacl::spectral
