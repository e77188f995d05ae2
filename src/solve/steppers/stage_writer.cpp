#include "solve/steppers/stage_writer.hpp"

#include <algorithm>

#include "expr/graph/algebra.hpp"
#include "solve/linear/linearization.hpp"
#include "solve/linear/phi.hpp"

namespace nablacl::solve {

using namespace expr;
using spectral::Slot;

StageWriter::StageWriter(const System& system, Scheme& scheme, int field)
    : dt(scheme.step),
      linear(system.rates[field].linear),
      z(Grouped(dt * linear)),
      system_(system),
      scheme_(scheme),
      field_(field) {}

Term StageWriter::Nonlinear(int input, double time, bool with_added_noise) {
  if (field_ == 0) {
    scheme_.stage_times.push_back(time);
    scheme_.task.variants.emplace_back();
    scheme_.task.inputs.resize(scheme_.stage_times.size(), input);
  }
  ++stage_;
  // The update names its registers outright, so that it reads none twice.
  Form form;
  for (const auto& [source, symbol] : system_.rates[field_].remainder) {
    if (!with_added_noise && IsAddedNoise(source, symbol)) continue;
    const bool is_input = source.Is(Op::kModes) && spectral::SlotOf(source).buffer == Slot::kInput;
    form[is_input ? spectral::Modes(*system_.graph, {input, spectral::SlotOf(source).field}) : source] = symbol;
  }
  return spectral::ToTerm(*system_.graph, form);
}

Term StageWriter::Rate(int input, double time) { return Nonlinear(input, time) + linear * (*this)[input]; }

Term StageWriter::AddedNoise() const {
  Form noise = system_.rates[field_].remainder;
  std::erase_if(noise, [](const auto& entry) { return !IsAddedNoise(entry.first, entry.second); });
  return spectral::ToTerm(*system_.graph, noise);
}

// Over a step, du = L u dt + dW gains the variance (exp(2 Re z) − 1)/(2 Re z) times that of dW. Any phase would do for
// the gain; that of the step's middle leaves a difference of order z².
void StageWriter::GiveNoiseItsVariance(Term response) {
  if (z.Is(0.0)) return;
  const Term growth = 2.0 * Re(z), one = z.Constant(1);
  const Term size = growth.Is(0.0) ? one : Choose(growth, Apply("sqrt", {Apply("expm1", {growth}) / growth}), one);
  const Term exact = Tabulated(size * Apply("exp", {0.5 * kI * Im(z)}));
  for (auto& [target, value] : scheme_.task.variants.back()) {
    if (target.buffer == 0 && target.field == field_) value = value + (exact - response) * (dt * AddedNoise());
  }
}

void StageWriter::Set(int index, Term value) {
  scheme_.task.variants[stage_].push_back({{index, field_}, value});
  scheme_.registers = std::max(scheme_.registers, index + 1);
}

void StageWriter::Pass(Term value) {
  Set(kPassingRegister, value);
  scheme_.task.scratch = kPassingRegister;
}

// Elsewhere the transforms dwarf the cost of a coefficient, and a table would add traffic and memory.
Term StageWriter::Tabulated(Term coefficient) const {
  if (system_.setup.state.dimensions > 1 || !coefficient.Uses(kUsesK)) return coefficient;
  std::vector<Term>& tables = scheme_.tables;
  const auto index = std::ranges::find(tables, coefficient) - tables.begin();
  if (index == std::ssize(tables)) tables.push_back(coefficient);
  const Term stored = spectral::Modes(*system_.graph, {Scheme::kTableRegister, static_cast<int>(index)});
  return coefficient->is_complex ? stored : Re(stored);
}

Term StageWriter::Exponential(double fraction) const { return Tabulated(Apply("exp", {fraction * z})); }

std::array<Term, 4> StageWriter::PhiOf(double fraction) const {
  std::array<Term, 4> phi =
      Phi(fraction * z, Apply("exp", {fraction * z}), system_.setup.precision == Precision::kDouble);
  for (Term& each : phi) each = Tabulated(each);
  return phi;
}

}  // namespace nablacl::solve
