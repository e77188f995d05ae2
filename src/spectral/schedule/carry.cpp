#include "spectral/schedule/carry.hpp"

#include <algorithm>
#include <set>

#include "expr/graph/algebra.hpp"
#include "spectral/lower/form.hpp"

namespace nablacl::spectral {

using namespace expr;

namespace {

/// The wanted field as a sum of factors that can wait, each times a field that cannot.
Form Decompose(Term wanted, int axis) {
  Form parts;
  // A convolution multiplies two spectra, which is not a linear form.
  const auto is_kernel = [](Term term) {
    return term.Is(Op::kForward) && DomainOf(term).space.kind == Space::kDoubled;
  };
  const auto is_source = [](Term term) { return term.Is(Op::kForward) || term.IsUniform(); };
  if (std::ranges::any_of(PostOrder({wanted}, is_source), is_kernel)) return {{wanted, wanted.Constant(1)}};
  for (const auto& [source, symbol] : ToForm(wanted)) {
    Term before = source, after = source.Constant(1);
    for (const Term& leaf : ProductLeaves(symbol)) {
      Term& side = leaf.Uses(kUsesKx << axis) ? before : after;
      side = side * leaf;
    }
    AddScaled(parts, after, {{before, source.Constant(1)}});
  }
  return parts;
}

Carry Assemble(const std::vector<Form>& fields, const std::vector<int>& odd, Graph& graph, Carry carry) {
  for (std::size_t i = 0; i < fields.size(); ++i) {
    Term sum = graph.Constant(0);
    for (const auto& [part, factor] : fields[i]) {
      // One part can serve two fields only in the same basis.
      std::size_t index = 0;
      while (index < carry.carried.size() && (carry.carried[index] != part || carry.odd[index] != odd[i])) ++index;
      if (index == carry.carried.size()) {
        carry.carried.push_back(part);
        carry.odd.push_back(odd[i]);
      }
      sum = sum + factor * Modes(graph, {FieldRef::kCarried, static_cast<int>(index)});
    }
    carry.restored.push_back(sum);
  }
  return carry;
}

}  // namespace

Carry CarryAlong(const std::vector<Term>& wanted, const std::vector<int>& odd, int axis, const Carry& start) {
  if (wanted.empty()) return {};
  Graph& graph = *wanted.front()->graph;
  std::vector<Form> decomposed;
  std::vector<int> odd_here;
  std::set<Term> needed_alone;
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    decomposed.push_back(Decompose(wanted[i], axis));
    odd_here.push_back(odd[i] & 1 << axis);
    if (decomposed.back().size() == 1) needed_alone.insert(decomposed.back().begin()->first);
  }
  // Try decomposing every field, and only those whose parts are carried anyway. The fewer carried fields win.
  std::vector<Form> sparing = decomposed;
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    const bool is_free =
        std::ranges::all_of(decomposed[i], [&](const auto& part) { return needed_alone.contains(part.first); });
    if (!is_free) sparing[i] = {{wanted[i], graph.Constant(1)}};
  }
  const Carry first = Assemble(sparing, odd_here, graph, start), second = Assemble(decomposed, odd_here, graph, start);
  return second.carried.size() < first.carried.size() ? second : first;
}

}  // namespace nablacl::spectral
