#include "spectral/runtime/compiled_round.hpp"

#include <algorithm>
#include <cmath>

#include "spectral/runtime/device_arrays.hpp"

namespace nablacl::spectral {
namespace {

/// A visitor of a variant, made of one function for each alternative.
template <class... Functions>
struct Overloads : Functions... {
  using Functions::operator()...;
};
template <class... Functions>
Overloads(Functions...) -> Overloads<Functions...>;

bool Skips(const LaunchKernel& launch, const BufferUse& use) {
  if (use.kind == BufferUse::Kind::kStateCopy) return launch.skips_state_copies;
  return use.kind != BufferUse::Kind::kArray && (use.pieces.bytes == 0 || use.name == launch.skipped_buffer);
}

const StateCopy& CopyFor(const BufferUse& use, const RunArguments& arguments, int input) {
  return arguments.copies[use.index == FieldRef::kInput ? input : use.index];
}

/// The buffer that a run supplies for a piece, or none: a state copy may have fewer pieces than the round's others.
const cl::Buffer* Supplied(const BufferUse& use, std::size_t piece, const RunArguments& arguments, int input) {
  if (use.kind == BufferUse::Kind::kArray) {
    const std::size_t place = use.index * use.pieces.Count() + piece;
    if (place < arguments.arrays.size()) return &arguments.arrays[place];
    throw InputError("the values at all points exceed the device's largest buffer");
  }
  const std::vector<DeviceMemory>& buffers = CopyFor(use, arguments, input).Buffers();
  return piece < buffers.size() ? &buffers[piece] : nullptr;
}

std::vector<Term> CommonUniforms(const KernelArguments& arguments) {
  return {std::from_range, std::span(arguments.uniforms).first(arguments.common_uniforms)};
}

/// The selector that each scope gives its kernel.
struct Selector {
  int operator()(const Everything&) const { return 0; }
  int operator()(const OneChunk& chunk) const { return chunk.first; }
  int operator()(const OneField& one) const { return one.field; }
  int operator()(const FirstInversePass& pass) const { return pass.selector; }
  int operator()(const LastForwardPass& pass) const { return is_chained ? *pass.chained_selector : pass.selector; }
  int operator()(const WholeStages&) const { return stages; }

  bool is_chained;
  int stages;
};

}  // namespace

CompiledRound::CompiledRound(const OpenclBackend& backend, const TaskPlan& task, std::size_t index,
                             const expr::Values& values, const OwnBuffers& own, Workspace& workspace)
    : backend_(backend),
      precision_(task.setup.precision),
      communicator_(task.setup.communicator),
      is_constant_(task.schedule.rounds[index].is_constant),
      takes_views_(task.setup.takes_views),
      uniforms_(CommonUniforms(task.rounds[index].plan.work.arguments), values),
      scalars_(own.at("scalars")),
      scalar_count_(task.schedule.scalars.size()) {
  const RoundPlan& round = task.rounds[index];
  if (task.setup.split.Exchanges()) exchange_ = &workspace.GetExchange(backend, communicator_);
  if (const FusedPasses* fused = round.plan.Fused()) {
    runs_stages_ = fused->runs_stages;
    chains_ = fused->chaining != Chaining::kNone;
  }
  for (const Term& reduction : task.schedule.rounds[index].reductions)
    reductions_.emplace_back(task.schedule.scalars.at(reduction), static_cast<expr::ReduceKind>(reduction->tag));
  const std::span tables(reinterpret_cast<const double*>(round.tables.data()), 2 * round.tables.size());
  tables_ = UploadReals(backend, precision_, "tables", tables);
  const KernelArguments& arguments = round.plan.work.arguments;
  for (const BufferUse& use : arguments.buffers) {
    bindings_.push_back(Resolve(use, own, workspace));
    bindings_.back().member_step = use.kind == BufferUse::Kind::kArray ? use.pieces.bytes : task.MemberStep(use.name);
  }
  if (task.setup.IsEnsemble()) member_uniforms_.emplace(backend, task.setup, arguments, values);
  if (arguments.packs_uniforms) packed_uniforms_.emplace(backend, precision_, arguments.common_uniforms);
  // Without signed zeros, the compiler drops the sums with the modes that were cut.
  const Program program =
      backend_.CompileSource(round.source, CompileOption().AddFlags("-cl-no-signed-zeros -w"), "generated");
  for (const Command& command : round.commands) commands_.push_back(Prepare(command, program, workspace));
}

FftBuffer CompiledRound::Binding::At(std::size_t offset) const {
  const std::size_t piece = use.pieces.PieceAt(offset);
  return {*buffers[piece], offset - piece * use.pieces.piece_bytes};
}

CompiledRound::Binding CompiledRound::Resolve(const BufferUse& use, const OwnBuffers& own, Workspace& workspace) const {
  Binding binding{use};
  for (std::size_t piece = 0; piece < use.pieces.Count(); ++piece) {
    const std::string name = NameOfPiece(use, piece);
    if (use.kind == BufferUse::Kind::kOwn) binding.buffers.push_back(&own.at(name));
    if (use.kind == BufferUse::Kind::kWork) binding.buffers.push_back(&workspace.Reserve(backend_, name, 0));
    if (use.kind == BufferUse::Kind::kShared)
      binding.buffers.push_back(&workspace.ReserveShared(backend_, communicator_, name, 0));
  }
  return binding;
}

CompiledRound::ReadyCommand CompiledRound::Prepare(const Command& command, const Program& program,
                                                   const Workspace& workspace) const {
  const auto binding_of = [&](const std::string& array) {
    return *std::ranges::find_if(bindings_, [&](const Binding& binding) { return binding.use.name == array; });
  };
  return std::visit(Overloads{[&](const LaunchKernel& launch) -> ReadyCommand {
                                const Kernel kernel = program.CreateKernel(launch.name);
                                kernel.SetArgument(kRank, communicator_.Rank());
                                return ReadyKernel{launch, kernel};
                              },
                              [&](const RunFft& fft) -> ReadyCommand {
                                return ReadyFft{fft, FftPlan(backend_, fft.spec, workspace.ForPlans()),
                                                binding_of(fft.spectrum.array), binding_of(fft.points.array)};
                              },
                              [&](const StartExchange& start) -> ReadyCommand {
                                return ReadyExchange{binding_of(start.array), start.parcel};
                              },
                              [](const auto& needs_nothing) -> ReadyCommand { return needs_nothing; }},
                    command);
}

bool CompiledRound::IsOutdated(Slab members) {
  latest_uniforms_ = &uniforms_();
  return (member_uniforms_ && member_uniforms_->IsOutdated(members)) || uniform_values_ != *latest_uniforms_;
}

void CompiledRound::SetUniforms(Slab members) {
  uniform_values_ = *latest_uniforms_;
  if (packed_uniforms_) packed_uniforms_->Set(*uniform_values_);
  if (member_uniforms_) member_uniforms_->Set(members);
}

bool CompiledRound::Execute(const RoundRun& run) const {
  for (const ReadyCommand& command : commands_) std::visit([&](const auto& ready) { Perform(ready, run); }, command);
  return chains_ && run.next_input;
}

void CompiledRound::Bind(const ReadyKernel& ready, const RunArguments& arguments, int input) const {
  const Kernel& kernel = ready.kernel;
  kernel.SetArgument(kVariant, arguments.variant);
  kernel.SetArgument(kDraw, arguments.draw);
  kernel.SetArgument(kTables, tables_);
  unsigned index = kFirstBuffer;
  const cl::Buffer none;
  for (const auto& [use, buffers, member_step] : bindings_) {
    const bool skips = Skips(ready.launch, use);
    for (std::size_t piece = 0; piece < use.pieces.Count(); ++piece) {
      const cl::Buffer* buffer = skips             ? nullptr
                                 : buffers.empty() ? Supplied(use, piece, arguments, input)
                                                   : buffers[piece];
      kernel.SetArgument(index++, buffer != nullptr ? *buffer : none);
    }
    if (takes_views_ && use.kind == BufferUse::Kind::kArray) {
      kernel.SetArgument(index++, arguments.views[use.index]);
    } else if (takes_views_ || member_uniforms_) {
      const bool is_copy = use.kind == BufferUse::Kind::kStateCopy;
      kernel.SetArgument(index++, is_copy ? cl_ulong{CopyFor(use, arguments, input).MemberStep()} : member_step);
    }
  }
  if (packed_uniforms_) {
    kernel.SetArgument(index++, packed_uniforms_->Memory());
  } else {
    for (const double value : *uniform_values_) SetReal(kernel, index++, precision_, value);
  }
  if (!member_uniforms_) return;
  kernel.SetArgument(index, static_cast<cl_uint>(arguments.members.first));
  kernel.SetArgument(index + 1, member_uniforms_->Memory());
}

void CompiledRound::Perform(const ReadyKernel& ready, const RoundRun& run) const {
  const auto& [launch, kernel] = ready;
  if (run.has_first_pass && std::holds_alternative<FirstInversePass>(launch.scope)) return;
  if (launch.awaits_ranks) {
    backend_.Finish();
    communicator_.Barrier();
  }
  if (launch.groups == 0) return;
  const bool is_chained = chains_ && run.next_input && std::holds_alternative<LastForwardPass>(launch.scope);
  // An update names its state copies outright, so in a chained launch only the inverse pass reads the input.
  Bind(ready, run.arguments, is_chained ? *run.next_input : run.input);
  kernel.SetArgument(kSelector, std::visit(Selector{is_chained, run.stages}, launch.scope));
  const std::size_t members = is_constant_ && !member_uniforms_ ? 1 : run.arguments.members.count;
  backend_.Enqueue(kernel,
                   {launch.groups * launch.width, launch.height, CeilDivide(members, launch.depth) * launch.depth},
                   {launch.width, launch.height, launch.depth});
}

void CompiledRound::Perform(const ReadyFft& ready, const RoundRun&) const {
  const FftBuffer spectrum = ready.spectrum.At(ready.command.spectrum.offset),
                  points = ready.points.At(ready.command.points.offset);
  ready.command.is_inverse ? ready.plan.Inverse(spectrum, points) : ready.plan.Forward(points, spectrum);
}

void CompiledRound::Perform(const ReadyExchange& ready, const RoundRun&) const {
  parallel::Blocks blocks{.piece_bytes = ready.array.use.pieces.piece_bytes};
  for (const cl::Buffer* buffer : ready.array.buffers) blocks.pieces.push_back(*buffer);
  exchange_->Start(std::move(blocks), ready.parcel);
}

void CompiledRound::Perform(const FinishExchanges& finish, const RoundRun&) const { exchange_->Finish(finish.left); }

void CompiledRound::Perform(const JoinReductions&, const RoundRun&) const {
  std::vector<double> scalars = ReadReals(backend_, precision_, scalars_, 0, scalar_count_), own;
  for (const auto& [place, kind] : reductions_) own.push_back(scalars[place]);
  const std::vector<double> joined = communicator_.Join(own, [&](std::size_t index, double a, double b) {
    const expr::ReduceKind kind = reductions_[index].second;
    if (kind == expr::ReduceKind::kMean || std::isnan(a) || std::isnan(b)) return a + b;
    return kind == expr::ReduceKind::kMin ? std::min(a, b) : std::max(a, b);
  });
  for (std::size_t i = 0; i < joined.size(); ++i) scalars[reductions_[i].first] = joined[i];
  WriteReals(backend_, precision_, scalars_, scalars);
}

}  // namespace nablacl::spectral
