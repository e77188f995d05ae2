#include "line/gpu/gpu_transform.hpp"

#include <algorithm>

#include "nablacl/core/error.hpp"

namespace nablacl::line::gpu {
namespace {

std::vector<int> RadicesInTurn(const Shape& shape, Direction direction) {
  std::vector<int> radices = shape.line.radices;
  if (direction == Direction::kForward) std::ranges::reverse(radices);
  return radices;
}

}  // namespace

Padding SpreadOverBanks(int span, int radix, int per_bank_row) {
  const int block = span * radix;
  if (span >= per_bank_row || radix % 2 == 1) return {block, 0};
  return {block * std::max(1, per_bank_row / block), span};
}

int PaddedLength(int length, const std::vector<int>& radices, int per_bank_row) {
  int elements = length;
  for (const std::vector<int>& in_turn : {radices, std::vector(radices.rbegin(), radices.rend())}) {
    int span = 1;
    for (std::size_t level = 0; level + 1 < in_turn.size(); span *= in_turn[level++]) {
      const Padding padding = SpreadOverBanks(span, in_turn[level], per_bank_row);
      elements = std::max(elements, length + length / padding.every * padding.size);
    }
  }
  return elements;
}

std::string Shape::Code() const {
  return fmt::format("((Line){{{}, {}, {}, {}, {}}})", length, line.threads, interleave, turns,
                     2 * local_pairs / interleave);
}

void AppendLevels(LineSource& source, const std::string& name, const Shape& shape, Direction direction, int batch) {
  const std::vector<int> radices = RadicesInTurn(shape, direction);
  const std::size_t joining = direction == Direction::kInverse ? radices.size() - 1 : 0;
  std::string calls;
  int span = 1;
  for (std::size_t level = 0; level < radices.size(); span *= radices[level++]) {
    const int radix = radices[level];
    const Padding padding = shape.padding(span, radix);
    source.IncludeButterfly(radix);
    source.Include({"line/gpu/level.cl"}, {{"LEVEL", fmt::format("{}{}", name, level)},
                                           {"LINE", shape.Code()},
                                           {"TURNS", shape.turns},
                                           {"SEATS", shape.line.seats},
                                           {"BATCH", batch},
                                           {"RADIX", radix},
                                           {"SPAN", span},
                                           {"TWIDDLES", source.Roots(span * 4, span * radix)},
                                           {"NEXT_RADIX", level + 1 < radices.size() ? radices[level + 1] : 0},
                                           {"JOINS", level == joining ? shape.teams : 1},
                                           {"NEXT_JOINS", level + 1 == joining ? shape.teams : 1},
                                           {"TEAM_STRIDE", shape.team_stride},
                                           {"PAD_EVERY", padding.every},
                                           {"PAD", padding.size}});
    calls += fmt::format("  {}{}(v, local_line, t, team, tables);\n", name, level);
  }
  source.Append(fmt::format(
      "INLINE void {}(cplx (*v)[{}], local real* local_line, uint t, int team, global const pair* tables) {{\n{}}}\n",
      name, shape.line.seats, calls));
}

void AppendTransform(LineSource& source, const std::string& name, const Shape& shape, Direction direction,
                     const Hooks& hooks) {
  const std::vector<int> radices = RadicesInTurn(shape, direction);
  if (radices.empty() || shape.teams != 1)
    throw Error("a transform between hooks needs one team and at least one level");
  AppendLevels(source, name + "_levels", shape, direction);
  std::vector<codegen::Macro> macros = hooks.Macros(name, direction);
  macros.insert(macros.end(), {{"LINE", shape.Code()},
                               {"SEATS", shape.line.seats},
                               {"LEVELS", name + "_levels"},
                               {"ENTRY_RADIX", radices.front()},
                               {"EXIT_RADIX", radices.back()}});
  source.Include({"line/gpu/transform.cl"}, macros);
}

}  // namespace nablacl::line::gpu
