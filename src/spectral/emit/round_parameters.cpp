#include <algorithm>

#include "nablacl/core/error.hpp"
#include "spectral/emit/round_builder.hpp"

// The part of RoundBuilder that lists the kernels' parameters, within the device's limit on their size.
namespace nablacl::spectral {
namespace {

constexpr std::size_t kMostTerms = 400, kPointerBytes = 8;

}  // namespace

std::size_t RoundBuilder::ParameterBytes(bool packs_uniforms) const {
  std::size_t bytes = 4 * sizeof(int) + kPointerBytes;
  for (const BufferUse& use : plan_.buffers) bytes += use.pieces.Count() * kPointerBytes;
  return bytes + (packs_uniforms ? kPointerBytes : plan_.uniforms.size() * setup.RealBytes());
}

bool RoundBuilder::HasTooManyBuffers() const {
  return std::min(ParameterBytes(false), ParameterBytes(true)) > setup.ParameterLimit();
}

void RoundBuilder::CheckParameters() const {
  const auto arrays = std::ranges::count(plan_.buffers, BufferUse::Kind::kArray, &BufferUse::kind);
  if (arrays + plan_.uniforms.size() > kMostTerms)
    throw InputError(fmt::format("the expressions need over {} distinct parameters and arrays at once", kMostTerms));
  // PoCL's CPU device reports the least that OpenCL allows, but passes arguments in memory, and takes any number.
  const bool takes_any = setup.device.IsPocl() && setup.device.type == DeviceType::kCpu;
  if (!HasTooManyBuffers() || (takes_any && setup.tuning.max_parameter_bytes == 0)) return;
  throw InputError(fmt::format(
      "the expressions need so many arrays at once that a kernel's arguments take {} bytes, and {} allows {}",
      ParameterBytes(true), setup.device.name, setup.ParameterLimit()));
}

void RoundBuilder::DefineParameters() {
  CheckParameters();
  // Only the kernels say `restrict`: in an inlined function it leaves markers that Oclgrind cannot run.
  std::string parameters = "int variant, int part, uint draw, int rank, global const pair* only tables";
  std::string arguments = "variant, part, draw, rank, tables";
  const auto add = [&](std::string_view type, const std::string& name) {
    parameters += fmt::format(", {}{}", type, name);
    arguments += ", " + name;
  };
  for (const BufferUse& use : plan_.buffers) {
    // `restrict` would let a GPU compiler move loads across barriers.
    const bool may_alias =
        use.kind == BufferUse::Kind::kRegister || use.kind == BufferUse::Kind::kArray || setup.shape == Shape::kGpu;
    for (const std::string& name : use.pieces.ParameterNames(use.name))
      add(fmt::format("global {}* {}", use.type, may_alias ? "" : "only "), name);
    source.NotePieces(use.name, use.type, use.pieces, RanksIn(use));
  }
  plan_.packs_uniforms = !plan_.uniforms.empty() && ParameterBytes(false) > setup.ParameterLimit();
  if (plan_.packs_uniforms) add("global const real* only ", "uniforms");
  for (std::size_t i = 0; i < plan_.uniforms.size(); ++i) {
    const std::string name = fmt::format("uniform{}", i);
    plan_.packs_uniforms ? source.Define({{name, fmt::format("uniforms[{}]", i)}}) : add("real ", name);
  }
  source.Define({{"PARAMETERS_WITH(only)", parameters},
                 {"PARAMETERS", "PARAMETERS_WITH()"},
                 {"KERNEL_PARAMETERS", "PARAMETERS_WITH(restrict)"},
                 {"ARGUMENTS", arguments}});
}

}  // namespace nablacl::spectral
