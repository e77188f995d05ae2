#include "expr/algebra.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "expr/evaluate.hpp"
#include "expr/functions.hpp"
#include "nablacl/core/error.hpp"

namespace nablacl::expr {
namespace {

Term Binary(Op op, Term a, Term b) {
  return a->graph->Intern({.op = op, .arguments = {a, b}, .is_complex = a->is_complex || b->is_complex});
}

/// a·b as written, but for factors of 1.
Term Product(Term a, Term b) { return a.Is(1.0) ? b : b.Is(1.0) ? a : Binary(Op::kMul, a, b); }

Term Scaled(Complex constant, Term term) {
  return constant == 0.0 ? term.Constant(0) : Product(term.Constant(constant), term);
}

/// The product of two parts that Factor gave.
Term OrderedProduct(Term a, Term b) { return b < a ? Product(b, a) : Product(a, b); }

bool IsNegative(Complex c) { return c.real() < 0 || (c.real() == 0 && c.imag() < 0); }

std::pair<Term, Term> Parts(Term a) {
  if (!a->is_complex) return {a, a.Constant(0)};
  if (a.Is(Op::kConstant)) return {a.Constant(a->value.real()), a.Constant(a->value.imag())};
  Graph& graph = *a->graph;
  if (const auto known = graph.parts.find(a); known != graph.parts.end()) return known->second;
  std::pair<Term, Term> parts;
  if (a.Is(Op::kAdd) || a.Is(Op::kMul)) {
    const auto [p, q] = Parts(a[0]);
    const auto [r, s] = Parts(a[1]);
    parts = a.Is(Op::kAdd) ? std::pair(p + r, q + s) : std::pair(p * r - q * s, p * s + q * r);
  } else {
    parts = {graph.Intern({.op = Op::kRe, .arguments = {a}}), graph.Intern({.op = Op::kIm, .arguments = {a}})};
  }
  return graph.parts[a] = parts;
}

Term ApplyToComplex(std::string_view name, const std::vector<Term>& arguments) {
  const Term z = arguments.back(), a = Re(z), b = Im(z);
  const auto f = [](std::string_view function, auto... terms) { return Apply(function, {terms...}); };
  if (name == "choose" && !arguments[0]->is_complex) {
    return Choose(arguments[0], Re(arguments[1]), a) + kI * Choose(arguments[0], Im(arguments[1]), b);
  }
  if (name == "any_parity") return f(name, a) + kI * f(name, b);
  if (name == "reciprocal") return Conj(z) / Norm(z);
  if (name == "fabs") return f("sqrt", Norm(z));
  if (name == "exp") return f("exp", a) * (f("cos", b) + kI * f("sin", b));
  if (name == "log") return f("log", f("hypot", a, b)) + kI * f("atan2", b, a);
  if (name == "sqrt") return Power(z, z.Constant(0.5));
  if (name == "sin") return f("sin", a) * f("cosh", b) + kI * f("cos", a) * f("sinh", b);
  if (name == "cos") return f("cos", a) * f("cosh", b) - kI * f("sin", a) * f("sinh", b);
  if (name == "tan") return -kI * f("tanh", kI * z);
  if (name == "sinh") return -kI * f("sin", kI * z);
  if (name == "cosh") return f("cos", kI * z);
  if (name == "tanh") return (f("tanh", a) + kI * f("tan", b)) / (kI * f("tanh", a) * f("tan", b) + 1.0);
  const bool compares = name == "is_less" || name == "is_at_most" || name == "choose";
  const std::string_view typed = compares ? "a condition" : name == "smaller" ? "min" : name == "larger" ? "max" : name;
  throw InputError(fmt::format("{} takes real values, and this one is complex; use re(), im() or abs()", typed));
}

Term Fold(const Function& function, const std::vector<Term>& arguments) {
  std::vector<double> values;
  for (const Term argument : arguments) values.push_back(argument->value.real());
  const double result = function.host(values.data());
  if (!std::isfinite(result)) {
    throw InputError(fmt::format("{}({}) is not a finite real number", function.name, fmt::join(values, ", ")));
  }
  return arguments[0].Constant(result);
}

Term WholePower(Term base, long exponent) {
  if (exponent < 0) return 1.0 / WholePower(base, -exponent);
  if (exponent <= 1) return exponent == 1 ? base : base.Constant(1);
  const Term root = WholePower(base * base, exponent / 2);
  return exponent % 2 == 1 ? root * base : root;
}

}  // namespace

Factors Factor(Term term) {
  const Term one = term.Constant(1);
  if (term.Is(Op::kConstant)) return {term->value, one, one};
  Complex constant = 1;
  if (term.Is(Op::kMul) && term[0].Is(Op::kConstant)) {
    constant = term[0]->value;
    term = term[1];
  }
  if (term.IsUniform()) return {constant, term, one};
  if (term.Is(Op::kMul) && term[0].IsUniform()) return {constant, term[0], term[1]};
  return {constant, one, term};
}

Term operator*(Term a, Term b) {
  const Factors p = Factor(a), q = Factor(b);
  const Complex constant = p.constant * q.constant;
  if (constant == 0.0) return a.Constant(0);
  const Term uniform = OrderedProduct(p.uniform, q.uniform);
  // abs(a)^2 is a polynomial, and dealiasing must see that.
  if (p.rest == q.rest && IsCall(p.rest, "fabs")) return Scaled(constant, uniform) * p.rest[0] * p.rest[0];
  if (p.rest == q.rest && IsCall(p.rest, "sqrt")) return Scaled(constant, uniform) * p.rest[0];
  return Scaled(constant, Product(uniform, OrderedProduct(p.rest, q.rest)));
}

Term operator+(Term a, Term b) {
  if (a.Is(0.0)) return b;
  if (b.Is(0.0)) return a;
  const auto split = [](Term term) {
    const Factors factors = Factor(term);
    return std::pair(Product(factors.uniform, factors.rest), factors.constant);
  };
  auto first = split(a), second = split(b);
  if (first.first == second.first) return Scaled(first.second + second.second, first.first);
  if (second.first < first.first) std::swap(first, second);
  // A shared constant, or at least the sign, moves out, so that a − b and b − a are one node.
  const auto [p, c] = first;
  const auto [q, d] = second;
  if (c == d || c == -d) return Scaled(c, Binary(Op::kAdd, p, Scaled(c == d ? 1 : -1, q)));
  const double sign = IsNegative(c) ? -1 : 1;
  return Scaled(sign, Binary(Op::kAdd, Scaled(sign * c, p), Scaled(sign * d, q)));
}

Term operator/(Term a, Term b) {
  if (b.Is(0.0)) throw InputError("division by zero");
  const Factors p = Factor(a), q = Factor(b);
  const auto invert = [](Term term) { return Apply("reciprocal", {term}); };
  return (p.constant / q.constant) * Product(p.uniform, p.rest) * invert(q.uniform) * invert(q.rest);
}

Term Power(Term base, Term exponent) {
  constexpr double kMostWholePower = 64;
  const bool is_settled = exponent.IsKnownToHost() && !exponent.Uses(kUsesClock) && !exponent->is_complex;
  const bool is_real = !base->is_complex && !exponent->is_complex;
  // Only there does a whole power mean something else than pow: a degree, a parity, or a complex product.
  if (is_settled && (!is_real || !base.IsUniform())) {
    const double value = Evaluate(exponent);
    if (value == std::rint(value) && std::abs(value) <= kMostWholePower) {
      return WholePower(base, std::lround(base->graph->Freeze(exponent)));
    }
  }
  if (is_real) return exponent.Is(0.5) ? Apply("sqrt", {base}) : Apply("pow", {base, exponent});
  const Term modulus = Apply("hypot", {Re(base), Im(base)}), angle = Apply("atan2", {Im(base), Re(base)});
  if (!exponent->is_complex) return Apply("pow", {modulus, exponent}) * Apply("exp", {kI * angle * exponent});
  return Apply("exp", {exponent * (Apply("log", {modulus}) + kI * angle)});
}

Term Re(Term a) { return Parts(a).first; }
Term Im(Term a) { return Parts(a).second; }

Term Apply(std::string_view name, const std::vector<Term>& arguments) {
  const Term first = arguments.front();
  if (name == "choose" && (first.Is(Op::kConstant) || arguments[1] == arguments[2])) {
    return arguments[first.Is(0.0) ? 2 : 1];
  }
  if (std::ranges::any_of(arguments, [](Term a) { return a->is_complex; })) return ApplyToComplex(name, arguments);
  const int index = FunctionIndex(name);
  const Function& function = Functions()[index];
  if (std::ranges::all_of(arguments, [](Term a) { return a.Is(Op::kConstant); })) return Fold(function, arguments);
  if (function.symmetry != Symmetry::kNone && IsNegative(Factor(first).constant)) {
    return (function.symmetry == Symmetry::kOdd ? -1.0 : 1.0) * Apply(name, {-first});
  }
  return first->graph->Intern({.op = Op::kCall, .tag = index, .arguments = arguments});
}

bool IsCall(Term term, std::string_view function) {
  return term.Is(Op::kCall) && Functions()[term->tag].name == function;
}

std::vector<Term> ProductLeaves(Term term) {
  constexpr std::size_t kMostLeaves = 16;
  std::vector<Term> leaves = {term};
  for (std::size_t i = 0; i < leaves.size();) {
    if (!leaves[i].Is(Op::kMul)) {
      ++i;
      continue;
    }
    if (leaves.size() == kMostLeaves) return {term};
    leaves.push_back(leaves[i][1]);
    leaves[i] = leaves[i][0];
  }
  return leaves;
}

}  // namespace nablacl::expr
