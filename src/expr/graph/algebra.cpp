#include "expr/graph/algebra.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "expr/graph/evaluate.hpp"
#include "expr/graph/functions.hpp"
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
  if (name == "any_parity" || name == "grouped") return f(name, a) + kI * f(name, b);
  if (name == "without_pole") return f(name, Re(arguments[0]), z) + kI * f(name, Im(arguments[0]), z);
  if (name == "reciprocal") return Conj(z) / Modulus({z}) / Modulus({z});
  if (name == "fabs") return Modulus({z});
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
  std::vector<WideReal> values;
  for (const Term& argument : arguments) values.push_back(argument->value.real());
  const auto result = static_cast<double>(function.host(values.data()));
  if (!std::isfinite(result)) {
    throw InputError(fmt::format("{}({}) is not a finite real number", function.name,
                                 fmt::join(std::vector<double>(values.begin(), values.end()), ", ")));
  }
  return arguments[0].Constant(result);
}

/// Whether the product of two terms must keep their factors inside. Moved out, those would be multiplied with each
/// other, and could leave the range of the numbers where the terms themselves are of order one. Lowering mends that
/// for parameters, but it cannot for reductions, which only the device knows, nor for constants beyond a double.
bool KeepsFactorsInside(const Factors& p, const Factors& q) {
  if (p.rest.Is(1.0) || q.rest.Is(1.0) || p.rest.Uses(kUsesModes) || q.rest.Uses(kUsesModes)) return false;
  if (p.uniform.Uses(kUsesReduction) && q.uniform.Uses(kUsesReduction)) return true;
  return std::abs(std::log10(std::abs(p.constant)) + std::log10(std::abs(q.constant))) > 200;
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
  if (a.Is(0.0) || b.Is(0.0)) return a.Constant(0);
  if (p.rest == q.rest) {
    // abs(a)^2 is a polynomial, and dealiasing must see that.
    const auto scaled = [](const Factors& by, Term term) { return by.constant * by.uniform * term; };
    if (IsCall(p.rest, "sqrt")) return scaled(p, scaled(q, p.rest[0]));
    if (IsCall(p.rest, "fabs") || IsCall(p.rest, "modulus")) {
      const bool is_inside = KeepsFactorsInside(p, q);
      Term sum = a.Constant(0);
      for (const Term& part : p.rest->arguments)
        sum = sum + (is_inside ? scaled(p, part) * scaled(q, part) : part * part);
      return is_inside ? sum : scaled(p, scaled(q, sum));
    }
  }
  if (KeepsFactorsInside(p, q)) return Grouped(a) * Grouped(b);
  const Term uniform = OrderedProduct(p.uniform, q.uniform);
  return Scaled(p.constant * q.constant, Product(uniform, OrderedProduct(p.rest, q.rest)));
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
  if (is_settled && Varies({exponent})) {
    if (base.Uses(kUsesState) && !base.IsUniform()) base->graph->has_varying_power = true;
  } else if (is_settled && (!is_real || !base.IsUniform())) {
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
  if (name == "without_pole" && first.Is(0.0)) return first;
  if (std::ranges::any_of(arguments, [](Term a) { return a->is_complex; })) return ApplyToComplex(name, arguments);
  const int index = FunctionIndex(name);
  const Function& function = Functions()[index];
  if (std::ranges::all_of(arguments, [](Term a) { return a.Is(Op::kConstant); })) return Fold(function, arguments);
  if (function.symmetry != Symmetry::kNone && IsNegative(Factor(first).constant)) {
    std::vector<Term> mirrored = arguments;
    mirrored.front() = -first;
    return (function.symmetry == Symmetry::kOdd ? -1.0 : 1.0) * Apply(name, mirrored);
  }
  // With the sign outside, a symbol such as where(k > 0, kx/k, 0) shows that it is odd.
  if (name == "choose" && arguments[2].Is(0.0) && IsNegative(Factor(arguments[1]).constant))
    return -Choose(first, -arguments[1], arguments[2]);
  return first->graph->Intern({.op = Op::kCall, .tag = index, .arguments = arguments});
}

Term Modulus(const std::vector<Term>& components) {
  std::vector<Term> parts;
  for (const Term& component : components) {
    for (const Term& part : {Re(component), Im(component)}) {
      if (!part.Is(0.0)) parts.push_back(IsNegative(Factor(part).constant) ? -part : part);
    }
  }
  const Term zero = components.front().Constant(0);
  if (parts.size() <= 1) return parts.empty() ? zero : Apply("fabs", parts);
  if (parts.size() > 3)
    parts = {Modulus({parts.begin(), parts.begin() + 3}), Modulus({parts.begin() + 3, parts.end()})};
  parts.resize(3, zero);
  return Apply("modulus", parts);
}

std::vector<Term> Summands(Term term, const std::function<bool(const Term&)>& stays_whole) {
  const auto is_sum = [&](Term part) {
    return (part.Is(Op::kAdd) && !(stays_whole && stays_whole(part))) || (part.Is(Op::kMul) && part[0].IsUniform());
  };
  // Each node passes its weight down to its arguments, so a shared one is visited once.
  const std::vector<Term> order = PostOrder({term}, std::not_fn(is_sum));
  TermMap<Term> weights = {{term, term.Constant(1)}};
  const auto add = [&](Term part, Term weight) {
    const auto entry = weights.try_emplace(part, term.Constant(0)).first;
    entry->second = entry->second + weight;
  };
  std::vector<Term> summands;
  for (auto part = order.rbegin(); part != order.rend(); ++part) {
    const auto found = weights.find(*part);
    if (found == weights.end() || found->second.Is(0.0)) continue;
    const Term weight = found->second;
    if (!is_sum(*part)) {
      summands.push_back(weight * *part);
    } else if (part->Is(Op::kMul)) {
      add((*part)[1], weight * (*part)[0]);
    } else {
      for (const Term& argument : (*part)->arguments) add(argument, weight);
    }
  }
  return summands;
}

Term SumOf(Graph& graph, const std::vector<Term>& terms) {
  Term sum = graph.Constant(0);
  for (const Term& term : terms) sum = sum + term;
  return sum;
}

bool IsCall(Term term, std::string_view function) {
  return term.Is(Op::kCall) && Functions()[term->tag].name == function;
}

bool IsOneOf(Term term, std::initializer_list<std::string_view> functions) {
  return std::ranges::any_of(functions, [&](std::string_view function) { return IsCall(term, function); });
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
