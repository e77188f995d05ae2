#include "codegen/emit.hpp"

#include <boost/test/unit_test.hpp>

#include "expr/language/operands.hpp"
#include "nablacl/expr/scope.hpp"

namespace nablacl::codegen {

using namespace expr;

BOOST_AUTO_TEST_SUITE(emitter)

BOOST_AUTO_TEST_CASE(EmitsASharedNodeOnce) {
  Scope scope(Grid({8}, {1}));
  Expr value = scope.X();
  for (int level = 0; level < 200; ++level) value = Sin(value) * value + Cos(value);
  Emitter emitter(Precision::kSingle,
                  [](Term term, auto&) { return term.Is(Op::kCoordinate) ? std::optional("x") : std::nullopt; });
  emitter.Real(TermsOf(value)[0]);
  BOOST_TEST(std::ranges::count(emitter.Statements(), '\n') == 1 + 4 * 200);
}

BOOST_AUTO_TEST_CASE(TheCodeOfASumOfWavesDoesNotGrowWithThem) {
  Scope scope(Grid({8}, {1}));
  const auto statements_for = [&](int waves) {
    Expr sum;
    for (int n = 2; n < waves; ++n) sum = sum + Cos(n * scope.X() + 0.3 * n) / n;
    Emitter emitter(Precision::kDouble,
                    [](Term term, auto&) { return term.Is(Op::kCoordinate) ? std::optional("x") : std::nullopt; });
    emitter.Real(TermsOf(sum)[0]);
    return std::ranges::count(emitter.Statements(), '\n');
  };
  BOOST_TEST(statements_for(800) == statements_for(200));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace nablacl::codegen
