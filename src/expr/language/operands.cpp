#include "expr/language/operands.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "expr/graph/algebra.hpp"
#include "nablacl/core/error.hpp"

namespace nablacl::expr {
namespace {

bool IsConstant(const Expr& value) {
  return std::ranges::all_of(TermsOf(value), [](Term term) { return term.Is(Op::kConstant); });
}

constexpr const char* kWavenumberPlaces =
    "kx, ky, kz and k belong in the first argument of multiplier(symbol, f) or in a spectrum, apart from fields and "
    "coordinates";

}  // namespace

Expr ToExpr(const std::shared_ptr<Graph>& graph, const Terms& components, bool is_vector) {
  return ExprData::ToExpr({graph, components, std::vector(is_vector ? 1 : 0, static_cast<int>(components.size()))});
}

Expr ShapedLike(const Expr& like, const Terms& components) {
  return ExprData::ToExpr({GraphOf(like), components, like.Shape()});
}

Expr MoveTo(const std::shared_ptr<Graph>& graph, const Expr& value) {
  if (GraphOf(value) == graph) return value;
  if (!IsConstant(value)) throw InputError("the expression belongs to another problem");
  Terms terms = TermsOf(value);
  for (Term& term : terms) term = graph->Constant(term->value);
  return ExprData::ToExpr({graph, terms, value.Shape()});
}

std::vector<Expr> Unify(std::vector<Expr> operands) {
  const auto claim = [](const Expr& value) { return std::pair(!IsConstant(value), GraphOf(value)->grid.Dimensions()); };
  const std::shared_ptr<Graph> graph = GraphOf(std::ranges::max(operands, {}, claim));
  for (Expr& operand : operands) operand = MoveTo(graph, operand);
  return operands;
}

std::string RankOf(const Expr& value) {
  if (value.IsScalar()) return "a scalar";
  if (value.IsTensor()) return fmt::format("a {}×{} tensor", value.Shape()[0], value.Shape()[1]);
  return fmt::format("a vector of {} component{}", value.Size(), value.Size() == 1 ? "" : "s");
}

Term ScalarOf(const Expr& value, std::string_view user) {
  if (!value.IsScalar()) throw InputError(fmt::format("{} needs a scalar, but this is {}", user, RankOf(value)));
  return TermsOf(value).front();
}

void CheckOneSpace(Term term) {
  if (term.Uses(kUsesK) && term.Uses(kUsesPosition)) throw InputError(kWavenumberPlaces);
}

void CheckNoWavenumbers(const Expr& value) {
  for (const Term& term : TermsOf(value)) {
    if (term.Uses(kUsesK)) throw InputError(kWavenumberPlaces);
  }
}

void CheckRealValue(Term value) {
  if (value.Uses(kUsesK)) throw InputError(kWavenumberPlaces);
  if (value->is_complex) throw InputError("a real value is needed, and this one is complex; use re(), im() or abs()");
}

void CheckNoSamples(const Terms& terms) {
  if (Contains(terms, Op::kArray)) {
    throw InputError("samples serve only as initial values; make them a field without an equation");
  }
}

void CheckHasAxis(const Grid& grid, int axis) {
  if (axis >= 0 && axis < grid.Dimensions()) return;
  throw InputError(fmt::format("a {}-D grid has no {} axis", grid.Dimensions(), AxisName(axis)));
}

bool HasWhiteNoise(const Terms& terms) {
  return Contains(terms, [](Term term) { return term.Is(Op::kRandom) && term->tag != 0; });
}

void CheckNoWhiteNoise(const Terms& terms) {
  if (HasWhiteNoise(terms)) throw InputError("white_noise has no value at an instant, so only equations can use it");
}

Expr MapComponents(const std::vector<Expr>& operands, const std::function<Term(const Terms&)>& function) {
  const std::vector<Expr> unified = Unify(operands);
  const auto first_vector = std::ranges::find_if_not(unified, &Expr::IsScalar);
  const Expr& shape = first_vector != unified.end() ? *first_vector : unified.front();
  Terms results;
  for (int component = 0; component < shape.Size(); ++component) {
    Terms arguments;
    for (const Expr& operand : unified) {
      if (!operand.IsScalar() && operand.Shape() != shape.Shape()) {
        throw InputError(fmt::format("cannot combine {} with {}", RankOf(shape), RankOf(operand)));
      }
      arguments.push_back(TermsOf(operand)[operand.IsScalar() ? 0 : component]);
    }
    const Term result = function(arguments);
    results.push_back(Im(result).Is(0.0) ? Re(result) : result);  // a·conj(a) is real
    CheckOneSpace(results.back());
  }
  return ShapedLike(shape, results);
}

}  // namespace nablacl::expr
