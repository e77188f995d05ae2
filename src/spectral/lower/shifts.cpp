#include "spectral/lower/shifts.hpp"

#include <utility>

#include "expr/graph/algebra.hpp"
#include "expr/graph/nonlocal.hpp"
#include "nablacl/core/error.hpp"

namespace nablacl::spectral {

using namespace expr;

namespace {

Term Shifted(const Term& root, TermMap<Term>& images) {
  Graph& graph = *root->graph;
  const Term phase =
      graph.Intern({.op = Op::kShift, .tag = std::to_underlying(Shift::kPhase), .is_complex = true, .uses = kUsesK});
  const Term cells = graph.Intern({.op = Op::kShift, .tag = std::to_underlying(Shift::kCells), .uses = kUsesPosition});
  for (const Term& term : PostOrder({root}, [&](const Term& part) { return images.contains(part); })) {
    if (images.contains(term)) continue;
    if (term.Is(Op::kStored))
      throw InputError("phase shifts need a periodic box, and this equation has a convolution or is in free space");
    std::vector<Term> arguments;
    for (const Term& argument : term->arguments) arguments.push_back(images.at(argument));
    if (term.Is(Op::kInverse)) arguments[0] = phase * arguments[0];
    Term image = arguments == term->arguments ? term : Rebuild(term, arguments);
    if (term.Is(Op::kForward)) image = Conj(phase) * image;
    if (term.Is(Op::kCoordinate)) image = image + SpacingOf(graph, term->tag) * cells;
    images[term] = image;
  }
  return images.at(root);
}

}  // namespace

Task WithShifts(Task task) {
  TermMap<Term> images;
  for (std::vector<Assignment>& variant : task.variants) {
    for (Assignment& assignment : variant) assignment.value = Shifted(assignment.value, images);
  }
  for (Term& scalar : task.scalars) scalar = Shifted(scalar, images);
  return task;
}

}  // namespace nablacl::spectral
