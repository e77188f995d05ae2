#include "line/cpu/cpu_transform.hpp"

#include <algorithm>
#include <numeric>

#include "line/radices.hpp"
#include "nablacl/core/error.hpp"

namespace nablacl::line::cpu {

using codegen::Macro;

namespace {

int LengthOf(const std::vector<int>& radices) {
  return std::reduce(radices.begin(), radices.end(), 1, std::multiplies());
}

/// Each of the first two levels fetches half a line ahead.
int FetchesOf(const std::vector<int>& radices, std::size_t level) { return level < 2 ? (radices[level] + 1) / 2 : 0; }

/// Appends all levels but that of the last radix, and returns their names, widest first.
std::vector<std::string> AppendLevels(LineSource& source, const std::string& name, const std::vector<int>& radices,
                                      bool in_time) {
  std::vector<std::string> levels;
  for (const int radix : radices) source.IncludeButterfly(radix);
  int span = LengthOf(radices);
  for (std::size_t level = 0; level + 1 < radices.size(); ++level) {
    const int radix = radices[level];
    span /= radix;
    levels.push_back(fmt::format("{}{}", name, level));
    source.Include({"line/cpu/level.cl"}, {{"LEVEL", levels.back()},
                                           {"LENGTH", LengthOf(radices)},
                                           {"RADIX", radix},
                                           {"SPAN", span},
                                           {"TWIDDLES", source.Twiddles(span, radix)},
                                           {"FETCHES", in_time ? 0 : FetchesOf(radices, level)},
                                           {"IN_TIME", in_time}});
  }
  return levels;
}

/// A macro that calls some levels in turn.
template <class Iterator>
Macro Sequence(const std::string& name, Iterator level, Iterator end) {
  std::string calls;
  for (; level != end; ++level) calls += *level + "(line, tables, ahead); ";
  return {name + "(line, tables, ahead)", calls};
}

}  // namespace

std::vector<int> RadicesOf(int length, int last) {
  std::vector<int> radices = ChooseRadices(length, kLargestRadix);
  if (radices.size() > 1 && radices.back() <= last) return radices;
  while (last > 1 && (length % last != 0 || last == length)) --last;
  radices = ChooseRadices(length / last, kLargestRadix);
  radices.push_back(last);
  return radices;
}

std::vector<Macro> AppendInFrequency(LineSource& source, const std::string& name, const std::vector<int>& radices) {
  if (radices.size() < 2) throw Error("a transform on a CPU needs at least two levels");
  const std::vector<std::string> levels = AppendLevels(source, name, radices, false);
  return {{"FIRST_RADIX", radices.front()},
          {"FIRST_LEVEL", levels.front() + "_butterfly"},
          Sequence("MIDDLE_LEVELS", levels.begin() + 1, levels.end()),
          {"LAST_RADIX", radices.back()}};
}

std::vector<Macro> AppendForHooks(LineSource& source, const std::string& name, const std::vector<int>& radices) {
  const std::string positions = "kPositions_" + name;
  source.DefineList(positions, DigitReversal(radices));
  std::vector<Macro> macros = AppendInFrequency(source, name, radices);
  macros.insert(macros.end(), {{"LAST_FETCHES", FetchesOf(radices, radices.size() - 1)}, {"POSITIONS", positions}});
  return macros;
}

Macro AppendInTime(LineSource& source, const std::string& name, const std::vector<int>& radices) {
  const std::vector<std::string> levels = AppendLevels(source, name, radices, true);
  return Sequence("FORWARD_LEVELS", levels.rbegin(), levels.rend());
}

void AppendInPlace(LineSource& source, const std::string& name, std::vector<int> radices, bool in_time) {
  radices.push_back(1);
  std::vector<std::string> levels = AppendLevels(source, name + "_level", radices, in_time);
  if (in_time) std::ranges::reverse(levels);
  source.Append(fmt::format("INLINE void {}(global cplx* line, global const pair* tables, Ahead* ahead) {{ {}}}\n",
                            name, Sequence(name, levels.begin(), levels.end()).value));
}

void AppendTransform(LineSource& source, const std::string& name, const std::vector<int>& radices, Direction direction,
                     const Hooks& hooks) {
  std::vector<Macro> macros = AppendForHooks(source, name + "_level", radices);
  for (const Macro& macro : hooks.Macros(name, direction)) macros.push_back(macro);
  macros.insert(macros.end(), {{"NAME(suffix)", name + "_##suffix"}, {"LENGTH", LengthOf(radices)}});
  source.Include({"line/cpu/hooks.cl", "line/cpu/transform.cl"}, macros);
}

}  // namespace nablacl::line::cpu
