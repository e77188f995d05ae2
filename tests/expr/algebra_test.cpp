#include "expr/graph/algebra.hpp"

#include <boost/test/unit_test.hpp>
#include <random>

#include "codegen/emit.hpp"
#include "expr/analysis/degree.hpp"
#include "expr/graph/evaluate.hpp"
#include "expr/language/operands.hpp"
#include "nablacl/expr/scope.hpp"

namespace nablacl::expr {

BOOST_AUTO_TEST_SUITE(algebra)

BOOST_AUTO_TEST_CASE(SimplifyingKeepsTheValue) {
  std::mt19937 random(1);
  const double point[] = {0.3, -0.7};
  for (int trial = 0; trial < 300; ++trial) {
    Scope scope(Grid({8, 8}, {1}));
    std::vector<std::pair<Expr, Complex>> pool = {{scope.X(), point[0]},
                                                  {scope.Y(), point[1]},
                                                  {scope.Parameter("p", 1.25), 1.25},
                                                  {scope.Parameter("q", {0.5, -0.25}), {0.5, -0.25}},
                                                  {2.0, 2.0},
                                                  {kI, kI},
                                                  {-0.5, -0.5}};
    for (int step = 0; step < 12; ++step) {
      Expr a, b;
      Complex u, v;
      std::tie(a, u) = pool[random() % pool.size()];
      std::tie(b, v) = pool[random() % pool.size()];
      const Expr positive = Abs(b) * Abs(b) + 1;
      const Expr off_the_cut = a * kI * 0.01 + positive + Abs(a);
      const Complex w = u * kI * 0.01 + std::norm(v) + 1.0 + std::abs(u);
      const std::function<std::pair<Expr, Complex>()> choices[] = {
          [&] { return std::pair(a + b, u + v); },
          [&] { return std::pair(a - b, u - v); },
          [&] { return std::pair(a * b, u * v); },
          [&] { return std::pair(a / off_the_cut, u / w); },
          [&] { return std::pair(Conj(a) + Im(a), std::conj(u) + u.imag()); },
          [&] { return std::pair(Pow(a, 3), u * u * u); },
          [&] { return std::pair(Sin(-a) + Cos(a), std::cos(u) - std::sin(u)); },
          [&] { return std::pair(Exp(a) - Cosh(a) * Sinh(a), std::exp(u) - std::cosh(u) * std::sinh(u)); },
          [&] { return std::pair(Tanh(a / 9) + Tan(a / 9), std::tanh(u / 9.0) + std::tan(u / 9.0)); },
          [&] { return std::pair(Log(off_the_cut) + Sqrt(off_the_cut), std::log(w) + std::sqrt(w)); },
          [&] { return std::pair(Pow(off_the_cut, a / 4), std::pow(w, u / 4.0)); }};
      const auto [value, expected] = choices[random() % std::size(choices)]();
      const Term term = TermsOf(value)[0];
      const auto at_point = [&](Term part) { return Evaluate(part, [&](Term x) { return point[x->tag]; }); };
      BOOST_TEST_INFO("trial " << trial << ", step " << step);
      BOOST_REQUIRE_SMALL(std::abs(Complex(at_point(Re(term)), at_point(Im(term))) - expected),
                          1e-11 * (1 + std::abs(expected)));
      if (std::abs(expected) < 4) pool.emplace_back(value, expected);
    }
  }
}

BOOST_AUTO_TEST_CASE(CountsTheDegreeInTheFields) {
  Scope scope(Grid({8}, {1}));
  for (const bool is_complex : {false, true}) {
    scope.Define(is_complex ? "psi" : "u",
                 ToExpr(scope.GetGraph(), {scope.GetGraph()->AddComponent({"", is_complex})}, false));
  }
  scope.Parameter("n", 4);
  const std::tuple<const char*, int, bool> cases[] = {{"lap(u) + sin(x) + u/(2 + cos(t))", 1, false},
                                                      {"sin(x)*(x*u + 1)", 2, false},
                                                      {"x*inv_lap(x*u)", 3, false},
                                                      {"random(1, k)*u", 2, false},
                                                      {"u*dx(u)", 2, false},
                                                      {"u*dx(u^2)", 3, false},
                                                      {"abs(psi)^2*psi", 3, false},
                                                      {"abs(u)^2", 2, false},
                                                      {"abs(psi)^4*psi", 5, false},
                                                      {"psi*conj(psi)", 2, false},
                                                      {"u^n", 4, false},
                                                      {"mean(u^4)*u", 1, false},
                                                      {"where(x > 0, u^2, u)", 3, false},
                                                      {"sin(u)*u^3", -1, true},
                                                      {"u^3 + 1/u", 3, true},
                                                      {"abs(u)", -1, true}};
  for (const auto& [text, polynomial, has_other_terms] : cases) {
    BOOST_TEST_INFO_SCOPE(text);
    const Degree degree = DegreeOf(TermsOf(scope.Parse(text))[0]);
    BOOST_TEST(degree.polynomial == polynomial);
    BOOST_TEST(degree.has_other_terms == has_other_terms);
  }
}

BOOST_AUTO_TEST_CASE(KnowsWhichValuesAreReal) {
  Scope scope(Grid({8, 8}, {1}));
  for (const char* text : {"dx(x)", "multiplier(exp(i*kx), x)", "multiplier(i*(kx + ky)^3, x)", "multiplier(k^1.5, x)",
                           "multiplier(i*sign(kx), x)", "(x + i*y)*conj(x + i*y)"}) {
    BOOST_TEST(!scope.Parse(text).IsComplex(), text);
  }
  for (const char* text : {"i*dx(x)", "multiplier(kx, x)", "multiplier(exp(i*k), x)"})
    BOOST_TEST(scope.Parse(text).IsComplex(), text);
}

BOOST_AUTO_TEST_CASE(EmitsASharedNodeOnce) {
  Scope scope(Grid({8}, {1}));
  Expr value = scope.X();
  for (int level = 0; level < 200; ++level) value = Sin(value) * value + Cos(value);
  Emitter emitter(Precision::kSingle,
                  [](Term term) { return term.Is(Op::kCoordinate) ? std::optional("x") : std::nullopt; });
  emitter.Real(TermsOf(value)[0]);
  BOOST_TEST(std::ranges::count(emitter.Statements(), '\n') == 1 + 3 * 200);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace nablacl::expr
