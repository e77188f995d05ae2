#include <algorithm>

#include "fft/plan/compiled_plan.hpp"
#include "nablacl/fft/fft_plan.hpp"

namespace nablacl {

std::size_t MaxFftBatch(const OpenclBackend& backend, FftSpec spec) {
  using fft::kSignal;
  using fft::kSpectrum;
  const std::size_t largest_buffer = backend.Info().max_allocation_bytes;
  spec.batch = 1;
  const fft::Geometry single = fft::Resolve(spec);
  if (std::max(single.Bytes(kSignal), single.Bytes(kSpectrum)) > largest_buffer) return 0;

  // The workspace grows no faster than the batch. The tables do not grow, and some scratch stops growing.
  std::size_t workspace_each = FftPlan(backend, spec).WorkspaceBytes(), bound = 0;
  std::size_t taken = backend.MemoryInUse();
  const auto plan = fft::CompiledPlan::Get(backend, spec);
  for (const auto& transform : plan->MainRoute().Transforms()) {
    taken += transform->table_bytes;
    bound = std::max(bound, transform->most_scratch_bytes);
  }
  // Scratch starts on a page of its own, after the plan's copies of its arrays.
  if (bound > 0) workspace_each = plan->MainRoute().ArrayBytes();
  taken += bound > 0 ? bound + fft::Route::kAlignment : 0;
  const std::size_t free = backend.MemoryLimit() - std::min(taken, backend.MemoryLimit());
  const auto fits = [&](std::size_t batch) {
    spec.batch = batch;
    try {
      const fft::Geometry geometry = fft::Resolve(spec);
      const std::size_t workspace = workspace_each * batch;
      const std::size_t signal = geometry.Bytes(kSignal) * (geometry.split[kSignal] ? 2 : 1);
      const std::size_t spectrum = geometry.Bytes(kSpectrum) * (geometry.split[kSpectrum] ? 2 : 1);
      return std::max({geometry.Bytes(kSignal), geometry.Bytes(kSpectrum), workspace}) <= largest_buffer &&
             workspace + (spec.in_place ? std::max(signal, spectrum) : signal + spectrum) <= free;
    } catch (const InputError&) {
      return false;  // the strides leave no room for so many
    }
  };
  std::size_t low = 0;
  std::size_t high = largest_buffer / std::max<std::size_t>(workspace_each, 1) + 1;
  while (high - low > 1) {
    const std::size_t middle = low + (high - low) / 2;
    (fits(middle) ? low : high) = middle;
  }
  return low;
}

}  // namespace nablacl
