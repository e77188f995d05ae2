#include "solve/stage_writer.hpp"

#include <algorithm>

#include "expr/algebra.hpp"
#include "solve/phi.hpp"

namespace nablacl::solve {

using namespace expr;
using spectral::Slot;

StageWriter::StageWriter(const System& system, Scheme& scheme, int field)
    : dt(scheme.step),
      linear(scheme.rates[field].linear),
      z(Grouped(dt * linear)),
      system_(system),
      scheme_(scheme),
      field_(field) {}

Term StageWriter::Nonlinear(int input, double time) {
  if (field_ == 0) {
    scheme_.stage_times.push_back(time);
    scheme_.task.variants.emplace_back();
    scheme_.task.inputs.resize(scheme_.stage_times.size(), input);
  }
  ++stage_;
  // The update names its registers outright, so that it reads none twice.
  Form form;
  for (const auto& [source, symbol] : scheme_.rates[field_].remainder) {
    const bool is_input = source.Is(Op::kModes) && spectral::SlotOf(source).buffer == Slot::kInput;
    form[is_input ? spectral::Modes(*system_.graph, {input, spectral::SlotOf(source).field}) : source] = symbol;
  }
  return spectral::ToTerm(*system_.graph, form);
}

Term StageWriter::Rate(int input, double time) { return Nonlinear(input, time) + linear * (*this)[input]; }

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
