#include "spectral/lower/task.hpp"

namespace nablacl::spectral {

using namespace expr;

namespace {

constexpr int kBuffersInTag = FieldRef::kCarried + 1;
constexpr int kRedrawn = 32;

int TagOf(Domain domain) { return static_cast<int>(domain.space.open << 6 | domain.odd) | domain.space.kind << 3; }

}  // namespace

Term Modes(Graph& graph, FieldRef ref) {
  return graph.Intern({.op = Op::kModes,
                       .tag = ref.field * kBuffersInTag + ref.buffer,
                       .is_complex = true,
                       .uses = kUsesModes | kUsesState});
}

Term Noise(Term seed, Term shape, AxisMask odd, bool redrawn) {
  return seed->graph->Intern({.op = Op::kNoise,
                              .tag = TagOf({.odd = odd}) | (redrawn ? kRedrawn : 0),
                              .arguments = {seed, shape},
                              .is_complex = true,
                              .uses = kUsesModes | kUsesState},
                             kUsesK);
}

Term Forward(Term points, Domain domain) {
  return points->graph->Intern(
      {.op = Op::kForward, .tag = TagOf(domain), .arguments = {points}, .is_complex = true, .uses = kUsesModes},
      kUsesPosition);
}

Term KernelSpectrum(Term points, Term symbol, AxisMask open) {
  return points->graph->Intern({.op = Op::kForward,
                                .tag = TagOf({{Space::kDoubled, open}}),
                                .arguments = {points, symbol},
                                .is_complex = true,
                                .uses = kUsesModes},
                               kUsesPosition | kUsesK);
}

Term Inverse(Term modes, Domain domain) {
  return modes->graph->Intern({.op = Op::kInverse, .tag = TagOf(domain), .arguments = {modes}, .uses = kUsesPosition},
                              kUsesK | kUsesModes);
}

Term Stored(Term points, Space space) {
  return points->graph->Intern(
      {.op = Op::kStored, .tag = TagOf({space}), .arguments = {points}, .uses = kUsesPosition});
}

Term ModeSum(Term density) {
  return density->graph->Intern({.op = Op::kModeSum, .arguments = {density}, .uses = kUsesReduction},
                                kUsesK | kUsesModes);
}

FieldRef FieldRefOf(Term modes) { return {modes->tag % kBuffersInTag, modes->tag / kBuffersInTag}; }

Domain DomainOf(Term term) {
  const auto tag = static_cast<AxisMask>(term->tag);
  return {{static_cast<Space::Kind>(tag >> 3 & 3), tag >> 6}, tag & 7};
}

bool IsConstantKernel(Term job) {
  return job.Is(Op::kForward) && DomainOf(job).space.kind == Space::kDoubled && !job.Uses(kUsesClock | kUsesReduction);
}

bool IsRedrawn(Term noise) { return (noise->tag & kRedrawn) != 0; }

}  // namespace nablacl::spectral
