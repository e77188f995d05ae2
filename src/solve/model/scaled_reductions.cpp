#include "solve/model/scaled_reductions.hpp"

#include <algorithm>
#include <cmath>

#include "expr/graph/algebra.hpp"
#include "expr/graph/nonlocal.hpp"

namespace nablacl::solve {

using namespace expr;

namespace {

/// A term that the host can evaluate, and that is about as large as `operand`.
Term RoughSize(const System& system, Term operand) {
  const auto is_leaf = [](Term term) { return term.IsUniform() || !term.Uses(kUsesState); };
  TermMap<Term> sizes;
  for (const Term& term : PostOrder({operand}, is_leaf)) {
    Term size = term.Constant(1);
    if (is_leaf(term)) {
      if (term.IsKnownToHost()) size = Modulus({term});
      // A mean is subtracted from something of its own size, or divides it.
      if (term.Is(Op::kReduce)) size = RoughSize(system, term[0]);
      if (IsCall(term, "reciprocal") && term[0].Is(Op::kReduce)) size = 1.0 / RoughSize(system, term[0][0]);
    } else if (term.Is(Op::kField)) {
      size = system.graph->MemberParameter("size of " +
                                           system.infos[system.OwnerOf(system.fields.of_component[term->tag])].name);
    } else if (term.Is(Op::kMul) || IsCall(term, "reciprocal") || IsCall(term, "sqrt")) {
      std::vector<Term> arguments;
      for (const Term& argument : term->arguments) arguments.push_back(sizes.at(argument));
      size = Rebuild(term, arguments);
    } else if (term.Is(Op::kAdd)) {
      size = Apply("larger", {sizes.at(term[0]), sizes.at(term[1])});
    } else if (term.Is(Op::kFilter) || term.Is(Op::kDerivative)) {
      size = sizes.at(term->arguments.back());
    } else if (term.Is(Op::kRe) || term.Is(Op::kIm) || IsCall(term, "fabs") || IsCall(term, "modulus")) {
      size = sizes.at(term[0]);
    }
    sizes[term] = size;
  }
  return sizes.at(operand);
}

}  // namespace

bool HasExtremeField(const System& system, const std::vector<FieldSize>& sizes) {
  const double most_bits = system.setup.precision == Precision::kDouble ? 200 : 24;
  return std::ranges::any_of(sizes, [&](const FieldSize& size) {
    return std::isnormal(size.Whole()) && std::abs(std::log2(size.Whole())) > most_bits;
  });
}

Term WithScaledReductions(const System& system, const std::vector<FieldSize>& sizes, Term quantity) {
  for (std::size_t owner = 0; owner < system.infos.size(); ++owner) {
    std::vector<double> each;
    for (std::size_t member = 0; member < system.Members(); ++member)
      each.push_back(system.PartOf(sizes, member)[owner].Whole());
    system.Set(system.graph->MemberParameter("size of " + system.infos[owner].name), each);
  }
  return Substitute(quantity, [&](Term term) -> std::optional<Term> {
    if (!term.Is(Op::kReduce)) return std::nullopt;
    const Term size = Apply("binary_root", {RoughSize(system, term[0]), term.Constant(1)});
    std::vector<Term> summands = Summands(term[0]);
    for (Term& summand : summands) summand = summand / size;
    return size * Reduce(static_cast<ReduceKind>(term->tag), SumOf(*system.graph, summands));
  });
}

}  // namespace nablacl::solve
