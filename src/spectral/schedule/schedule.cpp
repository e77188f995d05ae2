#include "spectral/schedule/schedule.hpp"

#include <algorithm>
#include <map>
#include <ranges>
#include <tuple>

#include "expr/graph/algebra.hpp"
#include "expr/graph/nonlocal.hpp"
#include "spectral/lower/dependence.hpp"
#include "spectral/lower/parseval.hpp"

namespace nablacl::spectral {

using namespace expr;

namespace {

/// A node whose result reaches its users through memory.
bool IsJob(Term term) {
  return term.Is(Op::kForward) || term.Is(Op::kReduce) || term.Is(Op::kModeSum) || term.Is(Op::kStored);
}

/// The nodes of one kind that `roots` read directly, not through a job or a transform.
std::vector<Term> DirectlyUsed(const std::vector<Term>& roots, Op op) {
  std::vector<Term> found = PostOrder(roots, [](Term term) { return IsJob(term) || term.Is(Op::kInverse); });
  std::erase_if(found, [op](Term term) { return !term.Is(op); });
  std::sort(found.begin(), found.end());
  return found;
}

/// ifft(a + 2b) is free where ifft(a) and ifft(b) run anyway.
void Derive(const std::vector<Term>& inverses, TermMap<Term>& derived) {
  std::map<int, std::vector<Term>> by_domain;
  for (const Term& inverse : inverses) {
    if (DomainOf(inverse).space == Space::kGrid) by_domain[inverse->tag].push_back(inverse);
  }
  for (const std::vector<Term>& alike : by_domain | std::views::values) {
    const auto forms = OperandsOf(alike) | std::views::transform(ToForm) | std::ranges::to<std::vector>();
    for (const auto& [inverse, combination] : std::views::zip(alike, FindCombinations(forms))) {
      if (!combination) continue;
      Term& sum = derived[inverse] = inverse.Constant(0);
      for (const auto& [other, factor] : *combination) sum = sum + factor * alike[other];
    }
  }
}

/// Finds the inverse transforms and the earlier results that the jobs of a round need.
void Complete(Round& round, const Schedule& schedule) {
  std::vector<Term> operands;
  for (const auto* jobs : {&round.forwards, &round.reductions, &round.stores}) {
    for (const Term& job : *jobs) operands.push_back(job[0]);
  }
  for (const auto& output : round.outputs) operands.push_back(output.second);
  const std::vector<Term> inverses = DirectlyUsed(operands, Op::kInverse);
  Derive(inverses, round.derived);
  for (const Term& inverse : inverses) {
    if (!round.derived.contains(inverse)) round.inverses.push_back(inverse);
  }
  round.modes_read = DirectlyUsed(round.SumsModes() ? operands : OperandsOf(inverses), Op::kForward);
  const bool writes_temporary =
      std::ranges::any_of(round.forwards, [&](Term f) { return schedule.temporaries.contains(f); });
  round.all_modes = !round.modes_read.empty() || writes_temporary || round.space != Space::kGrid;
}

/// A field that an earlier round had at the points is kept there, if transforming it again would move all modes. One
/// trip through memory then takes the place of one for each axis.
void KeepForLaterRounds(Schedule& schedule) {
  TermMap<Round*> first_round;
  for (Round& round : schedule.rounds) {
    if (round.space != Space::kGrid) continue;
    std::erase_if(round.inverses, [&](const Term& inverse) {
      Round* earlier = first_round.try_emplace(inverse, &round).first->second;
      if (earlier == &round || !round.all_modes || inverse->graph->grid.Dimensions() < 2) return false;
      const Term stored = round.derived[inverse] = Stored(inverse, Space::kGrid);
      if (schedule.temporaries.emplace(stored, schedule.temporaries.size()).second) earlier->stores.push_back(stored);
      return true;
    });
  }
}

std::vector<Term> ValuesOf(const std::vector<std::vector<Assignment>>& variants) {
  std::vector<Term> values;
  for (const auto& variant : variants) {
    for (const Assignment& assignment : variant) values.push_back(assignment.value);
  }
  return values;
}

/// The outputs as Stored nodes of one space. One round then writes them all, so they may overwrite the inputs.
std::vector<std::pair<int, Term>> StoredOutputs(const Task& task) {
  std::vector<std::pair<int, Term>> outputs = task.outputs;
  if (std::ranges::all_of(outputs, [](const auto& output) { return output.second.Is(Op::kStored); })) return outputs;
  for (auto& output : outputs) output.second = Stored(output.second, Space::kGrid);
  return outputs;
}

/// The jobs under some roots, and how many rounds each node has to wait for.
struct Dependencies {
  explicit Dependencies(const std::vector<Term>& roots) {
    std::vector<Term> read_as_modes;
    for (const Term& term : PostOrder(roots)) {
      int deepest = 0;
      for (const Term& argument : term->arguments) deepest = std::max(deepest, depth.at(argument));
      last = std::max(last, depth[term] = deepest + (IsJob(term) ? 1 : 0));
      if (IsJob(term)) jobs.push_back(term);
      if (term.Is(Op::kInverse) || term.Is(Op::kModeSum)) read_as_modes.push_back(term[0]);
    }
    std::sort(jobs.begin(), jobs.end());
    nested = DirectlyUsed(read_as_modes, Op::kForward);
  }

  TermMap<int> depth;
  int last = 0;
  std::vector<Term> jobs;
  std::vector<Term> nested;  // the forward transforms that something other than an update reads
};

/// Within one depth, in this order. The round that changes the state comes last.
enum class Kind { kConstant, kModeSums, kOtherSpace, kGrid };
using RoundKey = std::tuple<int, Kind, Space>;

RoundKey KeyOf(Term job, int depth) {
  if (job.Is(Op::kModeSum)) return {depth, Kind::kModeSums, Space::kGrid};
  const Space space = job.Is(Op::kReduce) ? Space::kGrid : DomainOf(job).space;
  if (IsConstantKernel(job)) return {0, Kind::kConstant, space};
  return {depth, space == Space::kGrid ? Kind::kGrid : Kind::kOtherSpace, space};
}

}  // namespace

bool Round::HasPoints() const {
  return !forwards.empty() || !stores.empty() || !outputs.empty() || (!reductions.empty() && !SumsModes());
}

bool Round::SumsOnlyMeans() const {
  return SumsModes() && variants.empty() && std::ranges::all_of(reductions, [](const Term& sum) {
           return Substitute(sum[0], ZeroMode(*sum->graph), sum.Constant(0)).Is(0.0);
         });
}

std::vector<Term> OperandsOf(const std::vector<Term>& terms) {
  std::vector<Term> operands;
  for (const Term& term : terms) operands.push_back(term[0]);
  return operands;
}

std::vector<int> OddAxesOf(const std::vector<Term>& transforms) {
  std::vector<int> odd;
  for (const Term& transform : transforms) odd.push_back(static_cast<int>(DomainOf(transform).odd));
  return odd;
}

const Round* SuccessorOf(const Schedule& schedule, std::size_t index) {
  const bool wraps = index + 1 == schedule.rounds.size();
  const Round &round = schedule.rounds[index], &next = schedule.rounds[wraps ? 0 : index + 1];
  if (round.forwards.empty() || next.inverses.empty()) return nullptr;
  if (round.space != next.space || round.all_modes != next.all_modes) return nullptr;
  // The next stage's time and reductions are not yet known when this stage ends.
  const auto is_for_one_stage = [](Term inverse) { return inverse.Uses(kUsesClock | kUsesReduction); };
  return wraps && (schedule.inputs.size() == 1 || std::ranges::any_of(next.inverses, is_for_one_stage)) ? nullptr
                                                                                                        : &next;
}

bool OnlyFeedsNextRound(const Schedule& schedule, std::size_t index) {
  const Round& round = schedule.rounds[index];
  const auto reads = [&](const std::vector<Term>& read) {
    return std::ranges::find_first_of(read, round.forwards) != read.end();
  };
  for (std::size_t later = index + 1; later < schedule.rounds.size(); ++later) {
    const Round& other = schedule.rounds[later];
    if (reads(DirectlyUsed(ValuesOf(other.variants), Op::kForward)) || (later > index + 1 && reads(other.modes_read)))
      return false;
  }
  return round.variants.empty() && index + 1 < schedule.rounds.size();
}

std::set<int> PassingFields(const Schedule& schedule, std::size_t variant) {
  const auto& variants = schedule.rounds.front().variants;
  const int input = schedule.inputs[variant + 1];
  // A field stays open until a later update reads it or overwrites it.
  std::set<int> open, passing;
  for (const auto& [target, value] : variants[variant]) {
    if (target.buffer == input) open.insert(target.field);
  }
  for (std::size_t later = variant + 1; later < variants.size(); ++later) {
    for (const Term& read : DirectlyUsed(ValuesOf({variants[later]}), Op::kModes)) {
      if (FieldRefOf(read).buffer == input) open.erase(FieldRefOf(read).field);
    }
    for (const auto& [target, value] : variants[later]) {
      if (target.buffer == input && open.erase(target.field) > 0) passing.insert(target.field);
    }
  }
  if (input == schedule.scratch) passing.merge(open);
  return passing;
}

Schedule MakeSchedule(const Task& task) {
  Schedule schedule{.inputs = task.inputs, .scratch = task.scratch, .sparsity = task.sparsity};
  if (!task.columns.empty()) schedule.rounds.push_back({.columns = task.columns});
  const std::vector<std::pair<int, Term>> outputs = StoredOutputs(task);
  std::vector<Term> roots = ValuesOf(task.variants);
  roots.insert(roots.end(), task.scalars.begin(), task.scalars.end());
  for (const auto& output : outputs) roots.push_back(output.second[0]);
  const Dependencies needs(roots);
  int last = needs.last;
  for (const auto& output : outputs) last = std::max(last, needs.depth.at(output.second[0]) + 1);

  std::map<RoundKey, Round> rounds;
  for (const Term& job : needs.jobs) {
    const bool is_temporary = job.Is(Op::kStored) || std::binary_search(needs.nested.begin(), needs.nested.end(), job);
    const bool is_reduction = !job.Is(Op::kForward) && !job.Is(Op::kStored);
    if (is_temporary) schedule.temporaries.emplace(job, schedule.temporaries.size());
    if (is_reduction) schedule.scalars.emplace(job, schedule.scalars.size());
    // A transform that only the update needs waits for the last round, and so never goes through memory.
    Round& round = rounds[KeyOf(job, is_temporary || is_reduction ? needs.depth.at(job) : last)];
    (is_reduction ? round.reductions : job.Is(Op::kForward) ? round.forwards : round.stores).push_back(job);
  }
  for (const auto& [array, stored] : outputs) rounds[KeyOf(stored, last)].outputs.emplace_back(array, stored[0]);
  if (!task.variants.empty()) {
    const auto final = rounds.find({last, Kind::kGrid, Space::kGrid});
    const bool rides_along = final != rounds.end() && !final->second.forwards.empty();
    rounds[{rides_along ? last : last + 1, Kind::kGrid, Space::kGrid}].variants = task.variants;
  }
  for (auto& [key, round] : rounds) {
    round.space = std::get<Space>(key);
    round.is_constant = std::get<Kind>(key) == Kind::kConstant;
    Complete(round, schedule);
    schedule.rounds.push_back(std::move(round));
  }
  KeepForLaterRounds(schedule);
  schedule.is_shifted = Contains(roots, Op::kShift);
  return schedule;
}

}  // namespace nablacl::spectral
