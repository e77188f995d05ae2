#include "codegen/emit.hpp"

#include <fmt/format.h>

#include <cmath>
#include <limits>
#include <map>
#include <ranges>

#include <algorithm>
#include "expr/graph/algebra.hpp"
#include "expr/graph/functions.hpp"
#include "nablacl/backend/compile_option.hpp"
#include "nablacl/core/error.hpp"

namespace nablacl::codegen {

using namespace expr;

namespace {

bool IsLinear(const Term& term) {
  return !term.IsKnownToHost() && (term.Is(Op::kAdd) || (term.Is(Op::kMul) && term[0].Is(Op::kConstant)));
}

/// A real term as a sum of parts, each times a number. It makes no new uniform term, as Summands() would.
std::map<Term, double> LinearParts(const Term& sum) {
  std::map<Term, double> numbers = {{sum, 1}}, parts;
  for (const Term& term : PostOrder({sum}, std::not_fn(IsLinear)) | std::views::reverse) {
    const double number = numbers[term];
    if (!IsLinear(term)) {
      if (number != 0)
        parts[term.Is(Op::kConstant) ? sum.Constant(1) : term] +=
            number * (term.Is(Op::kConstant) ? term->value.real() : 1);
    } else if (term.Is(Op::kMul)) {
      numbers[term[1]] += number * term[0]->value.real();
    } else {
      for (const Term& argument : term->arguments) numbers[argument] += number;
    }
  }
  return parts;
}

}  // namespace

std::string Literal(double value, Precision precision) {
  if (precision == Precision::kDouble) return OpenclLiteral(value);
  if (std::abs(value) > std::numeric_limits<float>::max()) {
    throw InputError(fmt::format("the number {} is beyond the range of single precision", value));
  }
  return OpenclLiteral(static_cast<float>(value));
}

std::string LanewiseName(const UserFunction& function) { return "lanewise_" + function.name; }

std::string Emitter::Real(Term term) {
  if (term.Is(Op::kConstant) && row_) {
    row_->push_back(term->value.real());
    return fmt::format("(lanes)row[{}]", row_->size() - 1);
  }
  if (term.Is(Op::kConstant)) return "(lanes)(" + Literal(term->value.real(), precision_) + ")";
  if (IsCall(term, "grouped") && !term.IsKnownToHost()) return Real(term[0]);
  if (const std::optional<std::string> name = Load(term)) return *name;
  const std::optional<std::string> sum = RolledSum(term);
  return Name(term, sum ? *sum : Formula(term));
}

/// The name of a term that has one already, or that the loader knows.
std::optional<std::string> Emitter::Load(const Term& term) {
  if (const auto known = names_.find(term); known != names_.end()) return known->second;
  if (not_loaded_.contains(term)) return std::nullopt;
  if (const std::optional<std::string> loaded = loader_(term, *this)) return Name(term, *loaded);
  not_loaded_.insert(term);
  return std::nullopt;
}

std::string Emitter::Name(const Term& term, const std::string& formula) {
  const std::string name = fmt::format("{}{}", row_ ? "s" : "t", names_.size());
  statements_ += fmt::format("  const {} {} = {};\n", term->is_complex ? "cplx" : "lanes", name, formula);
  return names_[term] = name;
}

std::optional<std::string> Emitter::RolledSum(const Term& sum) {
  constexpr std::size_t kFewestTerms = 24, kFewestTurns = 3;
  if (row_ || !sum.Is(Op::kAdd) || not_rolled_.contains(sum)) return std::nullopt;
  const std::vector<Term> parts = PostOrder({sum}, std::not_fn(IsLinear));
  not_rolled_.insert_range(parts);
  const auto calls = [](const Term& term) { return term.Uses(kUsesPosition) && term.Is(Op::kCall); };
  if (parts.size() < 2 * kFewestTerms || !Contains({sum}, calls)) return std::nullopt;

  std::map<std::string, std::vector<std::pair<Term, std::vector<double>>>> alike;  // by their code
  for (const auto& [part, number] : LinearParts(sum)) {
    Emitter turn(precision_, [this](Term term, Emitter&) { return Load(term); });
    turn.row_ = {number};
    const std::string value = turn.Real(part);
    alike[fmt::format("{}  total += row[0] * {};\n", turn.Statements(), value)].emplace_back(part, *turn.row_);
  }
  std::vector<std::string> totals;
  for (const auto& [code, members] : alike) {
    if (members.size() < kFewestTurns) {
      for (const auto& [part, row] : members) totals.push_back(Real(sum.Constant(row[0])) + " * " + Real(part));
      continue;
    }
    std::string table;
    for (const auto& member : members) {
      for (const double number : member.second) table += Literal(number, precision_) + ", ";
    }
    totals.push_back(fmt::format("sum{}", statements_.size()));
    statements_ += fmt::format(
        "  lanes {0};\n  {{\n  const real table[] = {{{1}}};\n  lanes total = (lanes)0;\n"
        "  NO_UNROLL for (int n = 0; n < {2}; ++n) {{\n  const real* row = table + n * {3};\n{4}  }}\n  {0} = total;\n "
        " }}\n",
        totals.back(), table, members.size(), members.front().second.size(), code);
  }
  return totals.empty() ? Real(sum.Constant(0)) : fmt::format("{}", fmt::join(totals, " + "));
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

/// Each part with its number, even if that is 1, and in an order that does not depend on the numbers.
std::string Emitter::Weighted(const Term& sum) {
  std::vector<std::string> parts;
  for (const auto& [part, number] : LinearParts(sum)) {
    const std::string value = part.Is(1.0) ? "" : " * " + Real(part);
    parts.push_back(Real(sum.Constant(number)) + value);
  }
  return parts.empty() ? Real(sum.Constant(0)) : fmt::format("{}", fmt::join(parts, " + "));
}

// One call gives the cosine and the sine.
std::string Emitter::OnCircle(const Term& angle) {
  if (!circles_.contains(angle)) {
    const std::string argument = Real(angle), name = fmt::format("{}{}", row_ ? "d" : "c", circles_.size());
    statements_ += fmt::format("  const cplx {} = on_circle({});\n", name, argument);
    circles_[angle] = name;
  }
  return circles_.at(angle);
}

bool HasComplexEntry(const Term& matrix) {
  return std::ranges::any_of(matrix->arguments | std::views::drop(1) | std::views::stride(2),
                             [](const Term& part) { return !part.Is(0.0); });
}

std::string MatrixFunctionsName(const Term& matrix) {
  return fmt::format("{}_{}{}", HasComplexEntry(matrix) ? "complex" : "real",
                     matrix.Is(Op::kLinearSolve) ? "solve" : "functions", matrix->tag);
}

std::string Emitter::MatrixFunctions(const Term& matrix) {
  if (const auto known = names_.find(matrix); known != names_.end()) return known->second;
  std::vector<std::string> entries;
  for (std::size_t i = 0; i < matrix->arguments.size(); i += 2)
    entries.push_back(Complex(matrix[i] + kI * matrix[i + 1]));
  const std::string name = fmt::format("f{}", names_.size());
  statements_ += fmt::format("  const cplx of_{0}[] = {{{1}}};\n  cplx {0}[{2}];\n  {3}(of_{0}, {0});\n", name,
                             fmt::join(entries, ", "), (matrix.Is(Op::kLinearSolve) ? 1 : 8) * entries.size(),
                             MatrixFunctionsName(matrix));
  return names_[matrix] = name;
}

std::string Emitter::Formula(Term term) {
  if (term.Is(Op::kMatrixEntry))
    return fmt::format("{}[{}].{}", MatrixFunctions(term[0]), term->tag / 2, "xy"[term->tag % 2]);
  if (IsOneOf(term, {"cos", "sin"})) return OnCircle(term[0]) + (IsCall(term, "cos") ? ".x" : ".y");
  if (row_ && (term.Is(Op::kAdd) || (term.Is(Op::kMul) && term[0].Is(Op::kConstant)))) return Weighted(term);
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
