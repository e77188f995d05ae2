#include "spectral/columns/boundary_problem.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <set>

#include "expr/graph/algebra.hpp"

namespace nablacl::spectral {

using namespace expr;

namespace {

using Place = BoundaryProblem::Place;
using Way = ColumnSweep::Way;

template <class... Indices>
std::string Named(std::string_view name, Indices... indices) {
  return fmt::format("{} {}", name, fmt::join(std::array{static_cast<int>(indices)...}, " "));
}

class Solver {
 public:
  Solver(ColumnWriter& column, const BoundaryProblem& problem, int top)
      : column_(column), problem_(problem), top_(top), zero_(column.GetGraph().Constant(0)) {
    for (const BoundaryProblem::Block& block : problem.blocks) {
      firsts_.push_back(unknowns_);
      unknowns_ += static_cast<int>(block.plain.size());
    }
    std::vector conditions = problem.conditions;
    for (const BoundaryProblem::Force& force : problem.forces) conditions.push_back(force.condition);
    for (const BoundaryProblem::Condition& condition : conditions) {
      for (const BoundaryProblem::Probe& probe : condition.probes) sums_.insert(SumFor(probe));
    }
  }

  /// At mode j it finds the A and b of mode j + 2.
  void Eliminate(const std::vector<Term>& sources) {
    a_ = ScalarMatrix(unknowns_, zero_);
    b_.assign(unknowns_, zero_);
    gains_.assign(problem_.forces.size(), b_);
    for (const auto& [block, first] : std::views::zip(problem_.blocks, firsts_)) EliminateIn(block, first, sources);
    for (int i = 0; i < unknowns_; ++i) {
      column_.Push(Named("r", i), sources[i]);
      column_.Push(Named("b", i), b_[i]);
      problem_.room[i] ? column_.Store(*problem_.room[i], b_[i]) : column_.Leave(Named("b", i), b_[i]);
      for (int j = 0; j < unknowns_; ++j) {
        column_.Push(Named("A", i, j), a_[i][j]);
        column_.Leave(Named("A", i, j), a_[i][j]);
      }
      for (std::size_t f = 0; f < gains_.size(); ++f) column_.Set(Named("gain", f, i), gains_[f][i]);
    }
    for (const auto& [unknown, order] : sums_) Accumulate(unknown, order);
  }

  /// The dense system. Its unknowns are all x₀, all x₁, and the forces.
  void MeetConditions() {
    std::vector<Row> rows;
    for (const BoundaryProblem::Condition& condition : problem_.conditions) rows.push_back(RowOf(condition));
    for (const auto& [f, force] : std::views::enumerate(problem_.forces)) {
      Row& row = rows.emplace_back(RowOf(force.condition));
      for (const auto& [i, entry] : std::views::enumerate(row))
        entry = Choose(force.acts, entry, zero_.Constant(i == 2L * unknowns_ + f ? 1 : 0));
    }
    for (const auto& [block, first] : std::views::zip(problem_.blocks, firsts_)) {
      for (int i = 0; i < 2 * std::ssize(block.plain); ++i) {
        if (IsIntegrated(block, i / 2)) continue;
        Row& row = rows.emplace_back(EmptyRow());
        std::ranges::copy(block.plain[i / 2], row.begin() + std::ptrdiff_t{i % 2} * unknowns_ + first);
        row.back() = AtParity(Named("r", first + i / 2), i % 2);
      }
    }
    Node node{.op = Op::kLinearSolve, .tag = static_cast<int>(rows.size()), .uses = kUsesModes};
    for (const Term& entry : rows | std::views::join)
      node.arguments.insert(node.arguments.end(), {Re(entry), Im(entry)});
    Graph& graph = column_.GetGraph();
    const Term solve = graph.Intern(node);
    const auto part = [&](int index) {
      return graph.Intern({.op = Op::kMatrixEntry, .tag = index, .arguments = {solve}});
    };
    for (int i = 0; i < node.tag; ++i) {
      // The sweep up starts with x₀ as the one before the last.
      const std::string name = i < 2 * unknowns_ ? Named("x", i % unknowns_) + (i < unknowns_ ? "'" : "")
                                                 : Named("force", i - 2 * unknowns_);
      column_.Set(name, part(2 * i) + kI * part(2 * i + 1));
    }
  }

  std::vector<Term> Substitute() {
    std::vector<Term> x;
    for (int i = 0; i < unknowns_; ++i) x.push_back(column_.BeforeLast(Named("x", i)));
    for (int i = 0; i < unknowns_; ++i) {
      Term next = problem_.room[i] ? Modes(column_.GetGraph(), *problem_.room[i]) : column_.Fetch(Named("b", i));
      for (int j = 0; j < unknowns_; ++j) next = next + column_.Fetch(Named("A", i, j)) * x[j];
      for (std::size_t f = 0; f < problem_.forces.size(); ++f)
        next = next + Choose(column_.N(), zero_, column_.Last(Named("gain", f, i)) * column_.Last(Named("force", f)));
      column_.Push(Named("x", i), next);
    }
    return x;
  }

 private:
  using Row = std::vector<Term>;  // with the right-hand side last
  static constexpr int kMeanOrder = -1;

  static std::pair<int, int> SumFor(const BoundaryProblem::Probe& probe) {
    return {probe.unknown, probe.place == Place::kMean ? kMeanOrder : probe.order};
  }
  static bool IsIntegrated(const BoundaryProblem::Block& block, int row) {
    return !std::ranges::all_of(block.second[row], [](const Term& entry) { return entry.Is(0.0); });
  }
  Row EmptyRow() const { return Row(2UZ * unknowns_ + problem_.forces.size() + 1, zero_); }
  Term AtParity(const std::string& name, int parity) const {
    return parity == 0 ? column_.Last(name) : column_.BeforeLast(name);
  }

  // Times 4n(n² − 1), the double integral of f has the coefficient (n + 1) fₙ₋₂ − 2n fₙ + (n − 1) fₙ₊₂.
  void EliminateIn(const BoundaryProblem::Block& block, int first, const std::vector<Term>& sources) {
    const int order = static_cast<int>(block.plain.size());
    const Term n = column_.N() + 2.0, one = zero_ + 1.0, weight = 4.0 * n * (n * n - 1.0);
    const auto kept = [&](const Term& mode) {
      return Choose(block.drops_highest.value_or(zero_), Less(mode, top_ - 1.5), one);
    };
    const Term of_middle = -2.0 * n * kept(n), of_highest = (n - 1.0) * kept(n + 2.0);
    TermMatrix pivot = block.plain, below = ScalarMatrix(order, zero_), above = below;
    std::vector<Term> right, b_above;
    for (int i = 0; i < order; ++i) {
      b_above.push_back(column_.BeforeLast(Named("b", first + i)));
      for (int j = 0; j < order; ++j)
        above[i][j] = of_highest * column_.BeforeLast(Named("A", first + i, first + j)) + (i == j ? of_middle : zero_);
    }
    above = MatrixProduct(block.plain, above);
    b_above = MatrixProduct(block.plain, b_above);
    for (int i = 0; i < order; ++i) {
      const Term middle = column_.BeforeLast(Named("r", first + i));
      right.push_back(middle);
      if (!IsIntegrated(block, i)) continue;
      const Term highest = column_.BeforeLast(Named("r above", first + i));
      column_.Push(Named("r above", first + i), middle);
      right[i] = (n + 1.0) * sources[first + i] + of_middle * middle + of_highest * (highest - b_above[i]);
      for (int j = 0; j < order; ++j) {
        pivot[i][j] = above[i][j] + weight * Grouped(column_.Scale() * column_.Scale() * block.second[i][j]);
        below[i][j] = -(n + 1.0) * block.plain[i][j];
      }
    }
    TermMatrix inverse = InverseMatrix(pivot);
    for (Term& entry : inverse | std::views::join) entry = Choose(Less(n, top_ + 0.5), entry, zero_);
    const TermMatrix a = MatrixProduct(inverse, below);
    std::ranges::copy(MatrixProduct(inverse, right), b_.begin() + first);
    for (int i = 0; i < order; ++i) {
      std::ranges::copy(a[i], a_[first + i].begin() + first);
      for (const auto& [gain, force] : std::views::zip(gains_, problem_.forces)) {
        if (force.row >= first && force.row < first + order)
          gain[first + i] = (n + one) * inverse[i][force.row - first];
      }
    }
  }

  /// What mode j adds to a derivative at the lower wall, or to the mean.
  Term Weight(int order) const {
    const Term j = column_.N(), one = zero_ + 1.0;
    Term weight = Choose(j, 2.0 * one, one);
    if (order == kMeanOrder) return Choose(j - 1.0, weight / (1.0 - j * j), zero_);
    for (int k = 0; k < order; ++k) weight = 1.0 / (2 * k + 1) * weight * (j * j - 1.0 * k * k);
    return weight;
  }

  /// The weighted sum over this mode and the higher ones of its parity is G·x + H, with the x of this mode.
  void Accumulate(int unknown, int order) {
    Term h = column_.BeforeLast(Named("H", unknown, order));
    std::vector g(unknowns_, zero_), forced(gains_.size(), zero_);
    g[unknown] = Weight(order);
    for (int i = 0; i < unknowns_; ++i) {
      const Term above = column_.BeforeLast(Named("G", unknown, order, i));
      h = h + above * b_[i];
      for (int j = 0; j < unknowns_; ++j) g[j] = g[j] + above * a_[i][j];
      for (const auto& [sum, gain] : std::views::zip(forced, gains_)) sum = sum + above * gain[i];
    }
    column_.Push(Named("H", unknown, order), h);
    for (int i = 0; i < unknowns_; ++i) column_.Push(Named("G", unknown, order, i), g[i]);
    for (std::size_t f = 0; f < forced.size(); ++f) column_.Set(Named("forced", unknown, order, f), forced[f]);
  }

  Row RowOf(const BoundaryProblem::Condition& condition) const {
    Row row = EmptyRow();
    row.back() = condition.value;
    for (const BoundaryProblem::Probe& probe : condition.probes) {
      const auto [unknown, order] = SumFor(probe);
      for (int parity = 0; parity < (probe.place == Place::kMean ? 1 : 2); ++parity) {
        Term factor = probe.place == Place::kUpper && (parity + order) % 2 == 1 ? -probe.factor : probe.factor;
        for (int k = 0; k < order; ++k) factor = column_.Scale() * factor;
        const auto add = [&](std::size_t index, const Term& value) { row[index] = row[index] + factor * value; };
        for (int i = 0; i < unknowns_; ++i)
          add(parity * unknowns_ + i, AtParity(Named("G", unknown, order, i), parity));
        add(row.size() - 1, -AtParity(Named("H", unknown, order), parity));
        for (std::size_t f = 0; f < problem_.forces.size() && parity == 0; ++f)
          add(2UZ * unknowns_ + f, column_.Last(Named("forced", unknown, order, f)));
      }
    }
    return row;
  }

  ColumnWriter& column_;
  const BoundaryProblem& problem_;
  int top_;
  Term zero_;
  int unknowns_ = 0;
  std::vector<int> firsts_;             // of each block
  std::set<std::pair<int, int>> sums_;  // the unknown and the order of each that the conditions need
  TermMatrix a_;
  std::vector<Term> b_;
  std::vector<std::vector<Term>> gains_;  // for each force, what it adds to b at mode 2
};

}  // namespace

void WriteSolve(ColumnWriter& column, const BoundaryProblem& problem, const std::function<std::vector<Term>()>& sources,
                const std::function<void(const std::vector<Term>&)>& finish) {
  Solver solver(column, problem, column.GetBand()[column.GetBand().dimensions - 1].limit);
  column.Sweep(Way::kDown, [&] { solver.Eliminate(sources()); });
  column.Sweep(Way::kOnlyFirst, [&] { solver.MeetConditions(); });
  column.Sweep(Way::kUp, [&] { finish(solver.Substitute()); });
}

}  // namespace nablacl::spectral
