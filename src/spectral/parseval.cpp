#include "spectral/parseval.hpp"

#include "expr/algebra.hpp"

namespace nablacl::spectral {

using namespace expr;

Term ZeroMode(Graph& graph) { return Choose(graph.SquaredWavenumber(), graph.Constant(0), graph.Constant(1)); }

std::optional<Term> MeanByParseval(Term points) {
  const auto is_linear = [](Term term) {
    return !term.IsUniform() && (term.Is(Op::kAdd) || (term.Is(Op::kMul) && term[0].IsUniform()));
  };
  const Term zero_mode = ZeroMode(*points->graph);
  TermMap<Term> density;
  for (const Term term : PostOrder({points}, std::not_fn(is_linear))) {
    if (term.IsUniform()) {
      density[term] = term * zero_mode;
    } else if (is_linear(term)) {
      density[term] = term.Is(Op::kAdd) ? density.at(term[0]) + density.at(term[1]) : term[0] * density.at(term[1]);
    } else if (term.Is(Op::kInverse) && DomainOf(term).odd == 0) {
      density[term] = zero_mode * Re(term[0]);
    } else if (term.Is(Op::kMul) && term[0].Is(Op::kInverse) && term[1].Is(Op::kInverse) &&
               term[0]->tag == term[1]->tag) {
      const Term a = term[0][0], b = term[1][0];
      density[term] = Re(a) * Re(b) + Im(a) * Im(b);
    } else {
      return std::nullopt;
    }
  }
  return ModeSum(density.at(points));
}

}  // namespace nablacl::spectral
