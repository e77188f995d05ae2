#include "spectral/plan/workload.hpp"

#include <algorithm>

#include "codegen/emit.hpp"
#include "expr/graph/algebra.hpp"
#include "expr/graph/chebyshev.hpp"
#include "expr/graph/evaluate.hpp"

namespace nablacl::spectral {
namespace {

bool IsLoaded(Term term) {
  switch (term->op) {
    case Op::kWavenumber:
    case Op::kModes:
    case Op::kNoise:
    case Op::kForward:
    case Op::kCoordinate:
    case Op::kArray:
    case Op::kStored:
    case Op::kInverse:
    case Op::kShift:
    case Op::kSlot:
    case Op::kModeArray:
    case Op::kGreen:
    case Op::kTable:
    case Op::kPointTable:
    case Op::kColumnVariable:
    case Op::kReduce:
    case Op::kModeSum: return true;
    default: return term.IsKnownToHost();
  }
}

}  // namespace

std::vector<Term> NumbersBehind(const RoundContext& context, const Term& load) {
  expr::Graph& graph = *load->graph;
  const int axis = load->tag;
  if (load.Is(Op::kWavenumber)) return {(context.round.space.IsOpen(axis) ? 0.5 : 1) * graph.Fundamental(axis)};
  if (load.Is(Op::kCoordinate) && graph.grid.IsChebyshev(axis)) return {LengthOf(graph, axis), AtWall(load, false)};
  if (load.Is(Op::kCoordinate))
    return {SpacingOf(graph, axis),
            graph.Number("first point " + std::to_string(axis), graph.grid.Coordinate(axis, 0))};
  if (!load.Is(Op::kNoise)) return {};
  return {expr::Apply("fmod", {load[0], graph.Constant(0x1p16)}), expr::Apply("floor", {0x1p-16 * load[0]})};
}

// The emitter of expressions leads the walk, since it alone knows which nodes get a statement: it takes complex terms
// apart, and folds signs and products into sums. Its text is not kept.
Workload WorkloadOf(const RoundContext& context, const std::vector<Term>& terms) {
  Workload workload;
  const TermMap<Term>& derived = context.round.derived;
  codegen::Emitter walk(context.setup.precision, [&](Term node, auto& emitter) -> std::optional<std::string> {
    if (derived.contains(node)) return emitter.Real(derived.at(node));
    if (node.Is(Op::kNoise)) emitter.Real(node[1]);
    for (const Term& number : NumbersBehind(context, node)) {
      codegen::Literal(expr::Evaluate(number), context.setup.precision);  // checks its range
      emitter.Real(number);
    }
    (IsLoaded(node) ? workload.loads.back() : workload.operations).push_back(node);
    return IsLoaded(node) ? std::optional("") : std::nullopt;
  });
  for (const Term& term : terms) {
    workload.loads.emplace_back();
    term->is_complex ? walk.Complex(term) : walk.Real(term);
  }
  workload.statements = static_cast<int>(std::ranges::count(walk.Statements(), '\n'));
  return workload;
}

std::vector<Term> WithoutOwnForwards(const RoundContext& context, std::vector<Term> loads) {
  std::erase_if(loads, [&](Term load) { return std::ranges::count(context.round.forwards, load) > 0; });
  return loads;
}

}  // namespace nablacl::spectral
