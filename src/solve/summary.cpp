#include "solve/summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "expr/graph/algebra.hpp"
#include "expr/graph/nonlocal.hpp"
#include "expr/language/describe.hpp"
#include "spectral/lower/balancer.hpp"

namespace nablacl::solve {

using spectral::BufferUse;

namespace {

MemoryNeed NeedOf(const spectral::TaskPlan& plan, MemoryNeed need) {
  for (const auto kind : {BufferUse::Kind::kWork, BufferUse::Kind::kOwn, BufferUse::Kind::kShared}) {
    const std::size_t parts = kind == BufferUse::Kind::kShared ? plan.setup.communicator.Size() : 1;
    for (const auto& [name, bytes] : plan.Sizes(kind, plan.MembersAtOnce(plan.setup.members)))
      need = {need.total + bytes, std::max(need.largest_buffer, bytes * parts)};
  }
  return need;
}

/// With `count` more arrays of `bytes` for each member. Only an ensemble's arrays cannot be cut into pieces.
MemoryNeed With(MemoryNeed need, const spectral::Setup& setup, std::size_t bytes, std::size_t count = 1) {
  const std::size_t all = bytes * setup.MemberRoom();
  return {need.total + count * all, std::max(need.largest_buffer, setup.IsEnsemble() && count > 0 ? all : 0)};
}

/// A term without what only keeps its numbers in range.
std::string Written(Term term, const std::function<std::string(Term)>& name_of) {
  const Term plain = Substitute(spectral::Unbalanced(term), [](Term part) -> std::optional<Term> {
    if (part.Is(expr::Op::kLatticeFactor)) return part.Constant(1);
    return IsCall(part, "without_pole") ? std::optional(part[0]) : std::nullopt;
  });
  return Describe(plain, name_of);
}

/// With products written out in place.
std::string WrittenWhole(const System& system, Term term) {
  return Written(term, [&](Term source) {
    if (source.Is(expr::Op::kModes)) return system.fields.stored[spectral::FieldRefOf(source).field].name;
    return fmt::format("fft({})", WrittenWhole(system, source[0]));
  });
}

/// Those of one stored field, as in "-N^2*u.y". The pressure that they cause is left out. Terms that take a transform
/// to write down are only named.
std::string DescribeLinearTerms(const System& system, const std::vector<Coupling>& terms, int stored, bool are_exact) {
  const bool is_projected = std::ranges::count(system.solenoidal, system.OwnerOf(stored), &StoredVector::owner) > 0;
  Term sum = system.graph->Constant(0);
  std::set<std::string> named;
  for (const auto& [target, source, outer, coefficient, inner, is_exact] : terms) {
    const Term symbol = (is_projected ? WithoutPressure(outer) : outer) * inner;
    if (target != stored || is_exact != are_exact || symbol.Is(0.0)) continue;
    if (coefficient.IsUniform() || (symbol.IsUniform() && system.fields.stored[source].partner == source)) {
      sum = sum + symbol * coefficient * spectral::Modes(*system.graph, {0, source});
    } else {
      named.insert(system.infos[system.OwnerOf(source)].name);
    }
  }
  const std::string written = sum.Is(0.0) ? "" : WrittenWhole(system, sum);
  if (named.empty()) return written;
  return fmt::format("{}{}varying coefficients on {}", written, written.empty() ? "" : ", and ",
                     fmt::join(named, ", "));
}

}  // namespace

MemoryNeed MemoryNeedOf(const System& system, const spectral::TaskPlan& initial, const StepPlan* steps,
                        std::size_t samples) {
  const spectral::Setup& setup = system.setup;
  const MemoryNeed state = With({}, setup, setup.StateBytes(static_cast<int>(system.fields.stored.size())));
  const MemoryNeed start = NeedOf(initial, With(With(state, setup, setup.StateBytes(initial.column_fields)), setup,
                                                setup.MostPoints() * setup.RealBytes(), samples));
  if (steps == nullptr) return start;
  int stage_copies = steps->speed ? 1 : 0;
  for (int index = 1; index < steps->scheme.copies; ++index) stage_copies += steps->Stores(index) ? 1 : 0;
  MemoryNeed run = With(state, setup, setup.StateBytes(system.fields.evolving), stage_copies);
  run = With(run, SetupForTables(setup, steps->scheme.tables), setup.StateBytes(steps->scheme.TableFields()));
  if (const auto& tables = steps->block_tables)
    run = With(run, tables->setup, tables->setup.StateBytes(steps->scheme.BlockTableFields()));
  if (steps->walls) {
    run = With(run, setup, setup.StateBytes(steps->walls->WallValueFields()));
    run = With(run, setup, setup.StateBytes(std::max(steps->stage.column_fields, steps->walls->columns.column_fields)));
  }
  run = NeedOf(steps->stage, run);
  return {std::max(start.total, run.total), std::max(start.largest_buffer, run.largest_buffer)};
}

SimulationSummary Summarize(const System& system, const StepPlan* steps, const MemoryNeed& memory) {
  SimulationSummary summary{
      .engine = system.setup.GetEngine(),
      .dealias_degree = system.LeastDealiasDegree(),
      .dealias_by_axis = {system.dealiasing.begin(), system.dealiasing.begin() + system.setup.state.dimensions},
      .truncation = system.truncation,
      .device_bytes = memory.total,
      .remarks = system.remarks};
  for (int axis = 0; axis < system.setup.state.dimensions; ++axis)
    summary.highest_mode.push_back(system.setup.state[axis].limit);
  if (steps == nullptr) return summary;
  summary.remarks.insert(summary.remarks.end(), steps->scheme.remarks.begin(), steps->scheme.remarks.end());
  for (const Term& speed : steps->velocity) summary.velocity.push_back(WrittenWhole(system, speed));
  for (const CoupledBlock& block : system.blocks) {
    summary.blocks.emplace_back();
    for (const int field : block.fields) summary.blocks.back().push_back(system.fields.stored[field].name);
  }
  summary.passes = DescribePasses(steps->stage);
  summary.stages = static_cast<int>(steps->scheme.stage_times.size());
  for (const spectral::Round& round : steps->stage.schedule.rounds) {
    if (!round.HasPoints() || round.is_constant) continue;
    ++summary.rounds;
    summary.inverse_transforms += static_cast<int>(round.inverses.size());
    summary.forward_transforms += static_cast<int>(round.forwards.size());
  }
  for (const spectral::RoundPlan& round : steps->stage.rounds) {
    summary.pass_bytes += round.traffic;
    summary.exchanged_bytes += round.exchanged;
  }
  std::vector<Term> products;
  const auto name_of = [&](Term source) {
    if (source.Is(expr::Op::kModes)) return system.fields.stored[spectral::FieldRefOf(source).field].name;
    if (std::ranges::count(products, source) == 0) products.push_back(source);
    return fmt::format("F#{}", std::ranges::find(products, source) - products.begin() + 1);
  };
  for (std::size_t i = 0; i < system.evolving; ++i) {
    const int stored = system.components[i].stored;
    const RateParts& rate = system.rates[stored];
    if (const std::string terms = DescribeLinearTerms(system, steps->explicit_linear, stored, false); !terms.empty())
      summary.explicit_terms.push_back(system.fields.stored[stored].name + ": " + terms);
    summary.equations.push_back({system.fields.stored[stored].name, Written(rate.linear, name_of),
                                 Written(spectral::ToTerm(*system.graph, system.remainders[stored]), name_of),
                                 DescribeLinearTerms(system, steps->couplings, stored, true)});
  }
  for (std::size_t i = 0; i < products.size(); ++i) {
    summary.products.push_back(fmt::format("F#{} = fft({})", i + 1, Written(products[i][0], name_of)));
  }
  return summary;
}

}  // namespace nablacl::solve
