#include "line/radices.hpp"

#include <algorithm>
#include <functional>
#include <numeric>
#include <optional>
#include <tuple>

namespace nablacl::line {
namespace {

constexpr int kPrimes[] = {13, 11, 7, 5, 3, 2};

constexpr int CeilDivide(int a, int b) { return (a + b - 1) / b; }

/// Each way to write `length` as a descending product of radices up to `most`, or of larger primes.
void ForEachFactoring(int length, int most, const std::function<void(const std::vector<int>&)>& visit) {
  std::vector<int> radices;
  const auto extend = [&](const auto& self, int rest) -> void {
    if (rest == 1) return visit(radices);
    for (int radix = radices.empty() ? std::max(most, kPrimes[0]) : radices.back(); radix > 1; --radix) {
      if (rest % radix != 0 || (radix > most && std::ranges::count(kPrimes, radix) == 0)) continue;
      radices.push_back(radix);
      self(self, rest / radix);
      radices.pop_back();
    }
  };
  extend(extend, length);
}

}  // namespace

bool IsSmooth(int length) {
  for (const int prime : kPrimes) {
    while (length > 1 && length % prime == 0) length /= prime;
  }
  return length == 1;
}

std::vector<int> ChooseRadices(int length, int most) {
  const auto cost = [](const std::vector<int>& r) { return std::pair(r.size(), std::reduce(r.begin(), r.end())); };
  std::optional<std::vector<int>> best;
  ForEachFactoring(length, most, [&](const std::vector<int>& radices) {
    if (!best || cost(radices) < cost(*best)) best = radices;
  });
  return best.value();
}

SharedLine ShareLine(int length, int elements, int teams) {
  constexpr int kLargestRadix = 16;
  SharedLine best;
  std::optional<std::tuple<int, int, int>> best_cost;
  const auto consider = [&](const std::vector<int>& radices) {
    int threads = 1;
    for (const int radix : radices) {
      threads = std::max(threads, CeilDivide(length / radix, std::max(elements / radix, 1)));
    }
    // An idle seat costs as much time as a busy one, and each level costs an exchange.
    int seats = 1, work = 0;
    for (const int radix : radices) {
      const int held = radix * CeilDivide(length / radix, threads);
      seats = std::max(seats, held);
      work += held * threads;
    }
    if (teams > 1) {
      // Seats that no work-item uses cost nothing.
      const int joined = teams * radices.back(), rounded = CeilDivide(seats, joined) * joined;
      if (radices.size() == 1 || 4 * rounded > 5 * std::max(seats, elements)) return;
      work += (rounded - seats) * threads;
      seats = rounded;
    }
    const std::tuple cost(work, threads, std::reduce(radices.begin(), radices.end()));
    if (best_cost && *best_cost <= cost) return;
    best_cost = cost;
    best = {radices, threads, seats};
  };
  ForEachFactoring(length, std::min(elements, kLargestRadix), [&](std::vector<int> radices) {
    consider(radices);
    // A last level of radix 1 only deals the points out, and so suits the most teams.
    radices.push_back(1);
    if (teams > 2) consider(radices);
  });
  return best;
}

std::vector<int> DigitReversal(const std::vector<int>& radices) {
  std::vector<int> positions(std::reduce(radices.begin(), radices.end(), 1, std::multiplies()));
  for (std::size_t index = 0; index < positions.size(); ++index) {
    int rest = static_cast<int>(index);
    for (const int radix : radices) {
      positions[index] = positions[index] * radix + rest % radix;
      rest /= radix;
    }
  }
  return positions;
}

}  // namespace nablacl::line
