#include "solve/model/coupled_blocks.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>

#include "expr/graph/algebra.hpp"
#include "solve/model/system.hpp"
#include "solve/model/vanishing.hpp"

namespace nablacl::solve {

using namespace expr;

namespace {

constexpr std::size_t kMostDenseFields = 8, kMostBlockFields = 16;

Term InputOf(const System& system, int field) {
  return spectral::Modes(*system.graph, {spectral::FieldRef::kInput, field});
}

/// The constant factors of all evolving fields in all remainders.
TermMatrix SteadyCoupling(const System& system) {
  TermMatrix coupling = ScalarMatrix(system.rates.size(), system.graph->Constant(0));
  for (const auto& [row, rate] : std::views::zip(coupling, system.rates)) {
    for (int source = 0; source < std::ssize(row); ++source) {
      const auto entry = rate.remainder.find(InputOf(system, source));
      if (entry == rate.remainder.end()) continue;
      const Term steady = SeparateSteady(entry->second).first;
      if (!VanishesForAllModes(steady, system.setup.state)) row[source] = steady;
    }
  }
  return coupling;
}

/// The sets of two or more that entries link, in either direction.
std::vector<std::vector<int>> LinkedSets(const TermMatrix& coupling) {
  std::vector<int> labels(coupling.size());
  std::iota(labels.begin(), labels.end(), 0);
  for (std::size_t row = 0; row < coupling.size(); ++row) {
    for (std::size_t column = 0; column < coupling.size(); ++column) {
      if (!coupling[row][column].Is(0.0)) std::ranges::replace(labels, auto(labels[column]), auto(labels[row]));
    }
  }
  std::vector<std::vector<int>> sets(labels.size());
  for (int field = 0; field < std::ssize(labels); ++field) sets[labels[field]].push_back(field);
  std::erase_if(sets, [](const std::vector<int>& set) { return set.size() < 2; });
  std::ranges::sort(sets);
  return sets;
}

/// The largest modulus of some symbols, over a ladder of modes.
double LargestOf(const System& system, std::vector<Term> symbols) {
  for (Term& symbol : symbols) symbol = Modulus({spectral::Unbalanced(symbol)});
  Evaluator evaluate = system.EvaluatorOf(symbols);
  double largest = 0;
  const auto modes = SampleModes(system.setup.state);
  system.values->ForMembers(0, Varies(symbols) ? system.Members() : 1, [&](std::size_t) {
    for (const std::array<int, 3>& mode : modes) {
      for (const double size :
           evaluate([&](Term k) { return mode.at(k->tag) * system.graph->grid.Fundamental(k->tag); }))
        largest = std::fmax(largest, size);
    }
  });
  return largest;
}

/// Whether the block's polynomial would magnify rounding by more than `allowed` in such a step.
bool RoundsBadly(const System& system, const CoupledBlock& block, double step, double allowed) {
  std::vector<Term> squares, gaps;
  for (std::size_t row = 0; row < block.fields.size(); ++row) {
    gaps.push_back(system.rates[block.fields[row]].linear - system.rates[block.fields[0]].linear);
    for (std::size_t column = 0; column <= row; ++column)
      squares.push_back(block.coupling[row][column] * block.coupling[column][row]);
  }
  // The order of its factors spares the diagonal the first two powers.
  return step * std::sqrt(LargestOf(system, squares)) > block.most_phase ||
         std::pow(std::max(step * LargestOf(system, gaps), 1.0), block.polynomial->Degree() - 3) > allowed;
}

CoupledBlock BlockOf(const System& system, const TermMatrix& coupling, const std::vector<int>& fields,
                     std::optional<double> step) {
  CoupledBlock block{fields};
  const auto times_step = [&](const Term& rate) { return Grouped(system.Step() * rate); };
  for (const int row : fields) {
    block.coupling.emplace_back();
    block.z.rest.emplace_back();
    for (const int column : fields) {
      block.coupling.back().push_back(coupling[row][column]);
      block.z.rest.back().push_back(times_step(coupling[row][column]));
    }
    const Term own = times_step(system.rates[row].linear);
    const auto same = std::ranges::find_if(
        block.z.diagonals, [&](const Term& known) { return VanishesForAllModes(known - own, system.setup.state); });
    block.z.group.push_back(static_cast<int>(same - block.z.diagonals.begin()));
    if (same == block.z.diagonals.end()) block.z.diagonals.push_back(own);
  }
  // On a line, whole matrices cost little.
  const bool can_be_dense = fields.size() <= kMostDenseFields;
  if (fields.size() > kMostBlockFields || (can_be_dense && system.setup.state.dimensions == 1)) return block;
  block.polynomial = FindMinimalPolynomial(block.z, system.setup.state);
  if (!block.polynomial) return block;
  // Where all roots but one are small, the polynomial's terms exceed their sum by the large one to that many powers.
  const double allowed = system.setup.precision == Precision::kDouble ? 1e-9 : 3e-4;
  block.most_phase = std::pow(allowed / system.Epsilon(), 1.0 / std::max(block.polynomial->Degree() - 1, 1));
  if (can_be_dense && step && RoundsBadly(system, block, *step, allowed / system.Epsilon())) block.polynomial.reset();
  return block;
}

void RemoveFromRemainders(const CoupledBlock& block, System& system) {
  for (const int row : block.fields) {
    Form& remainder = system.rates[row].remainder;
    for (const int column : block.fields) {
      const auto entry = remainder.extract(InputOf(system, column));
      if (entry) spectral::AddScaled(remainder, SeparateSteady(entry.mapped()).second, spectral::ToForm(entry.key()));
    }
  }
}

}  // namespace

void FindCoupledBlocks(System& system, std::optional<double> step) {
  const TermMatrix coupling = SteadyCoupling(system);
  for (const std::vector<int>& fields : LinkedSets(coupling)) {
    CoupledBlock block = BlockOf(system, coupling, fields, step);
    if (!block.polynomial && fields.size() > kMostDenseFields) {
      system.has_exact_coupling = false;
      system.remarks.push_back(fmt::format(
          "linear terms couple '{}' to {} more fields, which is too many to integrate exactly; they stay explicit",
          system.fields.stored[fields[0]].name, fields.size() - 1));
      continue;
    }
    RemoveFromRemainders(block, system);
    system.blocks.push_back(std::move(block));
    system.has_moved_terms = true;
  }
}

}  // namespace nablacl::solve
