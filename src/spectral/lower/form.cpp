#include "spectral/lower/form.hpp"

#include <set>

#include "expr/graph/algebra.hpp"

namespace nablacl::spectral {

using namespace expr;

void AddScaled(Form& sum, Term factor, const Form& form) {
  for (const auto& [source, symbol] : form) {
    const auto entry = sum.try_emplace(source, source.Constant(0)).first;
    entry->second = entry->second + factor * symbol;
    if (entry->second.Is(0.0)) sum.erase(entry);
  }
}

Form Scaled(Term factor, const Form& form) {
  Form scaled;
  AddScaled(scaled, factor, form);
  return scaled;
}

Term ToTerm(Graph& graph, const Form& form) {
  Term sum = graph.Constant(0);
  for (const auto& [source, symbol] : form) sum = sum + symbol * source;
  return sum;
}

Form ToForm(Term modes) {
  const Term one = modes.Constant(1);
  if (modes.Is(0.0)) return {};
  if (!modes.Uses(kUsesModes)) return {{one, modes}};
  if (modes.Is(Op::kMul)) {
    const int source = modes[0].Uses(kUsesModes) ? 0 : 1;
    return Scaled(modes[1 - source], ToForm(modes[source]));
  }
  if (!modes.Is(Op::kAdd)) return {{modes, one}};
  Form sum = ToForm(modes[0]);
  AddScaled(sum, one, ToForm(modes[1]));
  return sum;
}

std::pair<Term, Term> TakeRealFactor(Term term) {
  const auto [constant, uniform, rest] = Factor(term);
  const double size = constant.real() != 0 ? constant.real() : constant.imag();
  if (uniform->is_complex) return {term.Constant(size), constant / size * uniform * rest};
  return {size * uniform, constant / size * rest};
}

void MergeForwards(std::vector<Form>& forms) {
  std::set<Term> sources;
  for (const Form& form : forms) {
    for (const auto& entry : form) {
      if (entry.first.Is(Op::kForward)) sources.insert(entry.first);
    }
  }
  // A source's column is its symbol in each form, without their common factor.
  using Column = std::map<std::size_t, Term>;
  std::map<std::pair<int, Column>, Form> alike;
  for (const Term& source : sources) {
    Column column;
    Term common;
    bool is_proportional = true;
    for (std::size_t row = 0; row < forms.size(); ++row) {
      const auto entry = forms[row].find(source);
      if (entry == forms[row].end()) continue;
      const auto [factor, rest] = TakeRealFactor(entry->second);
      if (column.empty()) common = factor;
      is_proportional = is_proportional && Factor(factor).uniform == Factor(common).uniform;
      column[row] = Factor(factor).constant / Factor(common).constant * rest;
    }
    if (is_proportional && common.IsKnownToHost()) alike[{source->tag, column}][source] = common;
  }
  for (const auto& [key, members] : alike) {
    if (members.size() < 2) continue;
    const Term first = members.begin()->first;
    Term points = first.Constant(0);
    for (const auto& [source, factor] : members) points = points + factor * source[0];
    for (const auto& [row, symbol] : key.second) {
      for (const auto& member : members) forms[row].erase(member.first);
      AddScaled(forms[row], symbol, {{Forward(points, DomainOf(first)), first.Constant(1)}});
    }
  }
}

}  // namespace nablacl::spectral
