// What each layout, scaling and kind costs, beside the plain transform of the same shape.

#include <fmt/format.h>

#include "nablacl/fft/fft_plan.hpp"
#include "support/timing.hpp"

namespace nablacl::benchmark {
namespace {

using enum FftKind;
using enum Precision;

// Out of place. The scaling makes the two directions undo each other, so the numbers stay finite.
double Seconds(const OpenclBackend& backend, const FftSpec& spec, bool with_event) {
  const FftPlan plan(backend, spec);
  std::vector<DeviceMemory> memory;
  const auto allocate = [&](std::size_t bytes, bool split) {
    for (int part = 0; part < (split ? 2 : 1); ++part) {
      // A small positive number in each precision.
      backend.Fill(Buffer<cl_ushort>(memory.emplace_back(backend.Allocate("data", bytes))), 0x3000);
    }
    return split ? FftBuffer::Split(memory[memory.size() - 2], memory.back()) : FftBuffer(memory.back());
  };
  const FftBuffer signal = allocate(plan.SignalBytes(), spec.signal.split);
  const FftBuffer spectrum = allocate(plan.SpectrumBytes(), spec.spectrum.split);
  cl::Event done;
  const FftCall call = {.done = with_event ? &done : nullptr};
  const auto both = [&] {
    plan.Forward(signal, spectrum, call);
    plan.Inverse(spectrum, signal, call);
  };
  return MedianSeconds(both, [&] { backend.Finish(); }, 5, 0.01) / 2;
}

void Main() {
  const OpenclBackend backend;
  fmt::print("{}\n\n| Transform | Microseconds | Over the plain one |\n", backend.Info().Summary());
  double plain = 0;
  const auto row = [&](std::string_view name, const FftSpec& spec, bool with_event = false) {
    const double seconds = Seconds(backend, spec, with_event);
    if (!name.starts_with(' ')) plain = seconds;
    fmt::print("| {} | {:.1f} | {:.2f} |\n", name, seconds * 1e6, seconds / plain);
  };

  const std::size_t lines = backend.Info().IsGpu() ? 65536 : 2048;
  row(fmt::format("complex single 512*{}", lines), {{512}, kComplex, kSingle, lines});
  row(" orthonormal", {{512}, kComplex, kSingle, lines, {}, FftScaling::kOrthonormal});
  row(" transposed spectrum", {.shape = {512}, .precision = kSingle, .batch = lines, .spectrum = {{lines}, 1}});
  row(" split spectrum", {.shape = {512}, .precision = kSingle, .batch = lines, .spectrum = {.split = true}});
  row(" half precision", {{512}, kComplex, kHalf, lines});
  row(" through clFFT", {.shape = {512}, .precision = kSingle, .batch = lines, .provider = FftProvider::kClfft});

  const std::size_t n = backend.Info().IsGpu() ? 256 : 64;
  row(fmt::format("real double {0}x{0}x{0}, input overwritten", n),
      {.shape = {n, n, n}, .kind = kReal, .keep_input = false});
  row(" input kept", {{n, n, n}, kReal});
  row(" DCT-II", {{n, n, n}, kDct2});
  row(" DCT-II, orthonormal", {.shape = {n, n, n}, .kind = kDct2, .scaling = FftScaling::kOrthonormal});
  row(" through clFFT", {.shape = {n, n, n}, .kind = kReal, .provider = FftProvider::kClfft});

  const FftSpec small = {.shape = {64, 64}, .kind = kReal, .keep_input = false};
  row("real double 64x64, input overwritten", small);
  row(" input kept", {{64, 64}, kReal});
  row(" with an event", small, true);
}

}  // namespace
}  // namespace nablacl::benchmark

int main() { nablacl::benchmark::Main(); }
