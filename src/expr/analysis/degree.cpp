#include "expr/analysis/degree.hpp"

#include <algorithm>

#include "expr/graph/algebra.hpp"

namespace nablacl::expr {
namespace {

constexpr int kNoTerm = -1;

/// The highest degree in the fields among a sum's terms with a uniform coefficient, and among those with a varying one.
struct TermDegrees {
  int plain = kNoTerm;
  int weighted = kNoTerm;
  bool has_other_terms = false;

  int Total() const { return std::max(plain, weighted == kNoTerm ? kNoTerm : weighted + 1); }
  bool HasFields() const { return plain > 0 || weighted > 0 || has_other_terms; }
};

constexpr TermDegrees kNumber{.plain = 0}, kCoefficient{.weighted = 0};

TermDegrees OfSum(const TermDegrees& a, const TermDegrees& b) {
  return {std::max(a.plain, b.plain), std::max(a.weighted, b.weighted), a.has_other_terms || b.has_other_terms};
}

TermDegrees OfProduct(const TermDegrees& a, const TermDegrees& b) {
  constexpr int kCeiling = 1 << 28;
  const auto add = [&](int p, int q) {
    return p == kNoTerm || q == kNoTerm ? kNoTerm : std::min(p + q, int{kCeiling});
  };
  return {add(a.plain, b.plain),
          std::max({add(a.plain, b.weighted), add(a.weighted, b.plain), add(a.weighted, b.weighted)}),
          a.has_other_terms || b.has_other_terms};
}

TermDegrees Combine(Term term, const TermMap<TermDegrees>& known) {
  if (term.Is(Op::kField) || term.Is(Op::kRandom)) return {.plain = 1};
  if (!term.Uses(kUsesPosition) || term.Is(Op::kPointTable)) return kNumber;
  if (term->arguments.empty()) return kCoefficient;
  const TermDegrees first = known.at(term[0]), last = known.at(term->arguments.back());
  if (term.Is(Op::kAdd)) return OfSum(first, last);
  if (term.Is(Op::kMul)) return OfProduct(first, last);
  if (term.Is(Op::kColumnJob)) {
    TermDegrees sum;
    for (const Term& argument : term->arguments) sum = OfSum(sum, known.at(argument));
    return sum;
  }
  const auto has_fields = [&](Term argument) { return known.at(argument).HasFields(); };
  if (std::ranges::none_of(term->arguments, has_fields)) return kCoefficient;
  // A coefficient under a multiplier does not merge with those outside it.
  if (term.Is(Op::kFilter) || term.Is(Op::kDerivative) || term.Is(Op::kConvolve) || term.Is(Op::kColumnResult))
    return {last.Total(), kNoTerm, last.has_other_terms};
  if (term.Is(Op::kRe) || term.Is(Op::kIm) || IsCall(term, "any_parity") || IsCall(term, "grouped")) return last;
  if (IsCall(term, "choose") && !first.HasFields()) return OfProduct(first, OfSum(known.at(term[1]), last));
  return {.has_other_terms = true};
}

}  // namespace

Degree DegreeOf(Term term) {
  TermMap<TermDegrees> known;
  for (const Term& part : PostOrder({term}, &Term::IsUniform)) known[part] = Combine(part, known);
  return {known.at(term).Total(), known.at(term).has_other_terms};
}

}  // namespace nablacl::expr
