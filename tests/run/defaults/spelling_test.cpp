#include <fmt/format.h>

#include "run/defaults/typed_run.hpp"
#include "support/engines.hpp"

// What an equation costs does not depend on how it is spelled, and the cheaper spelling gives the same result.
namespace nablacl::test {

BOOST_AUTO_TEST_SUITE(spelling)

std::string Flow(const std::string& equations, const std::string& points = "[12, 12, 12]") {
  return fmt::format(R"(
grid: {{points: {}, length: 2*pi}}
parameters: {{d: 0.3}}
fields:
  u: project(random([1, 2, 3], exp(-k^2/4)))
  b: project(random([4, 5, 6], exp(-k^2/4)))
  c: random(7, exp(-k^2/4))
equations:
  {}
time: {{stepper: etdrk2, step: 0.05, end: 0.1}}
diagnostics: {{values: {{a: 'mean(dot(u, b))', b: mean(c*u.x)}}}}
)",
                     points, equations);
}

void CheckTransforms(const std::string& text, int inverse, int forward, const Overrides& overrides = {}) {
  CheckSays(Checked(text, overrides), fmt::format("per stage: {} inverse and {} forward", inverse, forward));
}

const std::string kMhd = "u: project(advect(b, b) - advect(u, u))\n  b: advect(b, u) - advect(u, b)";
const std::string kModelH = "u: project(cross(u, curl(u)) - c*grad(c^3 - c - d*lap(c)))\n  c: -advect(u, c)";

BOOST_AUTO_TEST_CASE(TransformsAreFewHoweverATermIsSpelled) {
  for (const char* precision : {"precision=single", "precision=double"}) {
    CheckTransforms(Flow("u: -2*d*project(u.x*dx(u) + u.y*dy(u) + u.z*dz(u))"), 6, 3, {precision});
    CheckTransforms(Flow("u: project(cross(u, curl(u)) - grad(dot(u, u) + c^2)/2)"), 6, 3, {precision});
    CheckTransforms(Flow("u: -project([div(u.x*u), div(u.y*u), div(u.z*u)])"), 3, 5, {precision});
  }
  CheckTransforms(Flow("u: -project(advect(u, u))"), 6, 3, {"precision=single"});
  CheckTransforms(Flow("u: -project(advect(u, u))"), 3, 5);
  CheckTransforms(Flow(kMhd), 6, 8);
  CheckTransforms(Flow("u: project(cross(u, curl(u)) + cross(curl(b), b))\n  b: curl(cross(u - d*curl(b), b))"), 12, 6);
  CheckTransforms(Flow("c: -c*dx(c) - d*c^2*dy(c)"), 1, 2);
  CheckTransforms(Flow("c: c*dx(u.x) + c*dy(u.y) - d*c*lap(b.z)"), 2, 1);
  CheckSays(Checked(Flow(kModelH)), "in 1 round");
}

BOOST_AUTO_TEST_CASE(AFieldIsNotTransformedTwiceForANestedTerm) { CheckTransforms(Flow("c: c*inv_lap(c^2)"), 2, 2); }

BOOST_AUTO_TEST_CASE(ProductsThatAliasStayAsTyped) {
  CheckTransforms(Flow("c: -c*dx(c)"), 2, 1, {"grid.dealias=none"});
  CheckTransforms(Flow("c: -c^2*dx(c)"), 2, 1, {"grid.dealias=2/3"});
  CheckTransforms(Flow("c: -c*dx(c)"), 2, 1, {"precision=single"});
}

// where(x < 9, ..., 0) holds in the whole box, but no rule touches what is inside it.
BOOST_AUTO_TEST_CASE(TheCheaperSpellingGivesTheSameResult) {
  const auto check = [](const std::string& equations, const std::string& hidden, const char* dealias) {
    const TypedRun typed(Flow(hidden), {dealias});
    TypedRun(Flow(equations)).Check(1e-12, {{"a", typed["a"]}, {"b", typed["b"]}});
  };
  check(kMhd,
        "u: project(where(x < 9, advect(b, b) - advect(u, u), 0))\n  b: where(x < 9, advect(b, u) - advect(u, b), 0)",
        "grid.dealias=2/3");
  if (!IsWide()) return;
  check(kModelH,
        "u: project(where(x < 9, -advect(u, u) - c*grad(c^3 - c - d*lap(c)), 0))\n  c: -where(x < 9, advect(u, c), 0)",
        "grid.dealias=2/5");
}

BOOST_AUTO_TEST_CASE(ANewSeedOrBoxHasTheSameKernels) {
  const auto kernels = [](const std::string& seed, const std::string& length) {
    const std::string text = fmt::format(R"(
grid: {{points: [16, 12], length: [L, 3], origin: -L/2}}
parameters: {{L: {1}}}
fields: {{w: 'random({0}, exp(-k^2))'}}
equations: {{w: '-advect(curl(-inv_lap(w)), w) + sin(2*pi*x/L)*integral(w^2) + white_noise({0} + 1, exp(-k))'}}
)",
                                         seed, length);
    return std::pair(Check(ParseSettings(text + "time: {step: 0.1, end: 1}", "typed.yaml")).kernels,
                     Check(ParseSettings(text + "time: {cfl: 1, end: 1}", "typed.yaml")).kernels);
  };
  BOOST_TEST((kernels("1", "2*pi") == kernels("4000000000", "7.3")));
}

// The sum of cos(n x)/2^n is (2 cos x - 1)/(5 - 4 cos x), and its mean square is 1/6.
BOOST_AUTO_TEST_CASE(ALongSumOfWavesIsRight) {
  std::string sum = "0";
  for (int n = 1; n < 120; ++n) sum += fmt::format(" + cos({0}*x + {0}*0.25)/2^{0}", n);
  const TypedRun run(fmt::format(R"(
grid: {{points: 256, length: 2*pi}}
fields: {{u: {}}}
diagnostics: {{values: {{square: mean(u^2), error: max(abs(u - (2*cos(x + 0.25) - 1)/(5 - 4*cos(x + 0.25))))}}}}
)",
                                 sum));
  run.Check(1e-14, {{"square", 1.0 / 6}, {"error", 0}});
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace nablacl::test
