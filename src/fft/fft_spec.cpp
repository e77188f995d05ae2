#include "nablacl/fft/fft_spec.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "nablacl/core/error.hpp"

namespace nablacl {

std::string_view NameOf(FftKind kind) {
  constexpr std::array kNames = {"complex", "real", "dct1", "dct2", "dct3", "dct4", "dst1", "dst2", "dst3", "dst4"};
  return kNames.at(static_cast<std::size_t>(kind));
}

std::string_view NameOf(FftProvider provider) {
  return std::array{"auto", "VkFFT", "clFFT", "native"}.at(static_cast<std::size_t>(provider));
}

std::size_t NextFastSize(std::size_t length) {
  if (length > std::size_t{1} << 48) throw InputError(fmt::format("an FFT length of {} is above 2^48", length));
  std::size_t best = std::max<std::size_t>(2 * length, 1);
  for (std::size_t sevens = 1; sevens < best; sevens *= 7) {
    for (std::size_t fives = sevens; fives < best; fives *= 5) {
      for (std::size_t threes = fives; threes < best; threes *= 3) {
        std::size_t size = threes;
        while (size < length) size *= 2;
        best = std::min(best, size);
      }
    }
  }
  return best;
}

}  // namespace nablacl
