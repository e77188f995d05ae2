#include "nablacl/fft/fft_c.h"

#include <algorithm>
#include <utility>

#include "c_api/calls.hpp"
#include "nablacl/fft/pruned_fft_plan.hpp"

struct nablacl_fft_plan {
  nablacl::FftPlan plan;
  cl::CommandQueue out_of_order_queue;  // null if the caller's queue is the backend's
};

struct nablacl_pruned_plan {
  nablacl::PrunedFftPlan plan;
  cl::CommandQueue out_of_order_queue;
};

namespace nablacl::c_api {
namespace {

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
  std::vector<int> axes;
  for (int axis = 0; axis < 3; ++axis) {
    if ((InRange(spec.axes, 7, "axes") >> axis & 1) != 0) axes.push_back(axis);
  }
  return {.shape = WithoutFinalZeros(spec.shape),
          .kind = static_cast<FftKind>(InRange(spec.kind, NABLACL_FFT_DST4, "kind")),
          .precision = PrecisionOf(spec.precision),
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

PrunedFftSpec Convert(const nablacl_pruned_spec& spec) {
  PrunedFftSpec converted{.shape = WithoutFinalZeros(spec.shape),
                          .real = spec.real != 0,
                          .precision = PrecisionOf(spec.precision),
                          .batch = std::max<std::size_t>(spec.batch, 1),
                          .band_distance = spec.band_distance};
  const std::size_t axes = converted.shape.size();
  for (std::size_t mode = 0; mode < spec.mode_count; ++mode)
    std::copy_n(NotNull(spec.modes, "modes") + mode * axes, axes, converted.modes.emplace_back().begin());
  return converted;
}

template <class Spec, class Plan>
int Create(cl_command_queue raw_queue, const Spec* spec, Plan** plan) {
  return Guard([&] {
    *NotNull(plan, "plan") = nullptr;
    const cl::CommandQueue queue(NotNull(raw_queue, "queue"), true);
    const FftWorkspace workspace =
        NotNull(spec, "spec")->workspace ? FftWorkspace(cl::Buffer(spec->workspace, true)) : FftWorkspace();
    if ((queue.getInfo<CL_QUEUE_PROPERTIES>() & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0) {
      *plan = new Plan{{OpenclBackend(queue), Convert(*spec), workspace}};
    } else {
      const OpenclBackend backend(queue.getInfo<CL_QUEUE_CONTEXT>()(), queue.getInfo<CL_QUEUE_DEVICE>()());
      *plan = new Plan{{backend, Convert(*spec), workspace}, queue};
    }
  });
}

/// Calls `run(input, output, call)`.
template <class Plan, class Action>
int Run(const Plan* plan, cl_mem input, cl_mem output, const nablacl_fft_call* given, const Action& run) {
  return Guard([&] {
    const nablacl_fft_call raw = given != nullptr ? *given : nablacl_fft_call{};
    cl::Event done;
    FftCall call{NotNull(plan, "plan")->out_of_order_queue, {}, raw.done != nullptr ? &done : nullptr};
    if (raw.queue != nullptr) call.queue = cl::CommandQueue(raw.queue, true);
    for (std::size_t i = 0; i < raw.wait_count; ++i)
      call.wait_for.emplace_back(NotNull(raw.wait_for, "wait_for")[i], true);
    run(FftBuffer::Split({input, raw.input_offset}, {raw.input_imaginary, raw.input_imaginary_offset}),
        FftBuffer::Split({output, raw.output_offset}, {raw.output_imaginary, raw.output_imaginary_offset}), call);
    if (raw.done != nullptr) *raw.done = std::exchange(done(), nullptr);
  });
}

}  // namespace
}  // namespace nablacl::c_api

using namespace nablacl::c_api;
using nablacl::FftPlan;

int nablacl_fft_create(cl_command_queue queue, const nablacl_fft_spec* spec, nablacl_fft_plan** plan) {
  return Create(queue, spec, plan);
}

int nablacl_fft_forward(const nablacl_fft_plan* plan, cl_mem signal, cl_mem spectrum, const nablacl_fft_call* call) {
  return Run(plan, signal, spectrum, call,
             [&](const auto& in, const auto& out, const auto& how) { plan->plan.Forward(in, out, how); });
}

int nablacl_fft_inverse(const nablacl_fft_plan* plan, cl_mem spectrum, cl_mem signal, const nablacl_fft_call* call) {
  return Run(plan, spectrum, signal, call,
             [&](const auto& in, const auto& out, const auto& how) { plan->plan.Inverse(in, out, how); });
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

int nablacl_pruned_create(cl_command_queue queue, const nablacl_pruned_spec* spec, nablacl_pruned_plan** plan) {
  return Create(queue, spec, plan);
}

int nablacl_pruned_to_points(const nablacl_pruned_plan* plan, cl_mem coefficients, cl_mem boxes, size_t bands,
                             const nablacl_fft_call* call) {
  return Run(plan, coefficients, boxes, call,
             [&](const auto& in, const auto& out, const auto& how) { plan->plan.ToPoints(in, out, bands, how); });
}

int nablacl_pruned_to_modes(const nablacl_pruned_plan* plan, cl_mem boxes, cl_mem coefficients, size_t bands,
                            const nablacl_fft_call* call) {
  return Run(plan, boxes, coefficients, call,
             [&](const auto& in, const auto& out, const auto& how) { plan->plan.ToModes(in, out, bands, how); });
}

int nablacl_pruned_apply_potential(const nablacl_pruned_plan* plan, cl_mem potential, cl_mem input, cl_mem output,
                                   size_t bands, const nablacl_fft_call* call) {
  return Run(plan, input, output, call, [&](const auto& in, const auto& out, const auto& how) {
    plan->plan.ApplyPotential(potential, in, out, bands, how);
  });
}

int nablacl_pruned_add_density(const nablacl_pruned_plan* plan, const double* weights, cl_mem coefficients,
                               cl_mem density, size_t bands, const nablacl_fft_call* call) {
  return Run(plan, coefficients, density, call, [&](const auto& in, const auto& out, const auto& how) {
    plan->plan.AddDensity({NotNull(weights, "weights"), bands}, in, out, how);
  });
}

size_t nablacl_pruned_workspace_bytes(const nablacl_pruned_plan* plan) {
  return plan != nullptr ? plan->plan.WorkspaceBytes() : 0;
}

void nablacl_pruned_destroy(nablacl_pruned_plan* plan) { delete plan; }
