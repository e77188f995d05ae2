#include "run/schedule.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <limits>

namespace nablacl::run {
namespace {

constexpr double kEpsilon = std::numeric_limits<double>::epsilon();

double Multiple(double every, double count) {
  constexpr int kDigits = 12;
  const double product = count * every;
  std::array<char, 32> text{};
  const char* const end = std::to_chars(text.begin(), text.end(), product, std::chars_format::general, kDigits).ptr;
  double decimal = 0;
  std::from_chars(text.data(), end, decimal);
  return std::abs(decimal - product) <= 2 * kEpsilon * product ? decimal : product;
}

}  // namespace

bool SameTime(double a, double b) { return std::abs(a - b) <= 64 * kEpsilon * std::min(a, b); }

bool IsLater(double a, double b) { return a > b && !SameTime(a, b); }

double NextMultiple(double every, double time) {
  const double nearest = std::round(time / every), candidate = Multiple(every, nearest);
  return IsLater(candidate, time) ? candidate : Multiple(every, nearest + 1);
}

bool IsDue(const std::optional<double>& every, double time, double end) {
  return time == 0 || SameTime(time, end) || (every && SameTime(time, std::round(time / *every) * *every));
}

double NextStop(const std::vector<double>& intervals, double time, double end) {
  double next = std::numeric_limits<double>::infinity();
  for (const double every : intervals) next = std::min(next, NextMultiple(every, time));
  return SameTime(next, end) ? next : std::min(next, end);
}

}  // namespace nablacl::run
