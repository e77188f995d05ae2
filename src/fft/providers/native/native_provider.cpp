#include "fft/providers/native/native_provider.hpp"

#include <fmt/format.h>

#include "fft/cores.hpp"
#include "fft/providers/native/long_lines.hpp"
#include "fft/providers/test_bed.hpp"

namespace nablacl::fft {
namespace native {
namespace {

PassKind KindOf(const DeviceInfo& device, const Geometry& pass, const AxisLines& axis) {
  const int lanes = LanesOf(device, pass.precision), length = static_cast<int>(axis.length);
  const CoreTransform core(static_cast<int>(CoreLength(pass.kind, axis.length)));
  const bool is_complex = pass.kind == FftKind::kComplex;
  const bool fills_vector =
      std::cmp_greater_equal(axis.is_first ? axis.length * (is_complex ? 2 : 1) : axis.lines.counts[0], lanes);
  const Arrangement arrangement = !fills_vector   ? Arrangement::kScattered
                                  : axis.is_first ? Arrangement::kRows
                                                  : Arrangement::kColumns;
  return {.numbers = {pass.precision, lanes},
          .core = core,
          .maps = {MapLine(core, pass.kind, length, kSignal), MapLine(core, pass.kind, length, kSpectrum)},
          .pairs_points = PairsPoints(pass.kind, axis.length),
          .parts = is_complex ? 2 : 1,
          .in = arrangement,
          .out = arrangement};
}

/// Lines that go through the cache whole.
class WholeLines : public Transform {
 public:
  WholeLines(const OpenclBackend& backend, const Geometry& pass)
      : axis_(pass), scale_(pass.scale), pass_(backend, KindOf(backend.Info(), pass, axis_), axis_.lines) {
    // The spectrum of a real line moves as a line of reals.
    if (pass.kind == FftKind::kReal) axis_.arrays[kSpectrum].element_stride = 1;
    scratch_bytes = pass_.WorkspaceBytes();
    most_scratch_bytes = pass_.MostWorkspaceBytes();
    table_bytes = pass_.TableBytes();
    fingerprint = pass_.Source();
  }

  void Run(Chain& chain, Side from, const Bindings& bindings) const override {
    pass_.Run(chain, from, {bindings[kInput], axis_.arrays[from]}, {bindings[kOutput], axis_.arrays[Other(from)]},
              scale_[from], bindings[kScratch]);
  }

 private:
  AxisLines axis_;
  std::array<double, 2> scale_;
  LinePass pass_;
};

std::unique_ptr<Transform> Build(const OpenclBackend& backend, const Geometry& pass) {
  if (std::unique_ptr<Transform> transform = PlanLongLines(backend, pass)) return transform;
  const std::size_t length = AxisLines(pass).length;
  if (CoreLength(pass.kind, length) > kLongestCore) {
    throw Refusal(fmt::format("the native provider cannot cut this {} line of {} points into parts that fit the cache",
                              NameOf(pass.kind), length));
  }
  return std::make_unique<WholeLines>(backend, pass);
}

class NativeProvider : public Provider {
 public:
  FftProvider Id() const override { return FftProvider::kNative; }
  std::string Version() const override { return NABLACL_VERSION; }
  PassForm Form() const override { return PassForm::kOneAxis; }

  bool Suits(const DeviceInfo& device, const FftSpec& spec) const override {
    return HasCores(device) && !spec.tune && spec.vkfft == VkfftSettings();
  }

  std::unique_ptr<Transform> Plan(const OpenclBackend& backend, const Geometry& pass, const FftSpec&) const override
      try {
    std::unique_ptr<Transform> transform = Build(backend, pass);
    // The programs do not depend on the number of lines, so a few are enough to check them, once.
    const std::string key =
        fmt::format("native FFT checked: {} {} {}", NameOf(pass.kind), AxisLines(pass).length, transform->fingerprint);
    if (backend.Cache().Load(key)) return transform;
    const Geometry checked =
        TestBed::Affordable(backend, pass, std::max<std::size_t>(4 << 20, 64 * AxisLines(pass).length));
    TestBed(backend, checked)
        .Check(checked.Key() == pass.Key() ? *transform : *Build(backend, checked), "the native provider");
    backend.Cache().Store(key, "passed");
    return transform;
  } catch (const OpenclError& error) {
    throw Refusal(fmt::format("the driver rejects the native provider's kernels: {}", error.what()));
  }
};

}  // namespace
}  // namespace native

const Provider& Native() {
  static const native::NativeProvider provider;
  return provider;
}

}  // namespace nablacl::fft
