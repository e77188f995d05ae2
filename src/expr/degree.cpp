#include "expr/degree.hpp"

#include <algorithm>

#include "expr/algebra.hpp"

namespace nablacl::expr {
namespace {

Degree Combine(Term term, const TermMap<Degree>& known) {
  constexpr int kCeiling = 1 << 28;
  if (term.Is(Op::kField)) return {1};
  if (term.IsUniform() || term->arguments.empty()) return {0};
  const Degree first = known.at(term[0]), last = known.at(term->arguments.back());
  const bool other = first.has_other_terms || last.has_other_terms;
  if (term.Is(Op::kAdd)) return {std::max(first.polynomial, last.polynomial), other};
  if (term.Is(Op::kMul)) {
    const bool none = first.polynomial < 0 || last.polynomial < 0;
    return {none ? -1 : std::min(first.polynomial + last.polynomial, kCeiling), other};
  }
  if ((!term.Is(Op::kCall) && !term.Is(Op::kUserCall)) || IsCall(term, "any_parity")) return last;
  const auto has_fields = [&](Term a) { return known.at(a).polynomial != 0 || known.at(a).has_other_terms; };
  if (IsCall(term, "choose") && !has_fields(term[0])) {
    const Degree middle = known.at(term[1]);
    return {std::max(middle.polynomial, last.polynomial), middle.has_other_terms || other};
  }
  return std::ranges::any_of(term->arguments, has_fields) ? Degree{-1, true} : Degree{0};
}

}  // namespace

Degree DegreeOf(Term term) {
  TermMap<Degree> known;
  for (const Term part : PostOrder({term}, &Term::IsUniform)) known[part] = Combine(part, known);
  return known.at(term);
}

}  // namespace nablacl::expr
