#include "spectral/plan/arguments.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "expr/graph/nonlocal.hpp"
#include "nablacl/core/error.hpp"
#include "spectral/plan/point_layout.hpp"

namespace nablacl::spectral {
namespace {

constexpr std::size_t kMostTerms = 400, kPointerBytes = 8;

std::size_t SizeOf(const KernelArguments& arguments, const Setup& setup, bool packs_uniforms) {
  std::size_t bytes = 4 * sizeof(int) + kPointerBytes;  // those that every kernel has
  for (const BufferUse& use : arguments.buffers) {
    bytes += use.pieces.Count() * kPointerBytes;
    if (setup.takes_views) bytes += use.kind == BufferUse::Kind::kArray ? sizeof(ArrayView) : sizeof(std::uint64_t);
  }
  if (setup.IsEnsemble()) bytes += (arguments.buffers.size() + 2) * sizeof(std::uint64_t);
  return bytes + (packs_uniforms ? kPointerBytes : arguments.uniforms.size() * setup.RealBytes());
}

}  // namespace

std::string NameOfStateCopy(int index) {
  return index == FieldRef::kInput ? "input" : fmt::format("state_copy{}", index);
}

BufferUse CallersArray(const Setup& setup, int index) {
  return {BufferUse::Kind::kArray, fmt::format("array{}", index), "real", index,
          setup.takes_views ? Pieces() : PointLayout(setup.ForOneMember()).pieces};
}

BufferUse TemporaryArray(const RoundContext& context, Term job) {
  const Setup& setup = context.setup;
  const int index = context.schedule.temporaries.at(job);
  if (job.Is(Op::kStored))
    return {BufferUse::Kind::kWork, fmt::format("stored{}", index), "real", 0,
            PointLayout(setup.ForOneMember()).pieces};
  // The spectrum of a convolution's kernel is computed once, and must outlast other tasks.
  const Space space = DomainOf(job).space;
  return {space.kind == Space::kDoubled ? BufferUse::Kind::kOwn : BufferUse::Kind::kWork,
          fmt::format("intermediate{}", index),
          "cplx",
          0,
          setup.ModePieces(MakeBand(setup.grid, space)),
          IsConstantKernel(job)};
}

void KernelArguments::Add(const BufferUse& use) {
  if (std::ranges::count(buffers, use.name, &BufferUse::name) == 0) buffers.push_back(use);
}

// Any state copy may be the input, so all get as many pieces as reach the highest field that the round touches.
void KernelArguments::AddStateCopy(const Setup& setup, FieldRef field) {
  if (field.buffer == FieldRef::kCallers) return Add(CallersArray(setup, field.field / 2));
  Add({BufferUse::Kind::kStateCopy, NameOfStateCopy(field.buffer), "cplx", field.buffer});
  Pieces largest = setup.ModePieces(setup.state, field.field + 1);
  const auto may_be_input = [](const BufferUse& use) {
    return use.kind == BufferUse::Kind::kStateCopy && use.index != FieldRef::kBlockTables;
  };
  for (const BufferUse& use : buffers) {
    if (may_be_input(use)) largest.bytes = std::max(largest.bytes, use.pieces.bytes);
  }
  for (BufferUse& use : buffers) {
    if (may_be_input(use)) use.pieces = largest;
  }
}

void KernelArguments::AddLoads(const RoundContext& context, const std::vector<Term>& loads) {
  for (const Term& load : loads) {
    if (load.Is(Op::kModes)) {
      if (FieldRefOf(load).buffer != FieldRef::kCarried) AddStateCopy(context.setup, FieldRefOf(load));
    } else if (load.Is(Op::kForward) || load.Is(Op::kStored)) {
      Add(TemporaryArray(context, load));
    } else if (load.Is(Op::kTable)) {
      const std::string name = NameOfStateCopy(FieldRef::kBlockTables);
      const Setup folded = context.setup.Folded(context.schedule.sparsity.even_tables);
      const Pieces reached = folded.ModePieces(folded.state, load->tag / 2 + 1);
      Add({BufferUse::Kind::kStateCopy, name, "cplx", FieldRef::kBlockTables, reached});
      std::size_t& bytes = std::ranges::find(buffers, name, &BufferUse::name)->pieces.bytes;
      bytes = std::max(bytes, reached.bytes);
    } else if (load.Is(Op::kArray)) {
      Add(CallersArray(context.setup, load->tag));
    } else if (load.Is(Op::kModeArray)) {
      Add(CallersArray(context.setup, expr::ModeArrayOf(load).array));
    } else if (load.IsKnownToHost() && std::ranges::count(uniforms, load) == 0) {
      uniforms.push_back(load);
    }
  }
}

const BufferUse& KernelArguments::Buffer(const std::string& name) const {
  return buffers.at(std::ranges::find(buffers, name, &BufferUse::name) - buffers.begin());
}

bool KernelArguments::Fit(const Setup& setup) const {
  return std::min(SizeOf(*this, setup, false), SizeOf(*this, setup, true)) <= setup.ParameterLimit();
}

void KernelArguments::Close(const Setup& setup) {
  const auto is_common = [&](const Term& uniform) { return !setup.IsEnsemble() || !expr::Varies({uniform}); };
  common_uniforms = std::ranges::stable_partition(uniforms, is_common).begin() - uniforms.begin();
  packs_uniforms = common_uniforms > 0 && SizeOf(*this, setup, false) > setup.ParameterLimit();
  const auto arrays = std::ranges::count(buffers, BufferUse::Kind::kArray, &BufferUse::kind);
  if (arrays + uniforms.size() > kMostTerms)
    throw InputError(fmt::format("the expressions need over {} distinct parameters and arrays at once", kMostTerms));
  // PoCL's CPU device reports the least that OpenCL allows, but passes arguments in memory, and takes any number.
  const bool takes_any = setup.device.IsPocl() && setup.device.type == DeviceType::kCpu;
  if (Fit(setup) || (takes_any && setup.tuning.max_parameter_bytes == 0)) return;
  throw InputError(fmt::format(
      "the expressions need so many arrays at once that a kernel's arguments take {} bytes, and {} allows {}",
      SizeOf(*this, setup, true), setup.device.name, setup.ParameterLimit()));
}

}  // namespace nablacl::spectral
