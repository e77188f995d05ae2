#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "nablacl/core/precision.hpp"

namespace nablacl {

/// The forward transform. The sine and cosine transforms are FFTW's and SciPy's.
enum class FftKind { kComplex, kReal, kDct1, kDct2, kDct3, kDct4, kDst1, kDst2, kDst3, kDst4 };

/// Which direction divides by N. All but `kNone` are NumPy's and SciPy's `norm`.
enum class FftScaling { kBackward, kNone, kOrthonormal, kForward };

/// `kNative` is for CPUs, and `kAuto` tries it first there.
enum class FftProvider { kAuto, kVkfft, kClfft, kNative };

/// Where the elements of an array lie, counted in elements. A zero or an empty list asks for a dense row-major array.
struct FftLayout {
  std::vector<std::size_t> strides;  ///< One for each axis of the shape.
  std::size_t batch_distance = 0;
  bool split = false;  ///< Real and imaginary parts lie in separate buffers.

  bool operator==(const FftLayout&) const = default;
};

/// The tuning settings of VkFFT's kernels. Zero leaves the choice to the library.
struct VkfftSettings {
  int coalesced_memory = 0;  ///< Bytes that neighbouring work-items move together.
  int shared_banks = 0;
  int aim_threads = 0;
  int warp_size = 0;
  int use_lut = 0;            ///< 1 reads twiddle factors from a table, -1 computes them.
  int use_lut_four_step = 0;  ///< The same for the factors between the steps of a long transform.
  int register_boost = 0;
  int bandwidth_boost = 0;
  int grouped_batch = 0;    ///< Lines per work-group.
  int max_rader_prime = 0;  ///< Prime factors from this one up use Bluestein's algorithm.
  int local_memory = 0;     ///< Bytes per work-group to plan for.
  int max_registers = 0;    ///< Per work-item, for NVIDIA's compiler.
  int half_length = 0;      ///< 1 runs an even real line as a complex one of half the length where it can, -1 never.
  bool reorder_four_step = true;  ///< Without it, the spectrum of a long axis is permuted. Enough for convolutions.
  bool keep_source = false;       ///< For `FftPlan::KernelSources`.
  int volatile_ids = 0;           ///< 1 keeps the compiler from reasoning about a work-item's place in its group.

  bool operator==(const VkfftSettings&) const = default;
};

/// What a plan computes. The signal is the input of the forward transform, and the spectrum is its output.
struct FftSpec {
  std::vector<std::size_t> shape;  ///< Of one signal: one to three lengths, the slowest axis first.
  FftKind kind = FftKind::kComplex;
  Precision precision = Precision::kDouble;
  std::size_t batch = 1;
  std::vector<int> axes;  ///< Those to transform; empty for all; -1 is the last. `kReal` halves the last one listed.
  FftScaling scaling = FftScaling::kBackward;
  double forward_factor = 1;  ///< Multiplies the result, on top of `scaling`.
  double inverse_factor = 1;
  FftLayout signal;
  FftLayout spectrum;
  bool in_place = false;   ///< Both share a buffer. A real signal's halved axis is then padded to 2 (n / 2 + 1).
  bool keep_input = true;  ///< False lets an out-of-place transform overwrite its input, which saves workspace.
  FftProvider provider = FftProvider::kAuto;
  bool tune = false;  ///< Times VkFFT's settings on this device, once, and uses the fastest.
  VkfftSettings vkfft;

  bool operator==(const FftSpec&) const = default;
};

/// "complex", "real", "dct1" and so on.
std::string_view NameOf(FftKind kind);

/// "auto", "VkFFT", "clFFT" or "native".
std::string_view NameOf(FftProvider provider);

/// The least length from `length` up that has no prime factor above 7.
std::size_t NextFastSize(std::size_t length);

}  // namespace nablacl
