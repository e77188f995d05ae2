#pragma once

#include <fmt/format.h>

#include <string>
#include <vector>

#include "nablacl/fft/fft_spec.hpp"

namespace nablacl::benchmark {

/// "real-single-512x512x512", with "*4" for a batch of 4.
inline std::string NameOf(const FftSpec& spec) {
  return fmt::format("{}-{}-{}{}", nablacl::NameOf(spec.kind), nablacl::NameOf(spec.precision),
                     fmt::join(spec.shape, "x"), spec.batch > 1 ? fmt::format("*{}", spec.batch) : "");
}

inline std::vector<FftSpec> Cases(bool gpu) {
  using enum FftKind;
  using enum Precision;
  if (!gpu) {
    return {{{1024}, kComplex, kSingle, 4096}, {{1024}, kComplex, kDouble, 4096}, {{1009}, kComplex, kDouble, 1024},
            {{1 << 20}, kComplex, kDouble},    {{256}, kComplex, kDouble},        {{1024, 1024}, kReal, kDouble},
            {{360, 360}, kReal, kSingle, 8},   {{32, 32, 32}, kReal, kDouble},    {{128, 128, 128}, kComplex, kSingle},
            {{192, 192, 192}, kReal, kDouble}};
  }
  return {{{256}, kComplex, kSingle},
          {{4096}, kComplex, kDouble},
          {{256, 256}, kReal, kSingle},
          {{64, 64, 64}, kReal, kDouble},
          {{1024}, kComplex, kSingle, 65536},
          {{1024}, kComplex, kDouble, 32768},
          {{8192}, kComplex, kSingle, 4096},
          {{65536}, kComplex, kDouble, 256},
          {{1 << 22}, kComplex, kSingle, 16},
          {{1009}, kComplex, kSingle, 65536},
          {{10007}, kComplex, kDouble, 1024},
          {{2048}, kReal, kSingle, 32768},
          {{1000}, kReal, kDouble, 32768},

          {{1024, 1024}, kReal, kDouble, 16},
          {{2048, 2048}, kComplex, kDouble, 4},
          {{4096, 4096}, kReal, kSingle, 4},
          {{251, 251}, kComplex, kSingle, 256},

          {{128, 128, 128}, kComplex, kSingle},
          {{127, 127, 127}, kComplex, kDouble, 4},
          {{256, 256, 256}, kReal, kSingle},
          {{256, 256, 256}, kComplex, kDouble},
          {{384, 384, 384}, kReal, kSingle},
          {{512, 512, 512}, kReal, kSingle},
          {{512, 512, 512}, kReal, kDouble},
          // The default settings were not fitted to these.
          {{3000}, kComplex, kSingle, 8192},
          {{360}, kReal, kSingle, 131072},
          {{1024, 1024}, kComplex, kSingle, 16},
          {{1080, 1920}, kReal, kSingle, 16},
          {{200, 200, 200}, kComplex, kDouble},
          {{96, 320, 640}, kReal, kDouble}};
}

}  // namespace nablacl::benchmark
