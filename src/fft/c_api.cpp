#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "nablacl/fft/fft_c.h"
#include "nablacl/fft/fft_plan.hpp"

struct nablacl_fft_plan {
  nablacl::FftPlan plan;
  cl::CommandQueue out_of_order_queue;  // null if the caller's queue is the backend's
};

namespace nablacl {
namespace {

// Of fixed size, so that recording an error cannot throw.
thread_local std::array<char, 4096> last_error = {};

int Fail(int status, const char* message) noexcept {
  std::strncpy(last_error.data(), message, last_error.size() - 1);
  return status;
}

template <class Action>
int Guard(const Action& action) noexcept {
  try {
    action();
    return NABLACL_SUCCESS;
  } catch (const InputError& error) {
    return Fail(NABLACL_BAD_INPUT, error.what());
  } catch (const std::exception& error) {
    return Fail(NABLACL_FAILURE, error.what());
  } catch (...) {
    return Fail(NABLACL_FAILURE, "unknown failure");
  }
}

template <class T>
T* NotNull(T* pointer, std::string_view name) {
  if (pointer == nullptr) throw InputError(fmt::format("`{}` is NULL", name));
  return pointer;
}

int InRange(int value, int last, std::string_view name) {
  if (value < 0 || value > last) throw InputError(fmt::format("`{}` must be from 0 to {}, not {}", name, last, value));
  return value;
}

std::vector<std::size_t> WithoutFinalZeros(const std::size_t (&values)[3]) {
  std::vector<std::size_t> result(values, values + 3);
  while (!result.empty() && result.back() == 0) result.pop_back();
  return result;
}

FftLayout Convert(const nablacl_fft_layout& layout) {
  return {WithoutFinalZeros(layout.strides), layout.batch_distance, layout.split != 0};
}

VkfftSettings Convert(const nablacl_vkfft_settings& s) {
  return {s.coalesced_memory, s.shared_banks,
          s.aim_threads,      s.warp_size,
          s.use_lut,          s.use_lut_four_step,
          s.register_boost,   s.bandwidth_boost,
          s.grouped_batch,    s.max_rader_prime,
          s.local_memory,     s.max_registers,
          s.half_length,      s.skip_four_step_reorder == 0};
}

FftSpec Convert(const nablacl_fft_spec& spec) {
  constexpr std::array kPrecisions = {Precision::kDouble, Precision::kSingle, Precision::kHalf};
  std::vector<int> axes;
  for (int axis = 0; axis < 3; ++axis) {
    if ((InRange(spec.axes, 7, "axes") >> axis & 1) != 0) axes.push_back(axis);
  }
  return {.shape = WithoutFinalZeros(spec.shape),
          .kind = static_cast<FftKind>(InRange(spec.kind, NABLACL_FFT_DST4, "kind")),
          .precision = kPrecisions.at(InRange(spec.precision, NABLACL_FFT_HALF, "precision")),
          .batch = std::max<std::size_t>(spec.batch, 1),
          .axes = axes,
          .scaling = static_cast<FftScaling>(InRange(spec.scaling, NABLACL_FFT_SCALE_FORWARD, "scaling")),
          .forward_factor = spec.forward_factor == 0 ? 1 : spec.forward_factor,
          .inverse_factor = spec.inverse_factor == 0 ? 1 : spec.inverse_factor,
          .signal = Convert(spec.signal),
          .spectrum = Convert(spec.spectrum),
          .in_place = spec.in_place != 0,
          .keep_input = spec.overwrite_input == 0,
          .provider = static_cast<FftProvider>(InRange(spec.provider, NABLACL_FFT_NATIVE, "provider")),
          .tune = spec.tune != 0,
          .vkfft = Convert(spec.vkfft)};
}

nablacl_fft_plan* Create(const cl::CommandQueue& queue, const nablacl_fft_spec& spec) {
  const FftWorkspace workspace = spec.workspace ? FftWorkspace(cl::Buffer(spec.workspace, true)) : FftWorkspace();
  if ((queue.getInfo<CL_QUEUE_PROPERTIES>() & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0) {
    return new nablacl_fft_plan{{OpenclBackend(queue), Convert(spec), workspace}};
  }
  const OpenclBackend backend(queue.getInfo<CL_QUEUE_CONTEXT>()(), queue.getInfo<CL_QUEUE_DEVICE>()());
  return new nablacl_fft_plan{{backend, Convert(spec), workspace}, queue};
}

using Direction = void (FftPlan::*)(const FftBuffer&, const FftBuffer&, const FftCall&) const;

int Run(Direction direction, const nablacl_fft_plan* plan, cl_mem input, cl_mem output, const nablacl_fft_call* given) {
  return Guard([&] {
    const nablacl_fft_call raw = given != nullptr ? *given : nablacl_fft_call{};
    cl::Event done;
    FftCall call{NotNull(plan, "plan")->out_of_order_queue, {}, raw.done != nullptr ? &done : nullptr};
    if (raw.queue != nullptr) call.queue = cl::CommandQueue(raw.queue, true);
    for (std::size_t i = 0; i < raw.wait_count; ++i)
      call.wait_for.emplace_back(NotNull(raw.wait_for, "wait_for")[i], true);
    (plan->plan.*direction)(
        FftBuffer::Split({input, raw.input_offset}, {raw.input_imaginary, raw.input_imaginary_offset}),
        FftBuffer::Split({output, raw.output_offset}, {raw.output_imaginary, raw.output_imaginary_offset}), call);
    if (raw.done != nullptr) *raw.done = std::exchange(done(), nullptr);
  });
}

}  // namespace
}  // namespace nablacl

using nablacl::FftPlan;
using nablacl::Guard;
using nablacl::NotNull;

int nablacl_fft_create(cl_command_queue queue, const nablacl_fft_spec* spec, nablacl_fft_plan** plan) {
  return Guard([&] {
    *NotNull(plan, "plan") = nullptr;
    *plan = nablacl::Create(cl::CommandQueue(NotNull(queue, "queue"), true), *NotNull(spec, "spec"));
  });
}

int nablacl_fft_forward(const nablacl_fft_plan* plan, cl_mem signal, cl_mem spectrum, const nablacl_fft_call* call) {
  return nablacl::Run(&FftPlan::Forward, plan, signal, spectrum, call);
}

int nablacl_fft_inverse(const nablacl_fft_plan* plan, cl_mem spectrum, cl_mem signal, const nablacl_fft_call* call) {
  return nablacl::Run(&FftPlan::Inverse, plan, spectrum, signal, call);
}

int nablacl_fft_get_info(const nablacl_fft_plan* plan, nablacl_fft_info* info) {
  return Guard([&] {
    const FftPlan& p = NotNull(plan, "plan")->plan;
    *NotNull(info, "info") = {p.SignalBytes(),
                              p.SpectrumBytes(),
                              p.WorkspaceBytes(),
                              static_cast<int>(p.Provider()),
                              p.ProviderVersion().c_str(),
                              p.ProviderReason().c_str()};
  });
}

void nablacl_fft_destroy(nablacl_fft_plan* plan) { delete plan; }

size_t nablacl_fft_next_fast_size(size_t length) {
  size_t size = 0;
  Guard([&] { size = nablacl::NextFastSize(length); });
  return size;
}

const char* nablacl_last_error() { return nablacl::last_error.data(); }

const char* nablacl_version() { return NABLACL_VERSION; }
