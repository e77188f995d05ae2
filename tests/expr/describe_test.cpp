#include "expr/language/describe.hpp"

#include <boost/test/unit_test.hpp>
#include <random>

#include "expr/language/operands.hpp"
#include "nablacl/expr/scope.hpp"

namespace nablacl {
namespace {

std::string Described(Scope& scope, const std::string& text) {
  return expr::Describe(expr::TermsOf(scope.Parse(text)).front(), {});
}

std::string RandomFormula(std::mt19937& random, int depth) {
  const std::vector<std::string> leaves = {"a", "b", "c", "2", "0.5"};
  const std::vector<std::string> operators = {"+", "-", "*", "/", "-", "*", "<", "==", "!="};
  const std::vector<std::string> powers = {"2", "-1", "-2", "1.5", "(-a)", "(a/2)"};
  if (depth == 0) return leaves[random() % leaves.size()];
  const std::string left = RandomFormula(random, depth - 1);
  if (random() % 4 == 0) return "(" + left + ")^" + powers[random() % powers.size()];
  const std::string& symbol = operators[random() % operators.size()];
  return "(" + left + ")" + symbol + "(" + RandomFormula(random, static_cast<int>(random() % depth)) + ")";
}

}  // namespace

BOOST_AUTO_TEST_SUITE(describe)

BOOST_AUTO_TEST_CASE(WritesWhatUsersType) {
  Scope scope(Grid({8, 8}, {1}));
  scope.Parameter("nu", 0.5);
  for (const char* text : {"-nu*k^4", "k^1.5", "kx^4", "1 - kx^2/k^2", "k < 2.5", "(k < 4)*(k > 2)", "x == y", "x != 1",
                           "abs(x) + max(x, y)", "x/(nu*y)", "(x^2)^1.5", "x^(-nu)", "y - x", "-0.5*i*k^2",
                           "where(x >= 1, x, y)", "x/nu^2"}) {
    BOOST_TEST(Described(scope, text) == text);
  }
  BOOST_TEST(Described(scope, "x*x*nu*y*x*2") == "2*nu*x^3*y");
  BOOST_TEST(Described(scope, "-(1 - (x - y))") == "x - 1 - y");
}

BOOST_AUTO_TEST_CASE(WritesTextOfTheSameValue) {
  Scope scope;
  scope.Parameter("a", 0.731);
  scope.Parameter("b", -1.37);
  scope.Parameter("c", 2.93);
  std::mt19937 random(1);
  int compared = 0;
  for (int trial = 0; trial < 2000; ++trial) {
    const std::string formula = RandomFormula(random, 4);
    double value = 0;
    try {
      value = scope.Parse(formula).Value().real();
    } catch (const InputError&) {
      continue;
    }
    if (!(std::abs(value) < 1e6)) continue;
    const std::string described = Described(scope, formula);
    // Numbers are written with six digits.
    BOOST_CHECK_MESSAGE(std::abs(scope.Parse(described).Value() - value) < 1e-3 * (1 + std::abs(value)),
                        formula << " is not " << described);
    ++compared;
  }
  BOOST_TEST(compared > 1000);
}

BOOST_AUTO_TEST_CASE(CutsLongTextsShort) {
  Scope scope(Grid({8}, {1}));
  Expr nested = scope.Parameter("ν", 1) * scope.X();
  for (int level = 0; level < 200; ++level) nested = Sin(nested) + Cos(nested);
  const std::string text = expr::Describe(expr::TermsOf(nested).front(), {});
  BOOST_TEST((text.size() < 1000 && text.ends_with("...")));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace nablacl
