#pragma once

#include <cstddef>
#include <iterator>
#include <memory>
#include <string>
#include <type_traits>
#include <vector>

#include "nablacl/backend/opencl_backend.hpp"
#include "nablacl/fft/fft_buffer.hpp"
#include "nablacl/fft/fft_spec.hpp"
#include "nablacl/fft/fft_workspace.hpp"

namespace nablacl {

namespace fft {
class CompiledPlan;
}

/// Where and when a transform runs.
struct FftCall {
  cl::CommandQueue queue;  ///< Any queue of the plan's context and device. The default is the backend's.
  std::vector<cl::Event> wait_for;
  cl::Event* done = nullptr;  ///< Receives an event that finishes with the transform.
};

/// A transform and its inverse, with NumPy's conventions. Plans of one specification share their kernels through the
/// backend's cache. Calls check their buffers, enqueue and return; several threads may make them at once.
class FftPlan {
 public:
  FftPlan(const OpenclBackend& backend, const FftSpec& spec, const FftWorkspace& workspace = {});

  // Declared so that a move copies, and no handle is ever empty.
  FftPlan(const FftPlan&) = default;
  FftPlan& operator=(const FftPlan&) = default;

  void Forward(const FftBuffer& signal, const FftBuffer& spectrum, const FftCall& call = {}) const;
  void Inverse(const FftBuffer& spectrum, const FftBuffer& signal, const FftCall& call = {}) const;

  /// In place. A real transform, or one between different layouts, needs a plan with `in_place` set.
  void Forward(const FftBuffer& data) const { Forward(data, data); }
  void Inverse(const FftBuffer& data) const { Inverse(data, data); }

  /// Uploads, transforms, downloads and waits. Each array is a vector, a span or the like, in the plan's layout.
  template <class Signal, class Spectrum>
  void ForwardOnHost(const Signal& signal, Spectrum&& spectrum) const {
    RunOnHost(/*inverse=*/false, ViewOf(signal), ViewOf(spectrum), std::data(spectrum));
  }
  template <class Spectrum, class Signal>
  void InverseOnHost(const Spectrum& spectrum, Signal&& signal) const {
    RunOnHost(/*inverse=*/true, ViewOf(spectrum), ViewOf(signal), std::data(signal));
  }

  const FftSpec& Spec() const;
  /// What a buffer must hold from its offset on: for a split layout, each of the two.
  std::size_t SignalBytes() const;
  std::size_t SpectrumBytes() const;
  /// On a GPU, zero for most plans.
  std::size_t WorkspaceBytes() const;

  FftProvider Provider() const;
  /// "1.3.4".
  const std::string& ProviderVersion() const;
  /// Why the plan has this provider.
  const std::string& ProviderReason() const;
  /// The settings of each of VkFFT's passes, after defaults and tuning.
  std::vector<VkfftSettings> Settings() const;
  /// The OpenCL C of VkFFT's kernels, if `vkfft.keep_source` was set.
  std::vector<std::string> KernelSources() const;

 private:
  struct HostView {
    const void* data;
    std::size_t bytes;
    ElementType type;
  };

  template <class Array>
  static HostView ViewOf(const Array& array) {
    using T = std::remove_cvref_t<decltype(*std::data(array))>;
    return {std::data(array), std::size(array) * sizeof(T), ElementTypeOf<T>()};
  }

  void Run(bool inverse, const FftBuffer& input, const FftBuffer& output, const FftCall& call) const;
  void RunOnHost(bool inverse, const HostView& input, const HostView& output, void* destination) const;

  OpenclBackend backend_;
  std::shared_ptr<const fft::CompiledPlan> compiled_;
  FftWorkspace workspace_;
};

/// The largest `batch` for which the arrays and the workspace of `spec` fit the device's free memory. It may be 0.
std::size_t MaxFftBatch(const OpenclBackend& backend, FftSpec spec);

/// Each backend keeps its most recently requested plans, 32 unless this is called. Dropping one from the cache does no
/// harm to an FftPlan that uses it, nor to work in flight.
void SetFftCacheCapacity(const OpenclBackend& backend, std::size_t plans);
void ReleaseFftPlans(const OpenclBackend& backend);

struct FftCacheStatistics {
  std::size_t plans = 0;
  std::size_t hits = 0;
  std::size_t misses = 0;
};
FftCacheStatistics GetFftCacheStatistics(const OpenclBackend& backend);

}  // namespace nablacl
