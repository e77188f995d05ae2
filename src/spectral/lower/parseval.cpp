#include "spectral/lower/parseval.hpp"

#include "expr/graph/algebra.hpp"

namespace nablacl::spectral {

using namespace expr;

namespace {

/// A term at the points as one inverse transform, with the real factor that balancing may have grouped with it.
struct Transform {
  Term inverse;
  Term factor;

  Term Part(Term (*of)(Term)) const { return factor.Is(1.0) ? of(inverse[0]) : Grouped(factor * of(inverse[0])); }
};

std::optional<Transform> AsTransform(Term term) {
  const auto [constant, uniform, rest] = Factor(IsCall(term, "grouped") ? term[0] : term);
  return rest.Is(Op::kInverse) ? std::optional(Transform{rest, constant * uniform}) : std::nullopt;
}

/// What each mode adds to the mean of a product of two transforms.
std::optional<Term> ProductDensity(Term product) {
  if (!product.Is(Op::kMul)) return std::nullopt;
  const std::optional<Transform> a = AsTransform(product[0]), b = AsTransform(product[1]);
  if (!a || !b || a->inverse->tag != b->inverse->tag) return std::nullopt;
  return a->Part(Re) * b->Part(Re) + a->Part(Im) * b->Part(Im);
}

}  // namespace

Term ZeroMode(Graph& graph) { return Choose(graph.SquaredWavenumber(), graph.Constant(0), graph.Constant(1)); }

std::optional<Term> MeanByParseval(Term points) {
  const auto is_linear = [](Term term) {
    return !term.IsUniform() && (term.Is(Op::kAdd) || (term.Is(Op::kMul) && term[0].IsUniform()));
  };
  const Term zero_mode = ZeroMode(*points->graph);
  TermMap<Term> density;
  for (const Term& term : PostOrder({points}, std::not_fn(is_linear))) {
    if (term.IsUniform()) {
      density[term] = term * zero_mode;
    } else if (is_linear(term)) {
      density[term] = term.Is(Op::kAdd) ? density.at(term[0]) + density.at(term[1]) : term[0] * density.at(term[1]);
    } else if (term.Is(Op::kInverse) && DomainOf(term).odd == 0) {
      density[term] = zero_mode * Re(term[0]);
    } else if (const std::optional<Term> of_product = ProductDensity(term)) {
      density[term] = *of_product;
    } else {
      return std::nullopt;
    }
  }
  return ModeSum(density.at(points));
}

}  // namespace nablacl::spectral
