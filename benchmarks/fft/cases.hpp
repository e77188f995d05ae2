#pragma once

#include <fmt/format.h>

#include <regex>
#include <sstream>
#include <string>
#include <vector>

#include "nablacl/core/error.hpp"
#include "nablacl/fft/fft_spec.hpp"

namespace nablacl::benchmark {

/// "real-single-512x512x512", with "*4" for a batch of 4.
inline std::string NameOf(const FftSpec& spec) {
  return fmt::format("{}-{}-{}{}", nablacl::NameOf(spec.kind), nablacl::NameOf(spec.precision),
                     fmt::join(spec.shape, "x"), spec.batch > 1 ? fmt::format("*{}", spec.batch) : "");
}

/// The reverse.
inline FftSpec SpecNamed(const std::string& name) {
  std::smatch parts;
  if (!std::regex_match(name, parts, std::regex(R"((complex|real)-(single|double)-([0-9x]+)(?:\*([0-9]+))?)")))
    throw InputError(fmt::format("'{}' is not a case like real-single-512x512*4", name));
  FftSpec spec{.kind = parts[1] == "real" ? FftKind::kReal : FftKind::kComplex,
               .precision = parts[2] == "single" ? Precision::kSingle : Precision::kDouble,
               .batch = parts[4].matched ? std::stoul(parts[4]) : 1};
  std::istringstream lengths(parts[3]);
  for (std::string length; std::getline(lengths, length, 'x');) spec.shape.push_back(std::stoul(length));
  return spec;
}

inline std::vector<FftSpec> Cases(bool gpu) {
  using enum FftKind;
  using enum Precision;
  if (!gpu) {
    return {{{1024}, kComplex, kSingle, 4096},
            {{1024}, kComplex, kDouble, 4096},
            {{1009}, kComplex, kDouble, 1024},
            {{1 << 20}, kComplex, kDouble},
            {{256}, kComplex, kDouble},
            {{1024, 1024}, kReal, kDouble},
            {{360, 360}, kReal, kSingle, 8},
            {{32, 32, 32}, kReal, kDouble},
            {{128, 128, 128}, kComplex, kSingle},
            {{192, 192, 192}, kReal, kDouble},
            // Nothing was fitted to these.
            {{600}, kComplex, kSingle, 3000},
            {{20000}, kComplex, kDouble, 64},
            {{3 << 19}, kReal, kSingle},
            {{2250}, kReal, kDouble, 700},
            {{720, 1280}, kComplex, kDouble},
            {{1500, 1100}, kReal, kSingle},
            {{100, 100, 100}, kComplex, kDouble},
            {{68, 140, 208}, kReal, kSingle}};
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
