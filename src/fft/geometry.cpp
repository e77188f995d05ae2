#include "fft/geometry.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "nablacl/core/error.hpp"

namespace nablacl::fft {
namespace {

// Far above any device's memory, and low enough that sums and byte counts cannot overflow.
constexpr std::size_t kMaxElements = std::size_t{1} << 48;

std::size_t CheckedProduct(std::size_t a, std::size_t b) {
  if (b != 0 && a > kMaxElements / b) {
    throw InputError("the FFT's size overflows: its shape, batch and strides span more than 2^48 elements");
  }
  return a * b;
}

// The last axis of the shape comes first, and the batch last.
std::vector<Axis> ListAxes(const FftSpec& spec) {
  const int rank = static_cast<int>(spec.shape.size());
  if (rank < 1 || rank > 3) throw InputError(fmt::format("an FFT's shape has 1 to 3 axes, not {}", rank));
  if (std::ranges::count(spec.shape, 0) > 0) throw InputError("an FFT's shape cannot hold a length of 0");
  if (spec.batch == 0) throw InputError("an FFT's batch cannot be 0");

  std::vector<Axis> axes;
  std::size_t count = spec.batch;
  for (int i = rank - 1; i >= 0; --i) {
    axes.push_back({spec.shape[i], spec.axes.empty() ? Role::kTransformed : Role::kIndependent});
    count = CheckedProduct(count, spec.shape[i]);
  }
  axes.push_back({spec.batch});

  Axis* last_listed = axes.data();
  for (const int index : spec.axes) {
    if (index < -rank || index >= rank) {
      throw InputError(fmt::format("axis {} is out of range for a shape with {} axes", index, rank));
    }
    last_listed = &axes[rank - 1 - (index + rank) % rank];
    if (last_listed->IsTransformed()) throw InputError(fmt::format("axis {} is listed twice", index));
    last_listed->role = Role::kTransformed;
  }
  if (spec.kind == FftKind::kReal) last_listed->role = Role::kHalved;
  return axes;
}

void CheckNoOverlap(std::vector<Axis> axes, Side side) {
  std::ranges::sort(axes, {}, [&](const Axis& axis) { return axis.stride[side]; });
  std::size_t extent = 1;
  for (const Axis& axis : axes) {
    if (axis.LengthIn(side) == 1) continue;
    if (axis.stride[side] < extent) {
      throw InputError(fmt::format("the {}'s elements overlap: a stride or batch distance of {} must be at least {}",
                                   NameOf(side), axis.stride[side], extent));
    }
    extent += CheckedProduct(axis.stride[side], axis.LengthIn(side) - 1);
  }
}

void ApplyLayout(Geometry& geometry, Side side, const FftLayout& layout, bool in_place) {
  if (layout.split && !geometry.IsComplex(side)) {
    throw InputError(
        fmt::format("the {} of a {} transform is real, so it cannot be split", NameOf(side), NameOf(geometry.kind)));
  }
  geometry.split[side] = layout.split;
  geometry.MakeDense(side, in_place);

  const std::size_t rank = geometry.axes.size() - 1;
  std::size_t& distance = geometry.axes.back().stride[side];
  if (!layout.strides.empty()) {
    if (layout.strides.size() != rank) {
      throw InputError(
          fmt::format("the {} has {} strides for a shape with {} axes", NameOf(side), layout.strides.size(), rank));
    }
    distance = 1;
    for (std::size_t i = 0; i < rank; ++i) {
      Axis& axis = geometry.axes[i];
      axis.stride[side] = layout.strides[rank - 1 - i];
      const bool padded = in_place && side == kSignal && axis.role == Role::kHalved;
      const std::size_t length = padded ? 2 * axis.LengthIn(kSpectrum) : axis.LengthIn(side);
      distance = std::max(distance, CheckedProduct(axis.stride[side], length));
    }
  }
  if (layout.batch_distance != 0) distance = layout.batch_distance;
  CheckNoOverlap(geometry.axes, side);
}

// An unscaled transform of one point multiplies it by this.
double SinglePointFactor(FftKind kind, Side from) {
  switch (kind) {
    case FftKind::kDct2:
    case FftKind::kDst2: return from == kSignal ? 2 : 1;
    case FftKind::kDct3:
    case FftKind::kDst3: return from == kSignal ? 1 : 2;
    default: return std::sqrt(RoundTripFactor(kind, 1));
  }
}

double ScaleOf(const FftSpec& spec, const std::vector<Axis>& axes, Side from) {
  double scale = from == kSignal ? spec.forward_factor : spec.inverse_factor;
  if (!std::isfinite(scale)) throw InputError("an FFT's scale factors must be finite");
  const bool orthonormal = spec.scaling == FftScaling::kOrthonormal;
  double round_trip = 1;
  for (const Axis& axis : axes) {
    if (!axis.IsTransformed()) continue;
    if (axis.length == 1) {
      if (spec.kind == FftKind::kDct1) throw InputError("a DCT-I needs at least 2 points along each axis");
      if (orthonormal) continue;
      scale *= SinglePointFactor(spec.kind, from);
    }
    round_trip *= RoundTripFactor(spec.kind, axis.length);
  }
  if (orthonormal) return scale / std::sqrt(round_trip);
  return spec.scaling == (from == kSignal ? FftScaling::kForward : FftScaling::kBackward) ? scale / round_trip : scale;
}

}  // namespace

std::size_t Geometry::Bytes(Side side) const {
  std::size_t extent = 1;
  for (const Axis& axis : axes) extent += (axis.LengthIn(side) - 1) * axis.stride[side];
  return extent * ElementBytes(side);
}

bool Geometry::SidesCoincide() const {
  return split[kSignal] == split[kSpectrum] && std::ranges::all_of(axes, [&](const Axis& axis) {
           if (axis.role == Role::kHalved) return axis.stride[kSignal] == 1 && axis.stride[kSpectrum] == 1;
           return axis.stride[kSignal] * ElementBytes(kSignal) == axis.stride[kSpectrum] * ElementBytes(kSpectrum);
         });
}

void Geometry::MakeDense(Side side, bool padded) {
  std::size_t stride = 1;
  for (Axis& axis : axes) {
    axis.stride[side] = stride;
    const bool pad = padded && side == kSignal && axis.role == Role::kHalved;
    stride *= pad ? 2 * axis.LengthIn(kSpectrum) : axis.LengthIn(side);
  }
}

std::string Geometry::Key() const {
  std::string key = fmt::format("{} {} split {} scale {}", NameOf(kind), NameOf(precision), fmt::join(split, ","),
                                fmt::join(scale, ","));
  for (const Axis& axis : axes) {
    key += fmt::format(" [{} {} {}]", axis.length, static_cast<int>(axis.role), fmt::join(axis.stride, ","));
  }
  return key;
}

Geometry Resolve(const FftSpec& spec) {
  Geometry geometry{spec.kind, spec.precision, ListAxes(spec)};
  ApplyLayout(geometry, kSignal, spec.signal, spec.in_place);
  ApplyLayout(geometry, kSpectrum, spec.spectrum, spec.in_place);
  geometry.scale = {ScaleOf(spec, geometry.axes, kSignal), ScaleOf(spec, geometry.axes, kSpectrum)};
  std::erase_if(geometry.axes, [](const Axis& axis) { return axis.length == 1; });
  return geometry;
}

double RoundTripFactor(FftKind kind, std::size_t length) {
  const auto n = static_cast<double>(length);
  if (kind == FftKind::kComplex || kind == FftKind::kReal) return n;
  return 2 * (kind == FftKind::kDct1 ? n - 1 : kind == FftKind::kDst1 ? n + 1 : n);
}

}  // namespace nablacl::fft
