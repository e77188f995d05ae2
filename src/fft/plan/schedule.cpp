#include "fft/plan/schedule.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>

namespace nablacl::fft {
namespace {

// Whether passes along one axis can work on this side as it lies, with the axes in their present order.
bool SuitsAxisPasses(const Geometry& geometry, Side side) {
  return geometry.precision != Precision::kHalf && !geometry.split[side] && geometry.axes[0].stride[side] == 1 &&
         std::ranges::is_sorted(geometry.axes, {}, [&](const Axis& axis) { return axis.stride[side]; });
}

// Follows the strides of one side: that which saves more copies, else that which gives contiguous lines.
Geometry OrderForAxisPasses(const Geometry& geometry) {
  const auto like = [&](Side side) {
    Geometry ordered = geometry;
    std::ranges::sort(ordered.axes, {},
                      [&](const Axis& axis) { return std::pair(axis.role != Role::kHalved, axis.stride[side]); });
    return ordered;
  };
  return std::max(like(kSpectrum), like(kSignal), [](const Geometry& a, const Geometry& b) {
    const auto merit = [](const Geometry& g) {
      return std::pair(SuitsAxisPasses(g, kSignal) + SuitsAxisPasses(g, kSpectrum), g.axes[0].IsTransformed());
    };
    return merit(a) < merit(b);
  });
}

// Joins neighbouring axes that the pass leaves alone. Long rows keep a GPU's accesses aligned whatever the shape.
void JoinAxes(Geometry& pass) {
  std::vector<Axis>& axes = pass.axes;
  for (std::size_t i = 0; i + 1 < axes.size();) {
    Axis& inner = axes[i];
    const Axis& outer = axes[i + 1];
    // VkFFT pairs neighbouring real lines, which must not come from different members of a batch.
    const bool mixes_batch = pass.kind != FftKind::kComplex && i == 1 && inner.role == Role::kCoupled &&
                             outer.role == Role::kIndependent && inner.length % 2 == 1;
    if (inner.IsTransformed() || outer.IsTransformed() || mixes_batch ||
        outer.stride != std::array{inner.stride[kSignal] * inner.length, inner.stride[kSpectrum] * inner.length}) {
      ++i;
    } else {
      inner.length *= outer.length;
      axes.erase(axes.begin() + static_cast<std::ptrdiff_t>(i) + 1);
    }
  }
}

// An orthonormal sine or cosine transform weights the points that lie on a wall: the first, the last or both.
std::array<bool, 2> EndsOnWalls(FftKind kind, Side side) {
  const bool both = kind == FftKind::kDct1;
  return {both || kind == (side == kSignal ? FftKind::kDct3 : FftKind::kDct2),
          both || kind == (side == kSignal ? FftKind::kDst3 : FftKind::kDst2)};
}

class Scheduler {
 public:
  Scheduler(const FftSpec& spec, PassForm form, Side from, bool pack_signal)
      : spec_(spec), user_(Resolve(spec)), from_(from), to_(Other(from)) {
    has_passes_ = std::ranges::any_of(user_.axes, &Axis::IsTransformed);
    by_axis_ = form == PassForm::kOneAxis && has_passes_;
    if (by_axis_) {
      user_ = OrderForAxisPasses(user_);
    } else {
      std::stable_partition(user_.axes.begin(), user_.axes.end(), std::mem_fn(&Axis::IsTransformed));
    }
    // A pass over a whole array is complex: clFFT's real transforms mishandle spectra that are not quite Hermitian.
    widened_ = user_.kind == FftKind::kReal && !(by_axis_ && user_.axes[0].role == Role::kHalved);
    tangled_ = spec.in_place && !user_.SidesCoincide();
    for (const Side side : {kSignal, kSpectrum}) direct_[side] = by_axis_ && !widened_ && SuitsAxisPasses(user_, side);
    direct_[kSignal] = direct_[kSignal] && !pack_signal;
    direct_[kSpectrum] = direct_[kSpectrum] && !tangled_;
    // The known-answer check could not see through a factor near zero or infinity.
    pass_scales_ = by_axis_ && std::ranges::all_of(user_.scale, [](double scale) {
                     return std::abs(scale) > 1e-20 && std::abs(scale) < 1e20;
                   });
    LayOutPacked();
  }

  Schedule Make() {
    View at = {Place::kInput, from_};
    const View output = {Place::kOutput, to_};
    if (!has_passes_ && !tangled_) {
      AddCopy(at, output);
      return schedule_;
    }
    const View result = direct_[to_] ? output : View{Place::kPacked, to_};
    if (!direct_[from_] || !pass_scales_ || IsWeighted(from_)) {
      const View packed = packed_.kind != FftKind::kReal && !tangled_ ? result : View{Place::kPacked, from_};
      if (widened_ && from_ == kSpectrum) Add(packed, packed, ClearStep());
      AddCopy(at, packed);
      at = packed;
    }
    if (by_axis_) {
      AddAxisPasses(at, result);
    } else if (has_passes_) {
      Add(at, at, PassStep{packed_, true});
    }
    if (!direct_[to_] || IsWeighted(to_)) AddCopy(result, output);
    return schedule_;
  }

 private:
  struct View {
    Place place;
    Side side;
  };

  void LayOutPacked() {
    packed_ = {widened_ ? FftKind::kComplex : user_.kind, std::max(user_.precision, Precision::kSingle), user_.axes};
    for (Axis& axis : packed_.axes) {
      if (widened_ && axis.role == Role::kHalved) axis.role = Role::kTransformed;
    }
    packed_.MakeDense(kSignal, /*padded=*/true);
    packed_.MakeDense(kSpectrum, /*padded=*/true);
  }

  const Geometry& GeometryOf(View view) const { return view.place == Place::kPacked ? packed_ : user_; }
  std::size_t Stride(View view, std::size_t axis) const { return GeometryOf(view).axes[axis].stride[view.side]; }

  NumberFormat FormatOf(View view) const {
    const Geometry& geometry = GeometryOf(view);
    return {geometry.precision, geometry.IsComplex(view.side), geometry.split[view.side]};
  }

  bool IsWeighted(Side side) const {
    return spec_.scaling == FftScaling::kOrthonormal && EndsOnWalls(user_.kind, side) != std::array{false, false};
  }

  bool MayOverwrite(View view) const { return view.place != Place::kInput || spec_.in_place || !spec_.keep_input; }

  void Add(View from, View to, decltype(Step::work) work) {
    schedule_.steps.push_back({from.place, to.place, std::move(work)});
    if (to.place == Place::kPacked) schedule_.packed_bytes = packed_.Bytes(kSpectrum);
  }

  void AddCopy(View from, View to) {
    const bool packing = from.place == Place::kInput;
    const Side side = packing ? from_ : to_;
    CopyStep copy{{}, FormatOf(from), FormatOf(to), packing && !pass_scales_ ? user_.scale[from_] : 1};
    for (std::size_t i = 0; i < user_.axes.size(); ++i) {
      const Axis& axis = user_.axes[i];
      CopyAxis& copied = copy.axes.emplace_back(CopyAxis{axis.LengthIn(side), Stride(from, i), Stride(to, i)});
      if (axis.IsTransformed() && IsWeighted(side)) {
        const double weight = packing ? std::numbers::sqrt2 : 1 / std::numbers::sqrt2;
        const auto [first, last] = EndsOnWalls(user_.kind, side);
        copied.first_weight = first ? weight : 1;
        copied.last_weight = last ? weight : 1;
      } else if (axis.role == Role::kHalved && widened_ && packing && side == kSpectrum) {
        // In the real part of the result, each mode stands for its missing mirror image too, if it has one.
        copy.scale *= 2;
        copied.first_weight = 0.5;
        copied.last_weight = axis.length % 2 == 0 ? 0.5 : 1;
      }
    }
    Add(from, to, std::move(copy));
  }

  void AddAxisPasses(View at, View result) {
    std::vector<std::size_t> order;
    for (std::size_t i = 0; i < packed_.axes.size(); ++i) {
      if (packed_.axes[i].IsTransformed()) order.push_back(i);
    }
    const std::size_t scaled = order.front();
    View rest = result;
    if (packed_.kind == FftKind::kReal && from_ == kSpectrum) {
      std::ranges::reverse(order);
      rest = MayOverwrite(at) ? at : View{Place::kPacked, kSpectrum};
    }
    for (const std::size_t axis : order) {
      const View next = axis == order.back() ? result : rest;
      Geometry pass = PassAlong(axis, from_ == kSignal ? at : next, from_ == kSignal ? next : at);
      if (axis == scaled && pass_scales_) pass.scale = user_.scale;
      Add(at, next, PassStep{std::move(pass), MayOverwrite(at)});
      at = next;
    }
  }

  Geometry PassAlong(std::size_t along, View signal, View spectrum) const {
    Geometry pass = packed_;
    if (pass.kind == FftKind::kReal && along != 0) pass.kind = FftKind::kComplex;
    for (std::size_t i = 0; i < pass.axes.size(); ++i) {
      Axis& axis = pass.axes[i];
      axis.stride = {Stride(signal, i), Stride(spectrum, i)};
      if (i == along || !axis.IsTransformed()) continue;
      axis.length = axis.LengthIn(kSpectrum);
      axis.role = Role::kCoupled;
    }
    JoinAxes(pass);
    return pass;
  }

  const FftSpec& spec_;
  Geometry user_;
  Geometry packed_;  // its axes are in the same order
  Side from_;
  Side to_;
  bool has_passes_ = false;
  bool by_axis_ = false;
  bool pass_scales_ = false;
  bool widened_ = false;             // a real transform runs as a complex one
  bool tangled_ = false;             // in place, with an output that would overwrite lines not yet read
  std::array<bool, 2> direct_ = {};  // by side: the provider works on the caller's array
  Schedule schedule_;
};

}  // namespace

Schedule MakeSchedule(const FftSpec& spec, PassForm form, Side from, bool pack_signal) {
  return Scheduler(spec, form, from, pack_signal).Make();
}

}  // namespace nablacl::fft
