#include "spectral/plan/row_stream.hpp"

#include <algorithm>
#include <ranges>
#include <set>

#include "expr/graph/algebra.hpp"
#include "expr/graph/nonlocal.hpp"
#include "spectral/plan/stream_order.hpp"

namespace nablacl::spectral {

using namespace expr;

namespace {

bool IsLeaf(const Term& term) { return term.IsUniform() || term.Is(Op::kInverse) || term.Is(Op::kStored); }

std::vector<int> RowsReadBy(const Term& modes) {
  std::vector<int> rows;
  for (const Term& term : PostOrder({modes}, &Term::IsUniform)) {
    if (term.Is(Op::kModes)) rows.push_back(FieldRefOf(term).field);
  }
  return rows;
}

Term WithoutDerived(const Round& round, const Term& root) {
  return Substitute(root, [&](const Term& term) -> std::optional<Term> {
    if (round.derived.contains(term)) return WithoutDerived(round, round.derived.at(term));
    return IsLeaf(term) ? std::optional(term) : std::nullopt;
  });
}

/// The work at the points, as a StreamGraph with the term of each node and summand.
struct Work {
  Work(const RoundContext& context, const CarriedFields& fields)
      : graph{.forwards = context.forwards, .rows = fields.Along(1), .may_renumber = context.last_axis == 2} {
    const Round& round = context.round;
    for (const auto* jobs : {&round.forwards, &round.reductions, &round.stores}) {
      for (const Term& job : *jobs) {
        AddSum(round, fields, WithoutDerived(round, job[0]));
      }
    }
  }

  void AddSum(const Round& round, const CarriedFields& fields, const Term& sum) {
    AddNodes(round, fields, sum, /*only_marks=*/true);
    Term fixed = sum.Constant(0);
    for (const Term& summand : Summands(sum, [&](const Term& part) { return !varies.contains(part); })) {
      AddNodes(round, fields, summand, /*only_marks=*/false);
      if (!varies.contains(summand)) {
        fixed = fixed + summand;
        continue;
      }
      graph.summands.push_back({index_of.at(summand), graph.sums});
      summands.push_back(summand);
    }
    if (!fixed.Is(0.0) || graph.summands.empty() || graph.summands.back().sum != graph.sums) {
      graph.summands.push_back({-1, graph.sums});
      summands.push_back(fixed);
    }
    ++graph.sums;
  }

  void AddNodes(const Round& round, const CarriedFields& fields, const Term& root, bool only_marks) {
    for (const Term& term : PostOrder({root}, IsLeaf)) {
      const auto is_varying = [&](const Term& argument) { return varies.contains(argument); };
      if (!term.Is(Op::kInverse) && (IsLeaf(term) || std::ranges::none_of(term->arguments, is_varying))) continue;
      varies.insert(term);
      if (only_marks || !index_of.emplace(term, nodes.size()).second) continue;
      nodes.push_back(term);
      StreamGraph::Node& node = graph.nodes.emplace_back();
      if (term.Is(Op::kInverse)) {
        node.inverse = static_cast<int>(std::ranges::find(round.inverses, term) - round.inverses.begin());
        node.carried = RowsReadBy(fields.along_x[node.inverse]);
        continue;
      }
      for (const Term& argument : term->arguments | std::views::filter(is_varying))
        node.arguments.push_back(index_of.at(argument));
    }
  }

  StreamGraph graph;
  std::vector<Term> nodes, summands;
  TermMap<int> index_of;
  std::set<Term> varies;  // with the inverse transforms
};

/// Writes each step's terms, with a slot in place of each value that an earlier step has made.
class StepWriter {
 public:
  StepWriter(const RoundContext& context, const Work& work, const StreamTimes& times)
      : round_(context.round),
        work_(work),
        times_(times),
        zero_(work.summands.front().Constant(0)),
        nodes_(work.nodes.size()),
        sums_(work.graph.sums, zero_) {}

  RowStream::Step Write(int now) {
    RowStream::Step step;
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
      if (times_.nodes[i].first != now) continue;
      const int inverse = work_.graph.nodes[i].inverse;
      step.inverse = std::max(step.inverse, inverse);
      nodes_[i] = inverse >= 0 ? Slot(0) : Rebuild(work_.nodes[i], ImagesOf(work_.nodes[i]->arguments));
    }
    for (std::size_t i = 0; i < work_.summands.size(); ++i) {
      Term& sum = sums_[work_.graph.summands[i].sum];
      if (times_.summands[i] == now) sum = sum + ImagesOf({work_.summands[i]}).front();
    }
    for (std::size_t i = 0; i < sums_.size(); ++i) {
      if (times_.sums[i].last == now) Finish(i, step);
    }
    Keep(now, times_.nodes, nodes_, step.work);
    Keep(now, times_.sums, sums_, step.work);
    return step;
  }

  int Slots() const { return static_cast<int>(holders_.size()) + 1; }

 private:
  Term Slot(std::size_t index) const {
    return zero_->graph->Intern({.op = Op::kSlot, .tag = static_cast<int>(index), .uses = kUsesPosition | kUsesState});
  }

  std::vector<Term> ImagesOf(std::vector<Term> terms) const {
    for (Term& term : terms) term = work_.index_of.contains(term) ? nodes_[work_.index_of.at(term)] : term;
    return terms;
  }

  void Finish(std::size_t sum, RowStream::Step& step) const {
    const std::size_t forwards = round_.forwards.size(), reductions = round_.reductions.size();
    if (sum < forwards) {
      step.forward = static_cast<int>(sum);
      step.work.values.emplace_back(0, sums_[sum]);
    } else if (sum < forwards + reductions) {
      step.work.reductions.emplace_back(sum - forwards, sums_[sum]);
    } else {
      step.work.written.emplace_back(sum - forwards - reductions, sums_[sum]);
    }
  }

  /// Gives a slot to each value that outlives this step.
  void Keep(int now, const std::vector<StreamTimes::Life>& lives, std::vector<Term>& images, PointWork& work) {
    for (auto&& [life, image] : std::views::zip(lives, images)) {
      if (life.first > now || life.last <= now) continue;
      auto holder = std::ranges::find(holders_, &life);
      if (holder == holders_.end())
        holder = std::ranges::find_if(holders_, [&](auto* old) { return old->last <= now; });
      if (holder == holders_.end()) holder = holders_.emplace(holder);
      *holder = &life;
      const std::size_t slot = holder - holders_.begin() + 1;
      if (image != Slot(slot)) work.values.emplace_back(slot, image);
      image = Slot(slot);
    }
  }

  const Round& round_;
  const Work& work_;
  const StreamTimes& times_;
  Term zero_;
  std::vector<Term> nodes_, sums_;                 // as the present step sees them
  std::vector<const StreamTimes::Life*> holders_;  // of the slots from 1 on
};

/// Gives each forward transform's number to the row that it overwrites.
void Renumber(const RoundContext& context, const std::vector<int>& row_of_forward, CarriedFields& fields) {
  auto order = row_of_forward | std::views::filter([](int row) { return row >= 0; }) | std::ranges::to<std::vector>();
  for (int row = 0; row < fields.Along(1); ++row) {
    if (!std::ranges::contains(order, row)) order.push_back(row);
  }
  Carry start;
  for (const int row : order) {
    start.carried.push_back(fields.passes[1].carried[row]);
    start.odd.push_back(fields.passes[1].odd[row]);
  }
  fields.passes[1] = CarryAlong(fields.passes[2].restored, OddAxesOf(context.round.inverses), 1, start);
  fields.along_x = fields.passes[1].restored;
}

}  // namespace

RowStream PlanRowStream(const RoundContext& context, CarriedFields& fields) {
  const Work work(context, fields);
  const StreamTimes times = OrderStream(work.graph);
  if (work.graph.may_renumber) Renumber(context, times.row_of_forward, fields);
  RowStream stream;
  StepWriter writer(context, work, times);
  for (int now = 0; now < times.steps; ++now) stream.steps.push_back(writer.Write(now));
  stream.slots = writer.Slots();
  return stream;
}

}  // namespace nablacl::spectral
