#include "fft/providers/test_bed.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/timing.hpp"
#include "fft/templates.hpp"

namespace nablacl::fft {
namespace {

constexpr std::size_t kCheckGroup = 64;

std::size_t LargerSide(const Geometry& geometry) {
  return std::max(geometry.Bytes(kSignal), geometry.Bytes(kSpectrum));
}

}  // namespace

TestBed::TestBed(const OpenclBackend& backend, const Geometry& geometry)
    : backend_(OnPlanningQueue(backend)), geometry_(geometry), wrong_(backend.Allocate("fft check", sizeof(cl_int))) {
  kernel_ = CompileTemplate(backend, "fft/known_answer.cl", {{"REAL", OpenclTypeOf(geometry.precision)}})
                .CreateKernel("fft_known_answer");
  arrays_[kSignal] = backend.Allocate("fft check", LargerSide(geometry));
  arrays_[kSpectrum] =
      geometry.SidesCoincide() ? arrays_[kSignal] : backend.Allocate("fft check", LargerSide(geometry));
}

Geometry TestBed::Affordable(const OpenclBackend& backend, Geometry geometry, std::size_t most_bytes) {
  // A CPU takes seconds to check a gigabyte. The cap for GPUs keeps the kernel's indices within 32 bits.
  const std::size_t cap = backend.Info().IsGpu() ? std::size_t{1} << 32 : std::size_t{1} << 27;
  const std::size_t free = backend.MemoryLimit() - std::min(backend.MemoryInUse(), backend.MemoryLimit());
  const std::size_t limit = std::clamp<std::size_t>(free / 16, 1 << 16, std::min(cap, most_bytes));
  while (LargerSide(geometry) > limit) {
    const bool padded = geometry.SidesCoincide();
    // Fewer lines first, as shorter ones would take other kernels.
    Axis& axis = *std::ranges::max_element(geometry.axes, {}, [](const Axis& candidate) {
      return std::pair(!candidate.IsTransformed() && candidate.length > 3, candidate.length);
    });
    axis.length = axis.IsTransformed() ? std::bit_floor(axis.length - 1) : axis.length / 2;
    geometry.MakeDense(kSignal, padded);
    geometry.MakeDense(kSpectrum, padded);
  }
  return geometry;
}

void TestBed::Check(const Transform& transform, std::string_view provider) {
  double round_trip = 1;
  for (const Axis& axis : geometry_.axes) {
    if (axis.IsTransformed()) round_trip *= RoundTripFactor(geometry_.kind, axis.length);
  }
  const bool permuted = transform.settings && !transform.settings->reorder_four_step;
  backend_.Fill(wrong_, 0);
  Visit(kSignal, 0);
  Run(transform, kSignal);
  if (permuted) {
    round_trip *= geometry_.scale[kSignal];
  } else {
    Visit(kSpectrum, 1 / geometry_.scale[kSignal]);
    Visit(kSpectrum, 0);
  }
  // All bits set is a NaN, so the signal of the first run cannot pass for a result.
  if (!geometry_.SidesCoincide()) backend_.Fill(Buffer<cl_short>(arrays_[kSignal]), -1);
  Run(transform, kSpectrum);
  Visit(kSignal, 1 / (round_trip * geometry_.scale[kSpectrum]));
  if (backend_.Read(wrong_)[0] != 0)
    throw Refusal(fmt::format("{} fails a known-answer check on this device", provider));
}

double TestBed::Seconds(const Transform& transform) {
  const auto round_trips = [&](int repeats) {
    for (int i = 0; i < repeats; ++i) {
      Run(transform, kSignal);
      Run(transform, kSpectrum);
    }
    backend_.Finish();
  };
  constexpr double kSampleSeconds = 0.001;
  return LeastSeconds(kSampleSeconds, round_trips) / 2;
}

void TestBed::Run(const Transform& transform, Side from) {
  if (scratch_.Bytes() < transform.scratch_bytes) {
    scratch_ = {};
    scratch_ = backend_.Allocate("fft check", transform.scratch_bytes);
  }
  Chain chain(backend_.Queue()(), /*out_of_order=*/false);
  transform.Run(chain, from, {{{arrays_[from]()}, {arrays_[Other(from)]()}, {scratch_()}, {arrays_[from]()}}});
}

void TestBed::Visit(Side side, double factor) {
  cl_int4 roles{};
  cl_uint4 lengths{};
  cl_uint4 counts{};
  cl_ulong4 strides{};
  std::size_t items = 1;
  for (std::size_t a = 0; a < Geometry::kMaxAxes; ++a) {
    const Axis axis = a < geometry_.axes.size() ? geometry_.axes[a] : Axis();
    roles.s[a] = static_cast<cl_int>(axis.role);
    lengths.s[a] = axis.length;
    counts.s[a] = axis.LengthIn(side);
    strides.s[a] = axis.stride[side];
    items *= counts.s[a];
  }
  unsigned index = 0;
  const auto set = [&](const auto&... values) { (kernel_.SetArgument(index++, values), ...); };
  set(arrays_[side], cl_int{geometry_.IsComplex(side) ? 2 : 1}, static_cast<cl_int>(side),
      static_cast<cl_int>(geometry_.kind), roles, lengths, counts, strides);
  geometry_.precision == Precision::kDouble ? set(factor) : set(static_cast<float>(factor));
  set(wrong_);
  const std::size_t global = (items + kCheckGroup - 1) / kCheckGroup * kCheckGroup;
  Chain(backend_.Queue()(), /*out_of_order=*/false).Launch("fft check", kernel_.Handle()(), 1, &global, &kCheckGroup);
}

}  // namespace nablacl::fft
