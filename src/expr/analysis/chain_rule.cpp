#include "expr/analysis/chain_rule.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <numbers>

#include "expr/graph/algebra.hpp"
#include "expr/graph/evaluate.hpp"
#include "expr/graph/functions.hpp"

namespace nablacl::expr {
namespace {

using std::numbers::ln10;
using std::numbers::ln2;

Term F(std::string_view function, Term argument) { return Apply(function, {argument}); }

/// The slope of lgamma, by differences of sixth order.
Term Digamma(Term a) {
  const Term step = 1.0 / 256 * a;
  const auto difference = [&](double n) { return F("lgamma", a + n * step) - F("lgamma", a - n * step); };
  return (0.75 * difference(1) - 0.15 * difference(2) + 1.0 / 60 * difference(3)) / step;
}

/// The slope of each function of one argument `a`, whose value there is `f`. Steps have none.
const std::map<std::string_view, Term (*)(Term a, Term f)>& Slopes() {
  static const std::map<std::string_view, Term (*)(Term, Term)> slopes = {
      {"sin", [](Term a, Term) { return F("cos", a); }},
      {"cos", [](Term a, Term) { return -F("sin", a); }},
      {"tan", [](Term, Term f) { return f * f + 1.0; }},
      {"asin", [](Term a, Term) { return 1.0 / F("sqrt", 1.0 - a * a); }},
      {"acos", [](Term a, Term) { return -1.0 / F("sqrt", 1.0 - a * a); }},
      {"atan", [](Term a, Term) { return 1.0 / (a * a + 1.0); }},
      {"sinh", [](Term a, Term) { return F("cosh", a); }},
      {"cosh", [](Term a, Term) { return F("sinh", a); }},
      {"tanh", [](Term, Term f) { return 1.0 - f * f; }},
      {"asinh", [](Term a, Term) { return 1.0 / F("sqrt", a * a + 1.0); }},
      {"acosh", [](Term a, Term) { return 1.0 / F("sqrt", a * a - 1.0); }},
      {"atanh", [](Term a, Term) { return 1.0 / (1.0 - a * a); }},
      {"exp", [](Term, Term f) { return f; }},
      {"exp2", [](Term, Term f) { return ln2 * f; }},
      {"expm1", [](Term a, Term) { return F("exp", a); }},
      {"log", [](Term a, Term) { return 1.0 / a; }},
      {"log2", [](Term a, Term) { return 1 / ln2 / a; }},
      {"log10", [](Term a, Term) { return 1 / ln10 / a; }},
      {"log1p", [](Term a, Term) { return 1.0 / (a + 1.0); }},
      {"sqrt", [](Term, Term f) { return 0.5 / f; }},
      {"cbrt", [](Term, Term f) { return 1.0 / 3 / (f * f); }},
      {"erf", [](Term a, Term) { return 2 * std::numbers::inv_sqrtpi * F("exp", -a * a); }},
      {"erfc", [](Term a, Term) { return -2 * std::numbers::inv_sqrtpi * F("exp", -a * a); }},
      {"tgamma", [](Term a, Term f) { return f * Digamma(a); }},
      {"lgamma", [](Term a, Term) { return Digamma(a); }},
      {"fabs", [](Term a, Term) { return F("sign", a); }}};
  return slopes;
}

/// a′/a. Far from a pulse such as 1/cosh(x), both overflow while their quotient stays finite.
Term RelativeSlope(Term a, const std::function<Term(Term)>& of) {
  if (of(a).Is(0.0)) return of(a);
  if (a.Is(Op::kMul) && a[0] == a[1]) return 2.0 * RelativeSlope(a[0], of);
  if (const std::vector<Term> factors = ProductLeaves(a); factors.size() > 1) {
    Term sum = a.Constant(0);
    for (const Term& factor : factors) sum = sum + RelativeSlope(factor, of);
    return sum;
  }
  if (IsCall(a, "cosh")) return F("tanh", a[0]) * of(a[0]);
  if (IsCall(a, "exp")) return of(a[0]);
  // As in the logistic function 1/(1 + exp(x)).
  for (int side = 0; side < 2 && a.Is(Op::kAdd); ++side) {
    const Factors growing = Factor(a[side]);
    if (of(a[1 - side]).Is(0.0) && IsCall(growing.rest, "exp") && of(growing.uniform).Is(0.0))
      return (1.0 - a[1 - side] / a) * of(growing.rest[0]);
  }
  return of(a) / a;
}

Term OfSeveralArguments(Term call, const std::function<Term(Term)>& of) {
  const Term a = call[0], b = call[1], zero = call.Constant(0);
  if (IsCall(call, "choose")) return Choose(a, of(b), of(call[2]));
  if (IsCall(call, "pow")) {
    const Term by_exponent = of(b).Is(0.0) ? zero : call * F("log", a) * of(b);
    return of(a).Is(0.0) ? by_exponent : b * Apply("pow", {a, b - 1.0}) * of(a) + by_exponent;
  }
  if (IsCall(call, "atan2")) return (b * of(a) - a * of(b)) / (a * a + b * b);
  if (IsOneOf(call, {"hypot", "modulus"})) {
    Term sum = zero;
    for (const Term& part : call->arguments) sum = sum + part / call * of(part);
    return sum;
  }
  const Term is_less = Apply("is_less", {a, b});
  if (IsOneOf(call, {"fmin", "smaller"})) return Choose(is_less, of(a), of(b));
  if (IsOneOf(call, {"fmax", "larger"})) return Choose(is_less, of(b), of(a));
  if (IsCall(call, "fdim")) return Choose(is_less, zero, of(a) - of(b));
  if (IsCall(call, "copysign")) return F("sign", a) * F("sign", call) * of(a);
  return IsOneOf(call, {"fmod", "remainder"}) ? of(a) : zero;
}

}  // namespace

Term ChainRule(Term term, const std::function<Term(Term)>& of) {
  if (term.Is(Op::kAdd)) return of(term[0]) + of(term[1]);
  if (term.Is(Op::kMul)) return of(term[0]) * term[1] + term[0] * of(term[1]);
  if (term->arguments.size() > 1) return OfSeveralArguments(term, of);
  const Term a = term[0];
  if (of(a).Is(0.0)) return of(a);
  if (IsOneOf(term, {"any_parity", "grouped"})) return F(Functions()[term->tag].name, of(a));
  if (IsCall(term, "reciprocal")) return -term * RelativeSlope(a, of);
  const auto slope = Slopes().find(Functions()[term->tag].name);
  return slope == Slopes().end() ? term.Constant(0) : slope->second(a, term) * of(a);
}

Term SlopeOf(Term root, const std::function<Term(Term)>& of_leaf) {
  const auto is_leaf = [](Term term) { return term.IsUniform() || !IsArithmetic(term); };
  TermMap<Term> slopes;
  for (const Term& term : PostOrder({root}, is_leaf))
    slopes[term] = is_leaf(term) ? of_leaf(term) : ChainRule(term, [&](Term argument) { return slopes.at(argument); });
  return slopes.at(root);
}

bool Jumps(Term call) {
  return IsOneOf(call, {"floor", "ceil", "round", "rint", "trunc", "sign", "copysign", "fmod", "remainder", "atan2",
                        "is_less", "is_at_most", "choose"});
}

bool HasKink(Term call) { return IsOneOf(call, {"fabs", "fmin", "fmax", "smaller", "larger", "fdim"}); }

}  // namespace nablacl::expr
