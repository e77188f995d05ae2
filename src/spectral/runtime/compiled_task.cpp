#include "spectral/runtime/compiled_task.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "spectral/runtime/device_arrays.hpp"

namespace nablacl::spectral {
namespace {

enum Argument : unsigned { kVariant, kPart, kDraw, kRank, kTables, kFirstBuffer };

/// Ranks run the same programs, or their parcels would not match.
void CheckRanksAgree(const TaskPlan& plan) {
  std::size_t digest = 0;
  for (const RoundPlan& round : plan.rounds) digest = digest * 31 + std::hash<std::string>()(round.source);
  const std::vector<std::size_t> all = plan.communicator.AllGather(std::vector{digest});
  const auto other = std::ranges::find_if(all, [&](std::size_t each) { return each != all.front(); });
  if (other == all.end()) return;
  throw InputError(fmt::format("ranks 0 and {} differ in their problems or their kinds of device; all need the same",
                               other - all.begin()));
}

bool Skips(const Launch& launch, const BufferUse& use) {
  if (use.kind == BufferUse::Kind::kRegister) return launch.skips_registers;
  return use.kind != BufferUse::Kind::kArray && (use.pieces.bytes == 0 || use.name == launch.skipped_buffer);
}

std::string NameOfPiece(const BufferUse& use, std::size_t piece) {
  return piece == 0 ? use.name : fmt::format("{}, piece {}", use.name, piece + 1);
}

/// The buffer that a run supplies for a piece, or none: a register may have fewer pieces than the round's others.
const cl::Buffer* Supplied(const BufferUse& use, std::size_t piece, const RunArguments& arguments, int input) {
  if (use.kind == BufferUse::Kind::kArray) {
    const std::size_t place = use.index * use.pieces.Count() + piece;
    if (place < arguments.arrays.size()) return &arguments.arrays[place];
    throw InputError("the values at all points exceed the device's largest buffer");
  }
  const std::vector<DeviceMemory>& buffers =
      arguments.registers[use.index == Slot::kInput ? input : use.index].Buffers();
  return piece < buffers.size() ? &buffers[piece] : nullptr;
}

}  // namespace

TaskPlan::TaskPlan(const Setup& setup, const Task& task)
    : precision(setup.precision),
      communicator(setup.communicator),
      points(setup),
      schedule(MakeSchedule(task)),
      rounds(PlanRounds(setup, schedule)),
      scalars(task.scalars) {}

BufferSizes TaskPlan::Sizes(BufferUse::Kind kind) const {
  BufferSizes sizes;
  for (const RoundPlan& round : rounds) {
    for (const BufferUse& use : round.buffers) {
      for (std::size_t piece = 0; use.kind == kind && piece < use.pieces.Count(); ++piece) {
        std::size_t& size = sizes[NameOfPiece(use, piece)];
        size = std::max({size, use.pieces.BytesOf(piece), sizeof(double)});
      }
    }
  }
  return sizes;
}

bool TaskPlan::UsesRegister(int index) const {
  const auto is_it = [&](const BufferUse& use) { return use.kind == BufferUse::Kind::kRegister && use.index == index; };
  return std::ranges::any_of(rounds, [&](const RoundPlan& round) { return std::ranges::any_of(round.buffers, is_it); });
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

const cl::Buffer& Workspace::ReserveShared(const OpenclBackend& backend, const Communicator& communicator,
                                           const std::string& name, std::size_t bytes) {
  parallel::SharedBuffer& buffer = shared_[name];
  if (buffer.own_part.Bytes() < bytes) buffer = parallel::SharedBuffer(backend, communicator, name, bytes);
  return buffer.whole;
}

parallel::Exchange& Workspace::GetExchange(const OpenclBackend& backend, const Communicator& communicator) {
  return exchange_ ? *exchange_ : exchange_.emplace(backend, communicator);
}

CompiledTask::CompiledTask(const OpenclBackend& backend, const TaskPlan& plan, const expr::Values& values,
                           Workspace& workspace)
    : backend_(backend),
      values_(&values),
      precision_(plan.precision),
      communicator_(plan.communicator),
      scalar_indices_(plan.schedule.scalars),
      scalars_(plan.scalars, values),
      inputs_(plan.schedule.inputs) {
  if (communicator_.Size() > 1) {
    CheckRanksAgree(plan);
    exchange_ = &workspace.GetExchange(backend, communicator_);
  }
  for (const auto& [name, bytes] : plan.Sizes(BufferUse::Kind::kOwn)) own_[name] = AllocateZeros(backend, name, bytes);
  for (const auto& [name, bytes] : plan.Sizes(BufferUse::Kind::kWork)) workspace.Reserve(backend, name, bytes);
  for (const auto& [name, bytes] : plan.Sizes(BufferUse::Kind::kShared))
    workspace.ReserveShared(backend, communicator_, name, bytes);
  for (const RoundPlan& round : plan.rounds) rounds_.push_back(Compile(round, workspace));
}

FftBuffer CompiledTask::Binding::At(std::size_t offset) const {
  const std::size_t piece = use.pieces.PieceAt(offset);
  return {*buffers[piece], offset - piece * use.pieces.piece_bytes};
}

CompiledTask::Binding CompiledTask::Resolve(const BufferUse& use, Workspace& workspace) const {
  Binding binding{use};
  for (std::size_t piece = 0; piece < use.pieces.Count(); ++piece) {
    const std::string name = NameOfPiece(use, piece);
    if (use.kind == BufferUse::Kind::kOwn) binding.buffers.push_back(&own_.at(name));
    if (use.kind == BufferUse::Kind::kWork) binding.buffers.push_back(&workspace.Reserve(backend_, name, 0));
    if (use.kind == BufferUse::Kind::kShared)
      binding.buffers.push_back(&workspace.ReserveShared(backend_, communicator_, name, 0));
  }
  return binding;
}

CompiledTask::CompiledRound CompiledTask::Compile(const RoundPlan& plan, Workspace& workspace) {
  const std::span tables(reinterpret_cast<const double*>(plan.tables.data()), 2 * plan.tables.size());
  CompiledRound round{.tables = UploadReals(backend_, precision_, "tables", tables),
                      .uniforms = expr::Evaluator(plan.uniforms, *values_),
                      .reductions = plan.reductions,
                      .is_constant = plan.is_constant,
                      .runs_stages = plan.runs_stages};
  for (const BufferUse& use : plan.buffers) round.bindings.push_back(Resolve(use, workspace));
  if (plan.packs_uniforms) round.packed_uniforms.emplace(backend_, precision_, plan.uniforms.size());
  // Without signed zeros, the compiler drops the sums with the modes that were cut.
  const Program program =
      backend_.CompileSource(plan.source, CompileOption().AddFlags("-cl-no-signed-zeros -w"), "generated");
  for (const Launch& launch : plan.launches) {
    Pass& pass = round.passes.emplace_back(Pass{launch});
    for (const Binding& binding : round.bindings) {
      if (binding.use.name == launch.spectrum.array) pass.spectrum = binding;
      if (binding.use.name == launch.points.array) pass.points = binding;
    }
    if (!launch.points.array.empty()) pass.fft.emplace(backend_, launch.fft, workspace.ForPlans());
    if (launch.kind != Launch::Kind::kKernel) continue;
    pass.kernel = program.CreateKernel(launch.kernel);
    pass.kernel.SetArgument(kRank, communicator_.Rank());
  }
  return round;
}

void CompiledTask::Bind(const CompiledRound& round, const Pass& pass, const RunArguments& arguments, int input) const {
  const Kernel& kernel = pass.kernel;
  kernel.SetArgument(kVariant, arguments.variant);
  kernel.SetArgument(kDraw, arguments.draw);
  kernel.SetArgument(kTables, round.tables);
  unsigned index = kFirstBuffer;
  const cl::Buffer none;
  for (const auto& [use, buffers] : round.bindings) {
    const bool skips = Skips(pass.launch, use);
    for (std::size_t piece = 0; piece < use.pieces.Count(); ++piece) {
      const cl::Buffer* buffer = skips             ? nullptr
                                 : buffers.empty() ? Supplied(use, piece, arguments, input)
                                                   : buffers[piece];
      kernel.SetArgument(index++, buffer != nullptr ? *buffer : none);
    }
  }
  if (round.packed_uniforms) return kernel.SetArgument(index, round.packed_uniforms->Memory());
  for (const double value : *round.uniform_values) {
    precision_ == Precision::kDouble ? kernel.SetArgument(index++, value)
                                     : kernel.SetArgument(index++, static_cast<float>(value));
  }
}

void CompiledTask::Execute(const CompiledRound& round, const RunArguments& arguments, int stages) {
  const bool ends_stage = &round == &rounds_.back(),
             ends_step = ends_stage && arguments.variant + 1 == std::ssize(inputs_);
  for (const Pass& pass : round.passes) {
    const auto& [launch, kernel, spectrum, points, fft] = pass;
    if (std::exchange(is_primed_, false) && launch.may_be_done) continue;
    switch (launch.kind) {
      case Launch::Kind::kInverseFft:
        fft->Inverse(spectrum.At(launch.spectrum.offset), points.At(launch.points.offset));
        continue;
      case Launch::Kind::kForwardFft:
        fft->Forward(points.At(launch.points.offset), spectrum.At(launch.spectrum.offset));
        continue;
      case Launch::Kind::kStartExchange: StartExchange(pass); continue;
      case Launch::Kind::kFinishExchanges: exchange_->Finish(launch.part); continue;
      case Launch::Kind::kJoinReductions: JoinReductions(round); continue;
      case Launch::Kind::kKernel: break;
    }
    if (launch.awaits_ranks) {
      backend_.Finish();
      communicator_.Barrier();
    }
    is_primed_ = launch.chaining_part && !ends_step;
    if (launch.groups == 0) continue;
    // Updates name their registers outright, so in a chained launch only the inverse pass reads the input.
    Bind(round, pass, arguments, inputs_[arguments.variant + (is_primed_ && ends_stage ? 1 : 0)]);
    kernel.SetArgument(kPart, round.runs_stages ? stages : is_primed_ ? *launch.chaining_part : launch.part);
    backend_.Enqueue(kernel, {launch.groups * launch.width, launch.height}, {launch.width, launch.height});
  }
}

void CompiledTask::StartExchange(const Pass& pass) const {
  parallel::Blocks blocks{.piece_bytes = pass.spectrum.use.pieces.piece_bytes};
  for (const cl::Buffer* buffer : pass.spectrum.buffers) blocks.pieces.push_back(*buffer);
  exchange_->Start(std::move(blocks), pass.launch.parcel);
}

void CompiledTask::JoinReductions(const CompiledRound& round) const {
  const DeviceMemory& memory = own_.at("scalars");
  std::vector<double> scalars = ReadReals(backend_, precision_, memory, 0, scalar_indices_.size()), own;
  for (const Term& reduction : round.reductions) own.push_back(scalars[scalar_indices_.at(reduction)]);
  const std::vector<double> joined = communicator_.Join(own, [&](std::size_t index, double a, double b) {
    const auto kind = static_cast<expr::ReduceKind>(round.reductions[index]->tag);
    if (kind == expr::ReduceKind::kMean || std::isnan(a) || std::isnan(b)) return a + b;
    return kind == expr::ReduceKind::kMin ? std::min(a, b) : std::max(a, b);
  });
  for (std::size_t i = 0; i < joined.size(); ++i) scalars[scalar_indices_.at(round.reductions[i])] = joined[i];
  WriteReals(backend_, precision_, memory, scalars);
}

void CompiledTask::Queue(const RunArguments& arguments) {
  for (CompiledRound& round : rounds_) {
    const std::vector<double>& uniforms = round.uniforms();
    const bool is_same = round.uniform_values == uniforms;
    const auto steps_held = static_cast<std::uint32_t>((first_held_.variant + held_) / std::ssize(inputs_));
    if (!is_same || arguments.draw != first_held_.draw + steps_held) Flush();
    if (!is_same) round.uniform_values = uniforms;
    if (!is_same && round.packed_uniforms) round.packed_uniforms->Set(uniforms);
    if (round.runs_stages && rounds_.size() == 1) {
      if (held_++ == 0) first_held_ = arguments;
    } else if (!round.is_constant || !is_same) {
      Execute(round, arguments, 1);
    }
  }
}

void CompiledTask::Flush() {
  if (held_ > 0) Execute(rounds_.front(), first_held_, std::exchange(held_, 0));
}

bool CompiledTask::IsOutdated() {
  return std::ranges::any_of(rounds_, [](CompiledRound& round) { return round.uniform_values != round.uniforms(); });
}

const std::vector<double>& CompiledTask::ReadScalars() {
  Flush();
  std::vector<double> reduced;
  if (!scalar_indices_.empty())
    reduced = ReadReals(backend_, precision_, own_.at("scalars"), 0, scalar_indices_.size());
  return scalars_([&](Term reduction) { return reduced[scalar_indices_.at(reduction)]; });
}

}  // namespace nablacl::spectral
