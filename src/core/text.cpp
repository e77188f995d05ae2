#include "nablacl/core/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <span>

namespace nablacl {
namespace {

/// Counts insertions, deletions, substitutions and swaps of neighbours.
std::size_t EditDistance(const std::vector<std::string_view>& a, const std::vector<std::string_view>& b) {
  std::vector<std::size_t> older(b.size() + 1), previous(b.size() + 1), row(b.size() + 1);
  std::iota(previous.begin(), previous.end(), std::size_t{0});
  for (std::size_t i = 1; i <= a.size(); ++i) {
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({previous[j] + 1, row[j - 1] + 1, previous[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) row[j] = std::min(row[j], older[j - 2] + 1);
    }
    older.swap(previous);
    previous.swap(row);
  }
  return previous.back();
}

}  // namespace

std::string SuggestName(std::string_view unknown, const std::vector<std::string>& known) {
  constexpr std::size_t kMostNear = 3, kMostListed = 16, kLongestCompared = 64;
  if (known.empty()) return "none is defined";
  const std::string lower = Lowercase(unknown.substr(0, kLongestCompared));
  const std::vector<std::string_view> wanted = Characters(lower);
  std::size_t best = (wanted.size() + 1) / 3;
  std::vector<std::string_view> near;
  for (const std::string& name : known) {
    const std::size_t distance = EditDistance(wanted, Characters(Lowercase(name.substr(0, kLongestCompared))));
    if (distance > best) continue;
    if (distance < best) near.clear();
    best = distance;
    if (near.size() < kMostNear) near.push_back(name);
  }
  if (!near.empty()) return fmt::format("did you mean '{}'?", fmt::join(near, "' or '"));
  const auto listed = std::span(known).first(std::min(known.size(), kMostListed));
  return fmt::format("known: {}{}", fmt::join(listed, ", "), listed.size() < known.size() ? ", ..." : "");
}

std::string FormatBytes(double bytes) {
  constexpr std::array kUnits = {"bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
  std::size_t unit = 0;
  for (; bytes >= 1024 && unit + 1 < kUnits.size(); ++unit) bytes /= 1024;
  return fmt::format("{:.{}f} {}", bytes, unit == 0 ? 0 : 2, kUnits[unit]);
}

std::vector<std::string_view> Characters(std::string_view text) {
  std::vector<std::string_view> characters;
  for (std::size_t start = 0, end = 0; start < text.size(); start = end) {
    // Each further byte of a character starts with the bits 10.
    for (end = start + 1; (text[start] & 0x80) != 0 && end < text.size() && (text[end] & 0xC0) == 0x80;) ++end;
    characters.push_back(text.substr(start, end - start));
  }
  return characters;
}

std::string Lowercase(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return lower;
}

}  // namespace nablacl
