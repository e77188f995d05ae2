#include "fft/providers/native/core_transform.hpp"

#include <algorithm>
#include <complex>
#include <span>

#include "line/cpu/cpu_transform.hpp"
#include "line/radices.hpp"
#include "line/roots.hpp"
#include "nablacl/fft/fft_spec.hpp"

namespace nablacl::fft::native {
namespace {

using Precise = std::complex<long double>;

/// Empty if a prime factor is too large for a butterfly.
std::vector<int> RadicesOf(int length) {
  std::vector<int> large;
  for (const int prime : {17, 19, 23, 29, 31}) {
    for (; length % prime == 0; length /= prime) large.push_back(prime);
  }
  if (!line::IsSmooth(length)) return {};
  std::vector<int> radices = line::ChooseRadices(length, line::cpu::kLargestRadix);
  radices.append_range(large);
  return radices;
}

/// The length from `least` up whose levels cost least.
int PaddedLength(int least) {
  const auto cost = [](std::size_t length) { return length * (2 + RadicesOf(static_cast<int>(length)).size()); };
  std::size_t best = NextFastSize(least);
  for (std::size_t length = best; 4 * length < 5UL * least; length = NextFastSize(length + 1))
    best = std::ranges::min(best, length, {}, cost);
  return static_cast<int>(best);
}

/// What in_frequency() does, on the host and with more digits: the filter's errors would add to every transform's.
void TransformPrecisely(std::span<Precise> values, std::span<const int> radices, std::span<const Precise> roots) {
  if (radices.empty()) return;
  const std::size_t radix = radices.front(), span = values.size() / radix, step = roots.size() / values.size();
  std::vector<Precise> legs(radix);
  for (std::size_t k = 0; k < span; ++k) {
    std::ranges::fill(legs, 0);
    for (std::size_t r = 0; r < radix; ++r) {
      for (std::size_t j = 0; j < radix; ++j)
        legs[r] += values[k + j * span] * roots[r * (k + j * span) * step % roots.size()];
    }
    for (std::size_t r = 0; r < radix; ++r) values[k + r * span] = legs[r];
  }
  for (std::size_t r = 0; r < radix; ++r) TransformPrecisely(values.subspan(r * span, span), radices.subspan(1), roots);
}

}  // namespace

CoreTransform::CoreTransform(int length)
    : length_(length),
      padded_(length > 1 && RadicesOf(length).empty() ? PaddedLength(2 * length - 1) : length),
      radices_(RadicesOf(padded_)),
      positions_(line::DigitReversal(radices_)) {}

int CoreTransform::Room() const { return line::cpu::RoomFor(padded_) + 1; }

std::uint32_t CoreTransform::PlaceOfInput(int element) const {
  return element == length_ ? Room() - 1 : line::cpu::Spaced(padded_, element);
}

std::uint32_t CoreTransform::PlaceOfResult(int element) const {
  if (element == length_ || padded_ != length_) return PlaceOfInput(element);
  return line::cpu::Spaced(length_, positions_[element]);
}

void CoreTransform::Append(line::LineSource& source) const {
  if (padded_ == length_) return line::cpu::AppendInPlace(source, "transform", radices_, false);
  line::cpu::AppendInPlace(source, "in_frequency", radices_, false);
  line::cpu::AppendInPlace(source, "in_time", radices_, true);
  std::vector<std::complex<double>> chirp;
  std::vector<Precise> filter(padded_), roots;
  for (long long n = 0; n < length_; ++n) {
    chirp.push_back(line::RootOfUnity(n * n, 2LL * length_));
    filter[n] = filter[(padded_ - n) % padded_] = Precise(std::conj(chirp.back())) / static_cast<long double>(padded_);
  }
  for (int n = 0; n < padded_; ++n) roots.emplace_back(line::RootOfUnity(n, padded_));
  TransformPrecisely(filter, radices_, roots);
  source.Include({"fft/native/chirp.cl"},
                 {{"POINTS", length_},
                  {"PADDED", padded_},
                  {"CHIRP", source.Table(chirp)},
                  {"FILTER", source.Table(std::vector<std::complex<double>>(filter.begin(), filter.end()))}});
}

}  // namespace nablacl::fft::native
