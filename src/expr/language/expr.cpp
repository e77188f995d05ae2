#include "nablacl/expr/expr.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "expr/graph/algebra.hpp"
#include "expr/graph/evaluate.hpp"
#include "expr/language/operands.hpp"
#include "nablacl/core/error.hpp"

namespace nablacl {

using expr::MapComponents;
using expr::RankOf;
using expr::ScalarOf;
using expr::Term;
using expr::Terms;
using expr::TermsOf;

namespace {

void CheckSameRank(const Expr& a, const Expr& b, std::string_view verb) {
  if (a.Shape().size() != b.Shape().size())
    throw InputError(fmt::format("cannot {} {} and {}", verb, RankOf(a), RankOf(b)));
}

Expr Compare(std::string_view function, const Expr& a, const Expr& b) {
  ScalarOf(a, "a comparison");
  ScalarOf(b, "a comparison");
  return MapComponents({a, b}, [&](const Terms& t) { return Apply(function, t); });
}

}  // namespace

Expr::Expr(double value) : Expr(std::complex<double>(value)) {}

Expr::Expr(std::complex<double> value) {
  const auto graph = std::make_shared<expr::Graph>(Grid());
  *this = ToExpr(graph, {graph->Constant(value)}, false);
}

const std::vector<int>& Expr::Shape() const { return data_->shape; }
int Expr::Size() const { return static_cast<int>(data_->components.size()); }

bool Expr::IsComplex() const {
  return std::ranges::any_of(TermsOf(*this), [](Term term) { return term->is_complex; });
}

bool Expr::IsUniform() const { return std::ranges::all_of(TermsOf(*this), &Term::IsUniform); }

Expr Expr::operator[](int component) const {
  if (IsScalar()) throw InputError("a scalar has no components");
  if (component < 0 || component >= Shape()[0]) {
    const std::string name =
        component < 0 || component > 2 ? std::to_string(component) : std::string{AxisName(component)};
    throw InputError(fmt::format("{} has no component {}", RankOf(*this), name));
  }
  const std::ptrdiff_t size = Size() / Shape()[0];
  const auto first = data_->components.begin() + component * size;
  return ToExpr(data_->graph, Terms(first, first + size), IsTensor());
}

std::vector<Expr> Expr::Components() const {
  std::vector<Expr> components;
  for (const Term& term : data_->components) components.push_back(ToExpr(data_->graph, {term}, false));
  return components;
}

std::complex<double> Expr::Value() const {
  const Term term = ScalarOf(*this, "a number");
  if (!term.IsKnownToHost() || term.Uses(expr::kUsesClock)) {
    throw InputError("a constant is needed here, but this depends on the fields, the coordinates or the time");
  }
  return {Evaluate(Re(term)), Evaluate(Im(term))};
}

Expr Vector(const std::vector<Expr>& components) {
  constexpr std::size_t kLongest = 8;
  if (components.empty() || components.size() > kLongest) {
    throw InputError(fmt::format("a vector has 1 to {} components, not {}", kLongest, components.size()));
  }
  const std::vector<Expr> unified = expr::Unify(components);
  ExprData data{expr::GraphOf(unified.front()), {}, unified.front().Shape()};
  for (const Expr& component : unified) {
    if (component.IsTensor()) throw InputError("a tensor has two indices, so it cannot be a component");
    if (component.Shape() != data.shape) {
      throw InputError(
          fmt::format("the components must be alike, but they are {} and {}", RankOf(unified[0]), RankOf(component)));
    }
    data.components.append_range(TermsOf(component));
  }
  data.shape.insert(data.shape.begin(), static_cast<int>(components.size()));
  return ExprData::ToExpr(data);
}

Expr operator+(const Expr& a, const Expr& b) {
  CheckSameRank(a, b, "add");
  return MapComponents({a, b}, [](const Terms& t) { return t[0] + t[1]; });
}

Expr operator-(const Expr& a, const Expr& b) {
  CheckSameRank(a, b, "subtract");
  return a + -b;
}

Expr operator-(const Expr& a) {
  return MapComponents({a}, [](const Terms& t) { return -t[0]; });
}

Expr operator*(const Expr& a, const Expr& b) {
  if (a.IsVector() && b.IsVector()) throw InputError("cannot multiply two vectors; use dot(a, b) or cross(a, b)");
  if (!a.IsScalar() && !b.IsScalar())
    throw InputError(fmt::format("cannot multiply {} by {}; use dot(a, b)", RankOf(a), RankOf(b)));
  return MapComponents({a, b}, [](const Terms& t) { return t[0] * t[1]; });
}

Expr operator/(const Expr& a, const Expr& b) {
  ScalarOf(b, "a divisor");
  return MapComponents({a, b}, [](const Terms& t) { return t[0] / t[1]; });
}

Expr Pow(const Expr& base, const Expr& exponent) {
  if (!base.IsScalar()) {
    throw InputError(fmt::format("a power needs a scalar, but this is a {}; its square is dot(a, a)",
                                 base.IsVector() ? "vector" : "tensor"));
  }
  ScalarOf(exponent, "an exponent");
  return MapComponents({base, exponent}, [](const Terms& t) { return Power(t[0], t[1]); });
}

Expr operator<(const Expr& a, const Expr& b) { return Compare("is_less", a, b); }
Expr operator<=(const Expr& a, const Expr& b) { return Compare("is_at_most", a, b); }

Expr operator==(const Expr& a, const Expr& b) {
  if (a.IsComplex() || b.IsComplex()) return Where(Re(a) == Re(b), Im(a) == Im(b), 0);
  return Where(a <= b, b <= a, 0);
}

Expr operator!=(const Expr& a, const Expr& b) { return Where(a == b, 0, 1); }

Expr Where(const Expr& condition, const Expr& yes, const Expr& no) {
  ScalarOf(condition, "a condition");
  return MapComponents({condition, yes, no}, [](const Terms& t) { return Apply("choose", t); });
}

Expr Re(const Expr& a) {
  return MapComponents({a}, [](const Terms& t) { return Re(t[0]); });
}

Expr Im(const Expr& a) {
  return MapComponents({a}, [](const Terms& t) { return Im(t[0]); });
}

Expr Conj(const Expr& a) {
  return MapComponents({a}, [](const Terms& t) { return Conj(t[0]); });
}

Expr Abs(const Expr& a) {
  const Term length = expr::Modulus(TermsOf(a));
  expr::CheckOneSpace(length);
  return ToExpr(expr::GraphOf(a), {length}, false);
}

}  // namespace nablacl
