#include "solve/steppers/stage_writer.hpp"

#include <algorithm>

#include "expr/graph/algebra.hpp"
#include "solve/linear/linearization.hpp"

namespace nablacl::solve {

using expr::Op;
using spectral::FieldRef;

namespace {

/// L·dt. What its blocks look up goes into the scheme's tables.
LinearOperator LinearPartTimesStep(const System& system, Scheme& scheme) {
  std::vector<Term> diagonal;
  for (const RateParts& rate : system.rates) diagonal.push_back(Grouped(scheme.step * rate.linear));
  const auto lookup = [&tables = scheme.block_tables](const Term& number) {
    const auto index = std::ranges::find(tables, number) - tables.begin();
    if (index == std::ssize(tables)) tables.push_back(number);
    return number->graph->Intern({.op = Op::kTable, .tag = static_cast<int>(index), .uses = expr::kUsesK});
  };
  std::vector<BlockAlgebra> blocks;
  for (const CoupledBlock& block : system.blocks) blocks.emplace_back(block, lookup);
  return LinearOperator(diagonal, blocks);
}

/// Whether a spectrum is not yet 0 half way to the highest mode.
bool IsBroad(const System& system, const Term& spectrum) {
  return expr::Evaluate(spectrum, *system.values, [&](Term k) {
           return 0.5 * system.setup.state[k->tag].limit * system.graph->grid.Fundamental(k->tag);
         }) != 0;
}

}  // namespace

StageWriter::StageWriter(const System& system, Scheme& scheme)
    : dt(scheme.step), z(LinearPartTimesStep(system, scheme)), system_(system), scheme_(scheme) {}

StateVector StageWriter::StageRate(int input, double time, bool with_added_noise) {
  scheme_.stage_times.push_back(time);
  scheme_.task.variants.emplace_back();
  scheme_.task.inputs.resize(scheme_.stage_times.size(), input);
  StateVector rates;
  for (const Form& remainder : system_.remainders) {
    // The update names the input's copy outright, so that it reads none twice.
    Form form;
    for (const auto& [source, symbol] : remainder) {
      if (!with_added_noise && IsAddedNoise(source, symbol)) continue;
      const bool is_input = source.Is(Op::kModes) && spectral::FieldRefOf(source).buffer == FieldRef::kInput;
      form[is_input ? spectral::Modes(*system_.graph, {input, spectral::FieldRefOf(source).field}) : Drawn(source)] =
          symbol;
    }
    rates.fields.push_back(spectral::ToTerm(*system_.graph, form));
  }
  return rates;
}

StateVector StageWriter::operator[](int copy) const {
  StateVector vector;
  for (int field = 0; field < system_.fields.evolving; ++field)
    vector.fields.push_back(spectral::Modes(*system_.graph, {copy, field}));
  return vector;
}

void StageWriter::Set(int copy, const StateVector& value) {
  std::vector<spectral::Assignment>& assignments = scheme_.task.variants.back();
  for (int field = 0; field < system_.fields.evolving; ++field)
    assignments.push_back({{copy, field}, value.fields[field]});
  // A kernel that finishes one field before it starts the next has the fewest values alive.
  std::ranges::stable_sort(assignments, {}, [](const spectral::Assignment& each) { return each.target.field; });
  scheme_.copies = std::max(scheme_.copies, copy + 1);
}

void StageWriter::Pass(const StateVector& value) {
  Set(kPassed, value);
  scheme_.task.scratch = kPassed;
}

StateVector StageWriter::AddedNoise() {
  StateVector noises;
  for (const RateParts& rate : system_.rates) {
    Form noise;
    for (const auto& [source, symbol] : rate.remainder) {
      if (IsAddedNoise(source, symbol)) noise[Drawn(source)] = symbol;
    }
    noises.fields.push_back(spectral::ToTerm(*system_.graph, noise));
  }
  return noises;
}

void StageWriter::GiveNoiseItsVariance(const LinearOperator& response) {
  const StateVector missing = (Tabulated(z.NoiseGain()) - response) * (dt * AddedNoise());
  for (auto& [target, value] : scheme_.task.variants.back()) {
    if (target.buffer == 0) value = value + missing.fields[target.field];
  }
}

Term StageWriter::TableEntry(const Term& value) const {
  std::vector<Term>& tables = scheme_.tables;
  const auto index = std::ranges::find(tables, value) - tables.begin();
  if (index == std::ssize(tables)) tables.push_back(value);
  return spectral::Modes(*system_.graph, {FieldRef::kTables, static_cast<int>(index)});
}

// White noise is the same in all stages of a step. If most modes have some, the first stage keeps what it draws.
Term StageWriter::Drawn(const Term& source) {
  const std::size_t stage = scheme_.stage_times.size() - 1;
  if (!source.Is(Op::kNoise) || !spectral::IsRedrawn(source) || stage == 0 || !system_.wall_parts.empty())
    return source;
  if (source[1].Uses(expr::kUsesClock) || !IsBroad(system_, source[1])) return source;
  const bool is_new = !std::ranges::contains(scheme_.tables, source);
  const Term entry = TableEntry(source);
  if (is_new) scheme_.task.variants.front().push_back({spectral::FieldRefOf(entry), source});
  return entry;
}

// On a line, coefficients are looked up. In 2-D so are complex ones, whose series cost more than their traffic. In 3-D
// the transforms dwarf their cost, and tables would outgrow the state.
LinearOperator StageWriter::Tabulated(const LinearOperator& coefficient) const {
  return coefficient.WithEntries([&](Term entry) {
    const int most_dimensions = entry->is_complex ? 2 : 1;
    if (system_.setup.state.dimensions > most_dimensions || !entry.Uses(expr::kUsesK)) return entry;
    return entry->is_complex ? TableEntry(entry) : Re(TableEntry(entry));
  });
}

LinearOperator StageWriter::Exponential(double fraction) const { return Tabulated(z.Exponential(fraction)); }

std::array<LinearOperator, 4> StageWriter::Phi(double fraction) const {
  std::array<LinearOperator, 4> phi = z.PhiFunctions(fraction, system_.setup.precision == Precision::kDouble);
  for (LinearOperator& each : phi) each = Tabulated(each);
  return phi;
}

}  // namespace nablacl::solve
