#include <cmath>
#include <numbers>

#include "nablacl/expr/scope.hpp"
#include "support/check_throws.hpp"

namespace nablacl {

using test::CheckThrows;

BOOST_AUTO_TEST_SUITE(parser)

BOOST_AUTO_TEST_CASE(FollowsTheUsualPrecedence) {
  const std::pair<const char*, double> cases[] = {{"1 + 2*3", 7},
                                                  {"-2^2", -4},
                                                  {"2^3^2", 512},
                                                  {"2**3", 8},
                                                  {"2^-1", 0.5},
                                                  {"1/1600", 6.25e-4},
                                                  {"8/4/2", 1},
                                                  {"1 - 2 - 3", -4},
                                                  {"2*-3", -6},
                                                  {"+ - -1", 1},
                                                  {" (1+2)\n*3 ", 9},
                                                  {"1e-3 + 1. + .5", 1.501},
                                                  {"1 + 1 < 3", 1},
                                                  {"2 >= 3", 0},
                                                  {"[1, 2, 3].y", 2},
                                                  {"where(0, 1, 2)", 2},
                                                  {"max(1, 2)", 2},
                                                  {"abs([3, 4])", 5},
                                                  {"re(i^2)", -1},
                                                  {"cos(pi)", -1},
                                                  {"abs(3 + 4*i)", 5},
                                                  {"(-2)^3", -8},
                                                  {"sech(0)", 1},
                                                  {"arg(i)", std::numbers::pi / 2},
                                                  {"dot([1, 2], [3, 4])", 11}};
  Scope scope;
  for (const auto& [text, value] : cases) {
    BOOST_TEST_INFO(text);
    BOOST_CHECK_SMALL(std::abs(scope.Parse(text).Value() - value), 1e-15);
  }
}

BOOST_AUTO_TEST_CASE(PutsACaretUnderEachMistake) {
  struct Mistake {
    std::string text;
    std::size_t offset;
    const char* cause;
  };
  const Mistake mistakes[] = {{"nu*lap(uu)", 7, "unknown name 'uu'; did you mean 'nu' or 'u'"},
                              {"1 + lpa(u)", 4, "did you mean 'lap'"},
                              {"u + nu", 2, "cannot add a vector of 3 components and a scalar"},
                              {"u*u", 1, "use dot(a, b) or cross(a, b)"},
                              {"2*curl(nu)", 2, "curl needs a vector of 3 components, but this is a scalar"},
                              {"project(x)", 0, "project needs a vector"},
                              {"grad(grad(u))", 0, "grad needs a scalar"},
                              {"sin(u)", 0, "sin needs a scalar"},
                              {"u^2", 1, "dot(a, a)"},
                              {"u.w", 2, "unknown component 'w'"},
                              {"nu.x", 3, "a scalar has no components"},
                              {"dot(u)", 0, "dot takes 2 arguments, not 1"},
                              {"sin()", 0, "sin takes 1 argument, not 0"},
                              {"nu(1)", 0, "'nu' is not a function"},
                              {"lap", 0, "'lap' is a function"},
                              {"2 x", 2, "is a * missing?"},
                              {"2pi", 1, "is a * missing?"},
                              {"0,5", 1, "decimal comma"},
                              {"(1 + 2", 6, "ends where an operator or ')' should follow"},
                              {"1 + ", 4, "ends where a number"},
                              {"1 +* 2", 3, "not '*'"},
                              {"2*∇u", 2, "not '∇' (U+2207); write grad(f)"},
                              {"2*\xB5", 2, "the byte 0xB5, which is not UTF-8"},
                              {"2π", 1, "is a * missing?"},
                              {"x = 1", 2, "write == to compare"},
                              {"x == y != 1", 7, "do not chain"},
                              {"0·5", 1, "decimal point"},
                              {"10−3", 0, "lost its exponent"},
                              {"u × u", 2, "cross(a, b)"},
                              {"0 < x < 1", 6, "do not chain"},
                              {"1/0", 1, "division by zero"},
                              {"sqrt(-1)", 0, "not a finite real number"},
                              {"1e999", 0, "beyond the range"},
                              {"erf(i*x)", 0, "erf takes real values"},
                              {"max(i*x)", 0, "complex values have no order"},
                              {"kx*x", 2, "first argument of multiplier"},
                              {"multiplier(x, u)", 0, "no fields or coordinates"},
                              {"multiplier(kx/k, u)", 0, "undefined at k = 0"},
                              {"random(0.5, 1)", 0, "a seed is a whole number"},
                              {"[1, 2, 3, 4, 5, 6, 7, 8, 9]", 0, "1 to 8 components"}};
  Scope scope(Grid({8, 8, 8}, {1}));
  scope.Parameter("nu", 0.1);
  scope.Define("u", scope.Parse("[x, y, z]"));
  for (const auto& mistake : mistakes) {
    const std::string place = "run.yaml:3:" + std::to_string(10 + mistake.offset) + ": ";
    const std::string caret = "\n  " + mistake.text + "\n  " + std::string(mistake.offset, ' ') + "^";
    CheckThrows<SourceError>([&] { scope.Parse({mistake.text, "run.yaml", 3, 10}); }, {mistake.cause, place, caret});
  }
}

BOOST_AUTO_TEST_CASE(ReadsTextFromAPaper) {
  const std::pair<const char*, double> cases[] = {{"−2\u00A0–\u20091", -3},
                                                  {"1e−1", 0.1},
                                                  {"2×3·4÷8", 3},
                                                  {"5×10⁻¹", 0.5},
                                                  {"−μ²", -9},
                                                  {"cos(π)", -1},
                                                  {"\u00B5 + 𝜇 + ω₀\u200B", 10},
                                                  {"2 ≤ 2", 1},
                                                  {"2 ≥ 3", 0},
                                                  {"2 ≠ 3", 1},
                                                  {"μ == 3", 1},
                                                  {"μ == 4", 0},
                                                  {"μ == 2", 0},
                                                  {"μ != 3", 0},
                                                  {"1 + i == 1 + i", 1},
                                                  {"1 + i == 1 - i", 0},
                                                  {"ln(exp(2))", 2},
                                                  {"𝑠𝑖𝑛（0）", 0},
                                                  {"sqrt(-μ) == sqrt(-μ)", 0},
                                                  {"sqrt(-μ) != 1", 1}};
  Scope scope;
  const Expr mu = scope.Parameter("\u00B5", 2);
  scope.SetParameter("μ", 3);
  scope.Define("ω₀", 4);
  for (const auto& [text, value] : cases) {
    BOOST_TEST_INFO(text);
    BOOST_CHECK_SMALL(std::abs(scope.Parse(text).Value() - value), 1e-15);
  }
  BOOST_TEST(((mu == 3) + 2 * (mu != 3) + Ln(mu / 3)).Value() == 1.0);
  for (const char* text : {"1.5 × 10-3", "2×105"}) CheckThrows([&] { scope.Parse(text); }, {"lost its exponent"});
  BOOST_TEST(scope.Parse("2×10 − 3 + 2×100 + 10-3").Value() == 224.0);
  CheckThrows([&] { scope.Define("μ", 1); }, {"defined twice"});
  CheckThrows([&] { scope.Define("a′", 1); }, {"'′' (U+2032)"});
  CheckThrows([&] { scope.DefineFunction("φ", 1, ""); }, {"OpenCL C"});
  CheckThrows([&] { scope.Parse({"μ²·ω₀ − ξ", "a.yaml", 1, 5}); }, {"a.yaml:1:13: unknown name 'ξ'", "ξ\n          ^"});

  Scope plane(Grid({8, 8}, {1}));
  plane.Parse("2×[x, y]");
  CheckThrows([&] { plane.Parse("[x, y] × x"); }, {"two meanings"});
}

BOOST_AUTO_TEST_CASE(LetsUsersKeepTheNamesLnAndPi) {
  Scope scope;
  scope.Parameter("ln", 5);
  scope.Declare({"π"}, [&] { scope.Define("π", 3); });
  BOOST_TEST(scope.Parse("ln*π + ln(1)").Value() == 15.0);
}

BOOST_AUTO_TEST_CASE(ResolvesLongChainsOfNames) {
  for (const bool closes : {false, true}) {
    Scope scope;
    for (int index = 0; index <= 350; ++index) {
      const std::string name = "d" + std::to_string(index);
      const std::string text = index < 350 ? "1 + d" + std::to_string(index + 1) : closes ? "d0" : "0";
      scope.Declare({name}, [&scope, name, text] { scope.Define(name, scope.Parse(text)); });
    }
    if (closes) {
      CheckThrows([&] { scope.DefineDeclared(); }, {"circular definition: d0 -> d1", "d350 -> d0"});
    } else {
      BOOST_TEST(scope.Parse("d0").Value() == 350.0);
    }
  }
}

BOOST_AUTO_TEST_CASE(ChecksAxesAndParities) {
  Scope plane(Grid({8, 8}, {1}, {0}, {Basis::kFourier, Basis::kSine}));
  CheckThrows([&] { plane.Parse("dz(x)"); }, {"a 2-D grid has no z axis"});
  CheckThrows([&] { plane.Parse("z"); }, {"a 2-D grid has no z axis"});
  CheckThrows([&] { plane.Parse("multiplier(exp(ky), x)"); }, {"even or odd in ky"});
  CheckThrows([&] { plane.Parse("dx(inv_lap(x) + dy(inv_lap(x)))"); }, {"mixes sine and cosine series along y"});
  CheckThrows([&] { plane.Parse("convolve(1, x)"); }, {"no walls"});
  CheckThrows([&] { plane.Parse("inv_lap_free(x, x, y)"); }, {"has walls, so it cannot be open"});
  CheckThrows([&] { plane.Parse("inv_lap_free(x, 1)"); }, {"takes the open axes"});
}

BOOST_AUTO_TEST_CASE(RefusesBadNames) {
  Scope scope;
  scope.Define("a", 1);
  CheckThrows([&] { scope.Define("a", 2); }, {"'a' is defined twice"});
  for (const char* name : {"k", "pi", "sin", "lap"}) CheckThrows([&] { scope.Define(name, 1); }, {"hide the built-in"});
  CheckThrows([&] { scope.Define("a); evil(", 1); }, {"is not a name"});
}

BOOST_AUTO_TEST_CASE(ResolvesNamesInAnyOrderButNoCircle) {
  const auto declare = [](Scope& scope, const std::string& name, const std::string& text) {
    scope.Declare({name}, [&scope, name, text] { scope.Define(name, scope.Parse(text)); });
  };
  Scope scope;
  declare(scope, "nu", "1/Re");
  declare(scope, "Re", "4");
  scope.DefineDeclared();
  BOOST_TEST(scope.Parse("nu").Value() == 0.25);
  declare(scope, "a", "b + 1");
  declare(scope, "b", "2*a");
  CheckThrows([&] { scope.DefineDeclared(); }, {"circular definition: a -> b -> a", "2*a\n    ^"});
}

BOOST_AUTO_TEST_CASE(KeepsItsStatedLimits) {
  Scope scope(Grid({8}, {1}));
  BOOST_TEST(scope.Parse(std::string(99, '(') + "1" + std::string(99, ')')).Value() == 1.0);
  CheckThrows([&] { scope.Parse(std::string(5000, '(')); }, {"nests over 100 deep"});
  CheckThrows([&] { scope.Parse(std::string(5000, '-')); }, {"nests over 100 deep"});
  CheckThrows([&] { scope.Parse(std::string(20001, '1')); }, {"over 20000 characters"});
  std::string chain = "x";
  for (int i = 0; i < 2500; ++i) chain += i % 2 == 0 ? "+x^2" : "-1";
  CheckThrows([&] { scope.Parse(chain); }, {"over 2000 operations deep"});
}

BOOST_AUTO_TEST_CASE(FreezesOnlyWholeExponents) {
  Scope scope(Grid({8}, {1}));
  scope.Parameter("n", 3);
  scope.Parameter("s", 0.5);
  scope.Parse("x^n + x^s");
  scope.SetParameter("s", 0.25);
  CheckThrows([&] { scope.SetParameter("n", 4); }, {"'n'", "cannot change"});
  CheckThrows([&] { scope.SetParameter("s", {0, 1}); }, {"is real"});
}

BOOST_AUTO_TEST_CASE(KeepsScopesApart) {
  const Scope first(Grid({8}, {1})), second(Grid({8}, {1}));
  CheckThrows([&] { first.X() + second.X(); }, {"another problem"});
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace nablacl
