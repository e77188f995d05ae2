#include "spectral/engines/gpu/gpu_transform.hpp"

#include <algorithm>

namespace nablacl::spectral {
namespace {

std::string LineCode(const GroupShape& shape) {
  return fmt::format("((Line){{{}, {}, {}, {}, {}}})", shape.length, shape.line.threads, shape.interleave, shape.parts,
                     2 * shape.TilePairs() / shape.interleave);
}

}  // namespace

std::string AppendTransform(KernelSource& source, const std::string& name, const GroupShape& shape, bool is_inverse,
                            int batch) {
  std::vector<int> radices = shape.line.radices;
  if (!is_inverse) std::ranges::reverse(radices);
  const std::size_t joining = is_inverse ? radices.size() - 1 : 0;
  std::string calls;
  int span = 1;
  for (std::size_t stage = 0; stage < radices.size(); span *= radices[stage++]) {
    const int radix = radices[stage];
    const Padding padding = shape.PaddingOf(span, radix);
    source.IncludeButterfly(radix);
    source.Include({"line/gpu/level.cl"}, {{"STAGE", fmt::format("{}{}", name, stage)},
                                      {"LINE", LineCode(shape)},
                                      {"TURNS", shape.parts},
                                      {"SEATS", shape.line.seats},
                                      {"BATCH", batch},
                                      {"RADIX", radix},
                                      {"SPAN", span},
                                      {"TWIDDLES", source.Roots(span * 4, span * radix)},
                                      {"NEXT_RADIX", stage + 1 < radices.size() ? radices[stage + 1] : 0},
                                      {"JOINS", stage == joining ? shape.teams : 1},
                                      {"NEXT_JOINS", stage + 1 == joining ? shape.teams : 1},
                                      {"TEAM_STRIDE", 2 * shape.TilePairs() * shape.lines / shape.teams},
                                      {"PAD_EVERY", padding.every},
                                      {"PAD", padding.size}});
    calls += fmt::format("  {}{}(v, tile, t, team, tables);\n", name, stage);
  }
  source.Append(fmt::format(
      "INLINE void {}(cplx (*v)[{}], local real* tile, uint t, int team, global const pair* tables) {{\n{}}}\n", name,
      shape.line.seats, calls));
  return name;
}

std::vector<Macro> ShapeMacros(const GroupShape& shape, std::vector<Macro> others) {
  others.insert(others.end(), {{"LINE", LineCode(shape)},
                               {"THREADS", shape.line.threads},
                               {"LINES", shape.lines},
                               {"SEATS", shape.line.seats},
                               {"LOCAL_PAIRS", shape.TilePairs()}});
  return others;
}

}  // namespace nablacl::spectral
