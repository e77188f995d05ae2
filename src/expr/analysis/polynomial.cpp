#include "expr/analysis/polynomial.hpp"

#include <algorithm>

#include "expr/graph/algebra.hpp"
#include "expr/graph/nonlocal.hpp"

namespace nablacl::expr {
namespace {

constexpr std::size_t kMostMonomials = 256, kMostFactors = 32;

void Add(Polynomial& sum, Monomial monomial, Complex coefficient) {
  std::ranges::sort(monomial, std::less<>());
  const auto entry = sum.try_emplace(std::move(monomial), 0).first;
  entry->second = SumOrZero(entry->second, coefficient);
  if (entry->second == 0.0) sum.erase(entry);
}

/// Nothing if it would be too long, or leave the range of the numbers.
std::optional<Polynomial> Product(const Polynomial& a, const Polynomial& b) {
  if (a.size() * b.size() > kMostMonomials) return std::nullopt;
  Polynomial product;
  for (const auto& [first, p] : a) {
    for (const auto& [second, q] : b) {
      if (first.size() + second.size() > kMostFactors || !std::isnormal(std::abs(p * q))) return std::nullopt;
      Monomial both = first;
      both.append_range(second);
      Add(product, std::move(both), p * q);
    }
  }
  return product;
}

/// Adds a monomial, with each kx²/k² in it replaced by 1 − (ky² + kz²)/k². That holds for k = 0 too, as long as another
/// factor is 0 there.
void AddReduced(Polynomial& sum, Graph& graph, const Monomial& monomial, Complex coefficient) {
  const Term inverse = InverseSquaredWavenumber(graph), kx = graph.Wavenumber(0);
  Monomial rest = monomial;
  const auto take = [&](const Term& factor) {
    const auto found = std::ranges::find(rest, factor);
    return found != rest.end() && (rest.erase(found), true);
  };
  const auto vanishes_at_zero = [&](const Term& factor) { return factor.Is(Op::kWavenumber) || factor == inverse; };
  if (!take(inverse) || !take(kx) || !take(kx) || std::ranges::none_of(rest, vanishes_at_zero))
    return Add(sum, monomial, coefficient);
  AddReduced(sum, graph, rest, coefficient);
  for (int axis = 1; axis < graph.grid.Dimensions(); ++axis) {
    Monomial across = rest;
    across.append_range(Monomial{graph.Wavenumber(axis), graph.Wavenumber(axis), inverse});
    AddReduced(sum, graph, across, -coefficient);
  }
}

}  // namespace

Complex SumOrZero(Complex a, Complex b) {
  const auto add = [](double p, double q) { return std::abs(p + q) <= 1e-15 * std::abs(p) ? 0 : p + q; };
  return {add(a.real(), b.real()), add(a.imag(), b.imag())};
}

Polynomial Expand(Term term) {
  const auto is_atom = [](const Term& part) { return !part.Is(Op::kAdd) && !part.Is(Op::kMul); };
  TermMap<Polynomial> known;
  for (const Term& part : PostOrder({term}, is_atom)) {
    std::optional<Polynomial> expanded;
    if (part.Is(Op::kConstant)) {
      Add(expanded.emplace(), {}, part->value);
    } else if (part.Is(Op::kMul)) {
      expanded = Product(known.at(part[0]), known.at(part[1]));
    } else if (part.Is(Op::kAdd) && known.at(part[0]).size() + known.at(part[1]).size() <= kMostMonomials) {
      expanded = known.at(part[0]);
      for (const auto& [monomial, coefficient] : known.at(part[1])) Add(*expanded, monomial, coefficient);
    }
    known[part] = expanded.value_or(Polynomial{{{part}, 1}});
  }
  Polynomial reduced;
  for (const auto& [monomial, coefficient] : known.at(term)) AddReduced(reduced, *term->graph, monomial, coefficient);
  return reduced;
}

}  // namespace nablacl::expr
