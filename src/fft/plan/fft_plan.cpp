#include "nablacl/fft/fft_plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "fft/plan/call.hpp"
#include "fft/plan/compiled_plan.hpp"

namespace nablacl {

using fft::kSignal;
using fft::kSpectrum;

FftPlan::FftPlan(const OpenclBackend& backend, const FftSpec& spec, const FftWorkspace& workspace)
    : backend_(backend), compiled_(fft::CompiledPlan::Get(backend, spec)), workspace_(workspace) {}

void FftPlan::Forward(const FftBuffer& signal, const FftBuffer& spectrum, const FftCall& call) const {
  Run(/*inverse=*/false, signal, spectrum, call);
}

void FftPlan::Inverse(const FftBuffer& spectrum, const FftBuffer& signal, const FftCall& call) const {
  Run(/*inverse=*/true, spectrum, signal, call);
}

void FftPlan::Run(bool inverse, const FftBuffer& input, const FftBuffer& output, const FftCall& call) const {
  fft::RunAsCalled(backend_, call, [&](fft::Chain& chain) {
    compiled_->Run(backend_, chain, inverse ? kSpectrum : kSignal, input, output, workspace_);
  });
}

void FftPlan::RunOnHost(bool inverse, const HostView& input, const HostView& output, void* destination) const {
  const fft::Side from = inverse ? kSpectrum : kSignal;
  const fft::Side to = Other(from);
  const fft::OperandRules& rules = compiled_->Rules();
  for (const auto& [side, view] : {std::pair(from, input), std::pair(to, output)}) {
    if (rules.GetGeometry().split[side]) throw InputError("a split layout cannot be transformed from host arrays");
    rules.CheckType(side, view.type);
    if (view.bytes < rules.Bytes(side)) {
      throw InputError(fmt::format("the FFT's {} is too small: it needs {} bytes, and the host array has {}",
                                   NameOf(side), rules.Bytes(side), view.bytes));
    }
  }
  const std::span<const char> source(static_cast<const char*>(input.data), rules.Bytes(from));
  const std::span<char> result(static_cast<char*>(destination), rules.Bytes(to));

  fft::Geometry dense = rules.GetGeometry();
  dense.MakeDense(to, /*padded=*/false);
  const bool has_gaps = dense.Bytes(to) != result.size();
  const bool shared = Spec().in_place || (rules.MayShare() && !has_gaps);
  const Buffer<char> first(
      backend_.Allocate("fft host call", shared ? std::max(source.size(), result.size()) : source.size()));
  const Buffer<char> second = shared ? first : Buffer<char>(backend_.Allocate("fft host call", result.size()));
  if (has_gaps) backend_.Write(second, result, 0);
  backend_.Write(first, source, 0);
  Run(inverse, first(), second(), {});
  backend_.ReadInto(second, result, 0);
}

const FftSpec& FftPlan::Spec() const { return compiled_->Spec(); }
std::size_t FftPlan::SignalBytes() const { return compiled_->Rules().Bytes(kSignal); }
std::size_t FftPlan::SpectrumBytes() const { return compiled_->Rules().Bytes(kSpectrum); }
FftProvider FftPlan::Provider() const { return compiled_->ProviderId(); }
const std::string& FftPlan::ProviderVersion() const { return compiled_->Version(); }
const std::string& FftPlan::ProviderReason() const { return compiled_->Reason(); }

std::size_t FftPlan::WorkspaceBytes() const {
  return std::max(compiled_->MainRoute().WorkspaceBytes(kSignal), compiled_->MainRoute().WorkspaceBytes(kSpectrum));
}

std::vector<VkfftSettings> FftPlan::Settings() const {
  std::vector<VkfftSettings> settings;
  for (const auto& transform : compiled_->MainRoute().Transforms()) {
    if (transform->settings) settings.push_back(*transform->settings);
  }
  return settings;
}

std::vector<std::string> FftPlan::KernelSources() const {
  std::vector<std::string> sources;
  for (const auto& transform : compiled_->MainRoute().Transforms()) {
    sources.insert(sources.end(), transform->sources.begin(), transform->sources.end());
  }
  return sources;
}

}  // namespace nablacl
