#include "expr/graph/nonlocal.hpp"

#include "expr/graph/algebra.hpp"
#include "expr/graph/functions.hpp"
#include "nablacl/core/error.hpp"

namespace nablacl::expr {

Differentiation DifferentiationOf(Term derivative) {
  return {derivative->tag & 3, static_cast<AxisMask>(derivative->tag >> 2)};
}

Term Rebuild(Term term, const std::vector<Term>& a) {
  switch (term->op) {
    case Op::kAdd: return a[0] + a[1];
    case Op::kMul: return a[0] * a[1];
    case Op::kCall: return Apply(Functions()[term->tag].name, a);
    case Op::kUserCall: return UserCall(term->tag, a);
    case Op::kRe: return Re(a[0]);
    case Op::kIm: return Im(a[0]);
    case Op::kReduce: return Reduce(static_cast<ReduceKind>(term->tag), a[0]);
    case Op::kFilter: return Filter(a[0], a[1], term->tag);
    case Op::kDerivative: return Differentiate(DifferentiationOf(term), a[0]);
    case Op::kConvolve: return Convolve(a[0], a[1], a[2], term->tag);
    default: break;
  }
  const unsigned all = ~0U;
  return term->graph->Intern(
      {.op = term->op, .tag = term->tag, .arguments = a, .is_complex = term->is_complex, .uses = term->uses}, all);
}

Term Filter(Term symbol, Term operand, AxisMask odd) {
  if (symbol.Is(0.0) || operand.Is(0.0)) return symbol.Constant(0);
  return symbol->graph->Intern({.op = Op::kFilter,
                                .tag = static_cast<int>(odd),
                                .arguments = {symbol, operand},
                                .is_complex = operand->is_complex || ConjugateSymbol(symbol) != symbol,
                                .uses = kUsesPosition},
                               kUsesK);
}

Term Differentiate(Differentiation how, Term operand) {
  if (operand.Is(0.0)) return operand;
  return operand->graph->Intern({.op = Op::kDerivative,
                                 .tag = static_cast<int>(how.odd << 2) | how.axis,
                                 .arguments = {operand},
                                 .is_complex = operand->is_complex,
                                 .uses = kUsesPosition});
}

std::optional<Multiplication> AsMultiplication(Term term) {
  if (term.Is(Op::kFilter)) return Multiplication{term[0], term[1], static_cast<AxisMask>(term->tag)};
  if (!term.Is(Op::kDerivative)) return std::nullopt;
  const auto [axis, odd] = DifferentiationOf(term);
  Graph& graph = *term->graph;
  return Multiplication{axis == Differentiation::kLaplacian ? -graph.SquaredWavenumber() : kI * graph.Wavenumber(axis),
                        term[0], odd};
}

Term InverseSquaredWavenumber(Graph& graph) {
  const Term k2 = graph.SquaredWavenumber();
  return Choose(k2, 1.0 / k2, graph.Constant(0));
}

Term WithoutPressure(Term symbol) {
  return Substitute(symbol, InverseSquaredWavenumber(*symbol->graph), symbol.Constant(0));
}

Term Convolve(Term kernel, Term symbol, Term operand, AxisMask open) {
  if (operand.Is(0.0)) return operand;
  if (operand->is_complex)
    return Convolve(kernel, symbol, Re(operand), open) + kI * Convolve(kernel, symbol, Im(operand), open);
  if (kernel->is_complex)
    return Convolve(Re(kernel), symbol, operand, open) + kI * Convolve(Im(kernel), symbol.Constant(0), operand, open);
  return kernel->graph->Intern({.op = Op::kConvolve,
                                .tag = static_cast<int>(open),
                                .arguments = {kernel, symbol, operand},
                                .uses = kUsesPosition},
                               kUsesK);
}

Term ModeArrayTerm(Graph& graph, ModeArray what) {
  return graph.Intern({.op = Op::kModeArray, .tag = what.array << 3 | what.part << 2 | what.symmetry, .uses = kUsesK});
}

ModeArray ModeArrayOf(Term term) {
  return {term->tag >> 3, term->tag >> 2 & 1, static_cast<ModeArray::Symmetry>(term->tag & 3)};
}

Term WithCoefficients(Term symbol) {
  return Filter(symbol, symbol->graph->Intern({.op = Op::kImpulse, .uses = kUsesPosition | kUsesState}), 0);
}

Term Reduce(ReduceKind reduction, Term operand) {
  if (operand->is_complex) {
    if (reduction != ReduceKind::kMean) {
      throw InputError("complex values have no order, so no min or max; use re(), im() or abs()");
    }
    return Reduce(reduction, Re(operand)) + kI * Reduce(reduction, Im(operand));
  }
  if (operand.IsUniform()) return operand;
  return operand->graph->Intern(
      {.op = Op::kReduce, .tag = static_cast<int>(reduction), .arguments = {operand}, .uses = kUsesReduction},
      kUsesPosition);
}

Term UserCall(int function, const std::vector<Term>& arguments) {
  // The host cannot run it, so it never counts as uniform.
  return arguments.front()->graph->Intern(
      {.op = Op::kUserCall, .tag = function, .arguments = arguments, .uses = kUsesPosition});
}

Term Substitute(Term root, const std::function<std::optional<Term>(Term)>& replace) {
  TermMap<Term> image;
  const auto is_replaced = [&](Term term) {
    const std::optional<Term> replacement = replace(term);
    if (replacement) image[term] = *replacement;
    return replacement.has_value();
  };
  for (const Term& term : PostOrder({root}, is_replaced)) {
    if (image.contains(term)) continue;
    std::vector<Term> arguments;
    for (const Term& argument : term->arguments) arguments.push_back(image.at(argument));
    image[term] = arguments == term->arguments ? term : Rebuild(term, arguments);
  }
  return image.at(root);
}

Term ValueAtZero(Term symbol) {
  const Term k2 = symbol->graph->SquaredWavenumber();
  try {
    return Substitute(symbol, [&](Term term) -> std::optional<Term> {
      if (IsCall(term, "choose") && term[0] == k2) return ValueAtZero(term[2]);
      return !term.Uses(kUsesK)         ? std::optional(term)
             : term.Is(Op::kWavenumber) ? std::optional(k2.Constant(0))
                                        : std::nullopt;
    });
  } catch (const InputError&) {
    return symbol.Constant(0);
  }
}

Term Reflect(Term symbol, AxisMask axes) {
  return Substitute(symbol, [axes](Term term) -> std::optional<Term> {
    if (!term.Uses(axes)) return term;
    if (!term.Is(Op::kModeArray)) return term.Is(Op::kWavenumber) ? std::optional(-term) : std::nullopt;
    // One axis is reflected only for its Nyquist mode, which has one entry for both signs.
    ModeArray array = ModeArrayOf(term);
    if (axes != kUsesK || array.symmetry == ModeArray::kEven) return term;
    if (array.symmetry == ModeArray::kOdd) return -term;
    array.symmetry = array.symmetry == ModeArray::kWhole ? ModeArray::kWholeReflected : ModeArray::kWhole;
    return ModeArrayTerm(*term->graph, array);
  });
}

Term ConjugateSymbol(Term symbol) {
  const Term re = Re(symbol), im = Im(symbol);
  const Term reflected_re = Reflect(re, kUsesK), reflected_im = Reflect(im, kUsesK);
  if (reflected_re == re && reflected_im == -im) return symbol;
  if (reflected_re == -re && reflected_im == im) return -symbol;
  return reflected_re - kI * reflected_im;
}

}  // namespace nablacl::expr
