#include "solve/steppers/stage_writer.hpp"

#include <algorithm>

#include "expr/graph/algebra.hpp"
#include "solve/linear/linearization.hpp"

namespace nablacl::solve {

using expr::Op;
using spectral::FieldRef;

namespace {

LinearOperator LinearPartTimes(const System& system, const Term& step) {
  std::vector<Term> diagonal;
  for (const RateParts& rate : system.rates) diagonal.push_back(Grouped(step * rate.linear));
  return LinearOperator(diagonal);
}

}  // namespace

StageWriter::StageWriter(const System& system, Scheme& scheme)
    : dt(scheme.step), z(LinearPartTimes(system, dt)), system_(system), scheme_(scheme) {}

StateVector StageWriter::StageRate(int input, double time, bool with_added_noise) {
  scheme_.stage_times.push_back(time);
  scheme_.task.variants.emplace_back();
  scheme_.task.inputs.resize(scheme_.stage_times.size(), input);
  StateVector rates;
  for (const RateParts& rate : system_.rates) {
    // The update names the input's copy outright, so that it reads none twice.
    Form form;
    for (const auto& [source, symbol] : rate.remainder) {
      if (!with_added_noise && IsAddedNoise(source, symbol)) continue;
      const bool is_input = source.Is(Op::kModes) && spectral::FieldRefOf(source).buffer == FieldRef::kInput;
      form[is_input ? spectral::Modes(*system_.graph, {input, spectral::FieldRefOf(source).field}) : source] = symbol;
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

StateVector StageWriter::AddedNoise() const {
  StateVector noises;
  for (const RateParts& rate : system_.rates) {
    Form noise = rate.remainder;
    std::erase_if(noise, [](const auto& entry) { return !IsAddedNoise(entry.first, entry.second); });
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

// On a line, coefficients are looked up. Elsewhere the transforms dwarf their cost, and a table would add traffic.
LinearOperator StageWriter::Tabulated(const LinearOperator& coefficient) const {
  return coefficient.WithEntries([&](Term entry) {
    if (system_.setup.state.dimensions > 1 || !entry.Uses(expr::kUsesK)) return entry;
    std::vector<Term>& tables = scheme_.tables;
    const auto index = std::ranges::find(tables, entry) - tables.begin();
    if (index == std::ssize(tables)) tables.push_back(entry);
    const Term stored = spectral::Modes(*system_.graph, {Scheme::kTableCopy, static_cast<int>(index)});
    return entry->is_complex ? stored : Re(stored);
  });
}

LinearOperator StageWriter::Exponential(double fraction) const { return Tabulated((fraction * z).Exponential()); }

std::array<LinearOperator, 4> StageWriter::Phi(double fraction) const {
  std::array<LinearOperator, 4> phi = (fraction * z).PhiFunctions(system_.setup.precision == Precision::kDouble);
  for (LinearOperator& each : phi) each = Tabulated(each);
  return phi;
}

}  // namespace nablacl::solve
