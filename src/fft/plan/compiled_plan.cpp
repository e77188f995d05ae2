#include "fft/plan/compiled_plan.hpp"

#include <fmt/format.h>

#include "fft/plan/workspace_lease.hpp"
#include "nablacl/core/text.hpp"

namespace nablacl::fft {
namespace {

ArrayLocation LocationOf(const FftBuffer& buffer) {
  return {{buffer.Real().memory, buffer.Real().offset_bytes},
          {buffer.Imaginary().memory, buffer.Imaginary().offset_bytes}};
}

}  // namespace

CompiledPlan::CompiledPlan(const OpenclBackend& backend, const FftSpec& spec)
    : spec_(spec), rules_(spec, backend.Context()()) {
  CheckProviderSettings(spec);
  if (spec.precision == Precision::kDouble) backend.Info().Require(spec.precision);
  for (const Side side : {kSignal, kSpectrum}) {
    if (rules_.Bytes(side) <= backend.Info().max_allocation_bytes) continue;
    throw OutOfMemoryError(fmt::format("the FFT's {} takes {}, and the device's largest buffer is {}", NameOf(side),
                                       FormatBytes(static_cast<double>(rules_.Bytes(side))),
                                       FormatBytes(static_cast<double>(backend.Info().max_allocation_bytes))));
  }
  if (spec.provider == FftProvider::kAuto) {
    UseFirstThatServes(backend);
  } else {
    Use(backend, *ProvidersFor(spec.provider).front(), "the specification asks for it");
  }
}

void CompiledPlan::UseFirstThatServes(const OpenclBackend& backend) {
  std::string refusals;
  for (const Provider* provider : ProvidersFor(FftProvider::kAuto)) {
    if (!provider->Suits(backend.Info(), spec_)) continue;
    try {
      Use(backend, *provider,
          refusals.empty() ? "it is the first choice, and passes a known-answer check on this device" : refusals);
      if (!refusals.empty()) backend.Log(fmt::format("an FFT falls back to {}: {}", NameOf(provider->Id()), refusals));
      return;
    } catch (const Refusal& refusal) {
      refusals += fmt::format("{}{}", refusals.empty() ? "" : "; ", refusal.what());
    }
  }
  throw InputError("no provider can do this FFT: " + refusals);
}

void CompiledPlan::Use(const OpenclBackend& backend, const Provider& provider, std::string reason) {
  provider_ = &provider;
  reason_ = std::move(reason);
  version_ = provider.Version();
  route_.emplace(backend, spec_, provider, /*pack_signal=*/false);
}

void CompiledPlan::Run(const OpenclBackend& backend, Chain& chain, Side from, const FftBuffer& input,
                       const FftBuffer& output, const FftWorkspace& workspace) const {
  const std::lock_guard lock(mutex_);
  const Route* route = &*route_;
  const std::size_t signal_offset = (from == kSignal ? input : output).Real().offset_bytes;
  if (route->ReadsRealsInPairs() && signal_offset % (2 * BytesOf(spec_.precision)) != 0) {
    if (!unaligned_route_) unaligned_route_.emplace(backend, spec_, *provider_, /*pack_signal=*/true);
    route = &*unaligned_route_;
  }
  const std::size_t workspace_bytes = route->WorkspaceBytes(from);
  std::optional<WorkspaceLease> lease;
  if (workspace_bytes > 0) lease.emplace(workspace, backend, workspace_bytes, chain);
  cl_mem scratch = lease ? lease->Memory() : nullptr;
  rules_.Check(from, input, output, scratch, workspace_bytes);
  route->Run(chain, from, LocationOf(input), LocationOf(output), scratch);
}

}  // namespace nablacl::fft
