#include "spectral/plan/workload.hpp"

#include <algorithm>

#include "codegen/emit.hpp"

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
    case Op::kReduce:
    case Op::kModeSum: return true;
    default: return term.IsKnownToHost();
  }
}

}  // namespace

// The emitter of expressions leads the walk, since it alone knows which nodes get a statement: it takes complex terms
// apart, and folds signs and products into sums. Its text is not kept.
Workload WorkloadOf(const RoundContext& context, const std::vector<Term>& terms) {
  Workload workload;
  const TermMap<Term>& derived = context.round.derived;
  codegen::Emitter walk(context.setup.precision, [&](Term node) -> std::optional<std::string> {
    if (derived.contains(node)) return walk.Real(derived.at(node));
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
