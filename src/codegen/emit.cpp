#include "codegen/emit.hpp"

#include <fmt/format.h>

#include <cmath>
#include <limits>

#include "expr/graph/algebra.hpp"
#include "expr/graph/functions.hpp"
#include "nablacl/backend/compile_option.hpp"
#include "nablacl/core/error.hpp"

namespace nablacl::codegen {

using namespace expr;

std::string Literal(double value, Precision precision) {
  if (precision == Precision::kDouble) return OpenclLiteral(value);
  if (std::abs(value) > std::numeric_limits<float>::max()) {
    throw InputError(fmt::format("the number {} is beyond the range of single precision", value));
  }
  return OpenclLiteral(static_cast<float>(value));
}

std::string LanewiseName(const UserFunction& function) { return "lanewise_" + function.name; }

std::string Emitter::Real(Term term) {
  if (term.Is(Op::kConstant)) return "(lanes)(" + Literal(term->value.real(), precision_) + ")";
  if (IsCall(term, "grouped") && !term.IsKnownToHost()) return Real(term[0]);
  if (const auto known = names_.find(term); known != names_.end()) return known->second;
  const std::optional<std::string> loaded = loader_(term, *this);
  const std::string formula = loaded ? *loaded : Formula(term);
  const std::string name = fmt::format("t{}", names_.size());
  statements_ += fmt::format("  const {} {} = {};\n", term->is_complex ? "cplx" : "lanes", name, formula);
  return names_[term] = name;
}

std::string Emitter::Complex(Term term) {
  const std::string re = Real(Re(term));
  return fmt::format("make({}, {})", re, Real(Im(term)));
}

// A product is written inside its sum, since compilers fuse the two only within one statement.
std::string Emitter::Summand(Term term) {
  const bool negative = term.Is(Op::kMul) && term[0].Is(-1.0);
  if (negative) term = term[1];
  const bool inlined = term.Is(Op::kMul) && !term.IsKnownToHost();
  return (negative ? "- " : "+ ") + (inlined ? Formula(term) : Real(term));
}

// One call gives the cosine and the sine. Only the first few are inlined, or a long sum of waves would take minutes to
// compile.
std::string Emitter::OnCircle(const Term& angle) {
  constexpr std::size_t kMostInlined = 4;
  if (!circles_.contains(angle)) {
    const std::string argument = Real(angle), name = fmt::format("c{}", circles_.size());
    statements_ += fmt::format("  const cplx {} = {}({});\n", name,
                               circles_.size() < kMostInlined ? "on_circle" : "call_on_circle", argument);
    circles_[angle] = name;
  }
  return circles_.at(angle);
}

std::string Emitter::Formula(Term term) {
  if (IsOneOf(term, {"cos", "sin"})) return OnCircle(term[0]) + (IsCall(term, "cos") ? ".x" : ".y");
  if (term.Is(Op::kAdd)) {
    const std::string first = Summand(term[0]);
    return (first[0] == '+' ? first.substr(2) : first) + " " + Summand(term[1]);
  }
  std::vector<std::string> a;
  for (const Term& argument : term->arguments) a.push_back(Real(argument));
  switch (term->op) {
    case Op::kMul: return term[0].Is(-1.0) ? "-" + a[1] : a[0] + " * " + a[1];
    case Op::kRe: return a[0] + ".x";
    case Op::kIm: return a[0] + ".y";
    case Op::kCall: return fmt::format("{}({})", Functions()[term->tag].name, fmt::join(a, ", "));
    case Op::kUserCall:
      return fmt::format("{}({})", LanewiseName(term->graph->functions[term->tag]), fmt::join(a, ", "));
    default: throw Error("internal error: a node reached a kernel that cannot compute it");
  }
}

}  // namespace nablacl::codegen
