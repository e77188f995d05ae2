// Uniform fields, tensors, means along axes and matrices of symbols.

#include <numbers>

#include "run/defaults/typed_run.hpp"

namespace nablacl::test {
namespace {

BOOST_AUTO_TEST_SUITE(forms)

// With a = 1 + t/10, the phase of the wave is the integral of 1/a². The thermostat is far too stiff for the step.
constexpr const char* kExpanding = R"yaml(
grid: {points: [16], length: 2*pi}
fields:
  psi: {initial: exp(3*i*x), complex: true}
  a: {initial: 1, uniform: true}
  heat: {initial: 0, uniform: true}
equations: {psi: i*lap(psi)/a^2, a: 0.1*mean(abs(psi)^2), heat: 1000*(a - heat)}
time: {step: 0.01, end: 2}
diagnostics: {values: {a: a, heat: heat, error: max(abs(psi - exp(3*i*x - 9*i*t/a)))}}
)yaml";

BOOST_AUTO_TEST_CASE(UniformFieldsObeyOrdinaryEquations) {
  CheckSays(Checked(kExpanding), "transforms per stage: 0 inverse and 0 forward");
  const TypedRun run(kExpanding);
  run.Check(1e-5, {{"error", 0}});
  run.Check(1e-6, {{"a", 1.2}, {"heat", 1.1999}});
  TypedRun(kExpanding, {"time.stepper=strang", "equations.heat=0"}).Check(1e-5, {{"a", 1.2}, {"error", 0}});
  CheckThrows([&] { Checked(kExpanding, {"equations.a=re(psi)"}); }, {"'a' is uniform, but this varies"});
}

BOOST_AUTO_TEST_CASE(TensorsFollowTheirConventions) {
  TypedRun(R"yaml(
grid: {points: [8, 8], length: 2*pi}
parameters: {trace: 3}
fields: {u: [sin(y), 2*sin(x)], A: [[sin(x), 2*sin(x)], [3*sin(y), 0]]}
definitions: {B: [[1, 2], [3, 4]], v: [5, 6]}
diagnostics:
  values:
    grad: mean(grad(u).xy*cos(x))
    div: mean(div(A).x*cos(y) + 10*div(A).y*cos(x))
    right: dot(B, v).x
    left: dot(v, B).x
    square: dot(B, transpose(B)).xy
    outer: outer(v, [1, 2]).xy
    names: trace*trace(B - identity)
    det: det(B)
    solve: solve(B, v).y
    long: "[1, 2, 3, 4, 5].4"
)yaml")
      .Check(1e-14, {{"grad", 1},
                     {"div", 11.5},
                     {"right", 17},
                     {"left", 23},
                     {"square", 11},
                     {"outer", 10},
                     {"names", 9},
                     {"det", -2},
                     {"solve", 4.5},
                     {"long", 4}});
}

constexpr const char* kSheared = R"yaml(
grid: {points: [8, 8], length: 2*pi}
fields: {u: [sin(y), 0], C: identity}
equations:
  C: -advect(u, C) + dot(C, grad(u)) + dot(transpose(grad(u)), C)
time: {step: 0.5, end: 1}
diagnostics: {values: {xx: mean(C.xx), yx: mean(C.yx*cos(y))}}
)yaml";

BOOST_AUTO_TEST_CASE(ATensorIsStoredOnceOnlyIfItStaysSymmetric) {
  BOOST_TEST(!Checked(kSheared).contains("equation of C.yx"));
  CheckSays(Checked(kSheared, {"equations.C=dot(C, grad(u))"}), "equation of C.yx");
  CheckSays(Checked(kSheared, {"fields.C=[[1, 1], [0, 1]]"}), "equation of C.yx");
  TypedRun(kSheared).Check(1e-14, {{"xx", 1.5}, {"yx", 0.5}});
}

BOOST_AUTO_TEST_CASE(MeansAlongAxesAreThoseOfThePoints) {
  const double pi = std::numbers::pi;
  TypedRun(R"yaml(
grid: {points: [8, 8, 16], length: [2*pi, 2*pi, pi], basis: [fourier, fourier, sine]}
fields: {f: (2 + cos(x))*(1 + sin(y))*sin(z)}
diagnostics:
  values:
    plane: max(abs(mean(f, x, y) - 2*sin(z)))
    line: max(abs(integral(f^2, x) - 9*pi*(1 + sin(y))^2*sin(z)^2))
    across: mean(mean(f, z)*cos(x))
    all: integral(f^2, x, y, z)
)yaml")
      .Check(1e-12,
             {{"plane", 0}, {"line", 0}, {"across", 1 / (32 * std::sin(pi / 32))}, {"all", 13.5 * pi * pi * pi}});
}

// The matrix is singular at k = 0, where only the difference between the layers has a solution.
BOOST_AUTO_TEST_CASE(SolveInvertsAMatrixForEachMode) {
  TypedRun(R"yaml(
grid: {points: [8, 8], length: 2*pi}
parameters: {F: 0.3, G: 0.7}
fields: {p: [1 + cos(x), sin(x + y), -1, cos(2*y)]}
definitions:
  M: [[-k^2 - F, F, 0, 0], [G, -k^2 - G - F, F, 0], [0, G, -k^2 - G - F, F], [0, 0, G, -k^2 - G]]
  gap: solve(M, multiplier(M, p)) - p
diagnostics: {values: {varying: max(abs(gap - mean(gap))), between: abs(mean(gap.1 - gap.3)) + abs(mean(gap.2 - gap.4))}}
)yaml")
      .Check(1e-14, {{"varying", 0}, {"between", 0}});
}

BOOST_AUTO_TEST_CASE(EachAxisHasItsOwnCut) {
  const std::string text =
      "grid: {points: [12, 12, 12], length: 1, dealias: [auto, none, 1/2]}\nfields: {u: 0}\n"
      "equations: {u: u^2}\ntime: {step: 1, end: 1}";
  CheckSays(Checked(text), "kept modes: |m| <= 3, 6, 2");
  CheckThrows([&] { Checked(text, {"grid.truncation=sphere"}); }, {"the same dealiasing along all axes"});
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace nablacl::test
