#include <numbers>

#include "run/defaults/typed_run.hpp"

// Formulas in the coordinates, as coefficients, backgrounds and forcings.
namespace nablacl::test {

BOOST_AUTO_TEST_SUITE(formulas)

BOOST_AUTO_TEST_CASE(AGivenFlowKeepsADyesVariance) {
  TypedRun(R"yaml(
grid: {points: [32, 32], length: 2*pi}
fields: {s: sin(x)}
definitions: {u: curl(sin(x)*sin(y) + 0.3*cos(3*x + 2*y) + 0.2*sin(2*x - 5*y))}
equations: {s: "-advect(u, s)"}
time: {step: 0.005, end: 30}
diagnostics: {values: {variance: mean(s^2)}})yaml")
      .Check(1e-6, {{"variance", 0.5}});
}

BOOST_AUTO_TEST_CASE(ABackgroundGradientCarriesAGravityWave) {
  TypedRun(R"yaml(
grid: {points: [16, 16], length: 2*pi}
parameters: {N: 1, A: 0.1}
fields:
  u: [-2*A*cos(x + 2*y), A*cos(x + 2*y)]
  b: A*N*sqrt(5)*sin(x + 2*y)
equations:
  u: project(-advect(u, u) + [0, b])
  b: -advect(u, b + N^2*y)
time: {step: 0.01, end: 10}
diagnostics: {values: {phase: 2*mean(u.y*cos(x + 2*y))/A}})yaml")
      .Check(1e-8, {{"phase", std::cos(10 / std::sqrt(5))}});
}

BOOST_AUTO_TEST_CASE(DerivativesAreExactInSumsProductsAndFunctions) {
  const TypedRun run(R"yaml(
grid: {points: [32, 32], length: 2*pi, origin: -pi}
parameters: {H: 9, m: 1.5, q: 0.37}
fields: {u: sin(x)*cos(2*y), psi: {initial: exp(i*x), complex: true}}
definitions: {r: sqrt(x^2 + y^2), ux: cos(x)*cos(2*y)}
diagnostics:
  values:
    product: max(abs(dx(x^2*u) - 2*x*u - x^2*ux))
    function: max(abs(dx(exp(u + x/4)) - (ux + 1/4)*exp(u + x/4)))
    laplacian: max(abs(lap(y*u + x^3) + 5*y*u + 4*sin(x)*sin(2*y) - 6*x))
    polytrope: max(abs(dy(dy((1 + y/H)^m)) - m*(m - 1)/H^2*(1 + y/H)^(m - 2)))
    bloch: max(abs(dx(exp(i*q*x)*psi) - i*(1 + q)*exp(i*(1 + q)*x)))
    cone: max(abs(dx(r)*r - x))
    kink: max(abs(dx(max(x - 1, 0)) - (x > 1)))
    far_soliton: max(abs(dx(sech(300*x + 1)^2) + 600*tanh(300*x + 1)*sech(300*x + 1)^2))
    logistic: abs(max(dx(1/(1 + exp(-400*x)))) - 100)
    switched: max(abs(dx(where(t < 1, x^2, x)) - 2*x)))yaml");
  for (const char* column : {"product", "function", "laplacian", "polytrope", "bloch", "cone", "kink", "far_soliton",
                             "logistic", "switched"})
    run.Check(1e-12, {{column, 0}});
}

BOOST_AUTO_TEST_CASE(AJumpKeepsItsFlux) {
  // The product rule would lose the flux through the jump, and with it the total.
  const TypedRun run(R"yaml(
grid: {points: [256], length: 2*pi, origin: pi/256}
fields: {u: 1}
equations: {u: "dx(where(x < pi, 1, 2)*dx(u)) + cos(2*x) + sin(x)"}
time: {stepper: etdrk2, step: 1e-4, end: 0.05}
diagnostics: {values: {total: mean(u)}})yaml");
  run.Check(1e-13, {{"total", 1}});
  BOOST_TEST(run.Says("explicit linear terms: u: "));
}

BOOST_AUTO_TEST_CASE(BetweenWallsAnOffsetOrASwitchChangesNoDerivative) {
  const TypedRun run(R"yaml(
grid: {points: [32], length: pi, basis: sine}
parameters: {a: 0}
fields: {u: sin(x)}
equations: {u: dx((2 + x)*dx(u + 1 - x)) + (2 + x)*sin(x) - cos(x) + 1}
time: {step: 0.001, end: 0.1}
diagnostics:
  values:
    steady: max(abs(u - sin(x)))
    offset: max(abs(lap((1 + u)^2) + 2*sin(x) - 2*cos(2*x)))
    switched: max(abs(dx((t > 0.05)*where(x < 9, sin(x), 0)) - cos(x)))
    pole: mean(multiplier(1/(k^2 + t), u)*sin(x)) - 0.5/1.1)yaml");
  run.Check(1e-11, {{"steady", 0}, {"offset", 0}, {"switched", 0}, {"pole", 0}});
}

BOOST_AUTO_TEST_CASE(APoleComesAndGoes) {
  const TypedRun run(R"yaml(
grid: {points: [16], length: 2*pi}
fields: {u: 1 + sin(x)}
equations: {u: lap(u)}
time: {step: 0.5, end: 1}
diagnostics:
  every: 1
  values:
    goes: mean(multiplier(1/(k^2 + t), u))
    comes: mean(multiplier(1/(k^2 + 1 - t), u))
    hilbert: mean(multiplier(where(k > 0, i*kx/k, 0), u)*cos(x))
    clipped: mean(max(sqrt(1 - x), 0)))yaml");
  run.Check(1e-14, {{"goes", 1}, {"comes", 0}, {"hilbert", std::exp(-1) / 2}});
  BOOST_TEST(run.rows.Column("goes").front() == 0);
  BOOST_TEST(run.rows.Column("comes").front() == 1);
  BOOST_TEST(std::isnan(run["clipped"]));
}

BOOST_AUTO_TEST_CASE(TheForceOfAnIsolatedCloudIsRightToTheEdge) {
  TypedRun(R"yaml(
grid: {points: [64], length: 16, origin: -6}
fields: {rho: exp(-x^2)}
diagnostics:
  values:
    force: max(abs(dx(inv_lap_free(rho)) - sqrt(pi)/2*erf(x)))
    smoothed: max(abs(dx(convolve(x^2, rho)) - 2*sqrt(pi)*x)))yaml")
      .Check(1e-11, {{"force", 0}, {"smoothed", 0}});
}

constexpr const char* kForced = R"yaml(
grid: {points: [32], length: 2*pi}
parameters: {q: 2, p: 2, level: 0}
fields: {engine_heat: level + cos(p*x)}
equations:
  engine_heat: (t > 0.5)*(3 + cos(q*x)) + sin(x) - engine_heat^2
time: {step: 0.1, end: 0})yaml";

BOOST_AUTO_TEST_CASE(WhatTheGridCannotHoldIsRefusedAtItsPlace) {
  BOOST_TEST(!TypedRun(kForced, {"parameters.level=1e9"}).Says("loses"));
  CheckThrows([] { TypedRun(kForced, {"parameters.q=12"}); },
              {"typed.yaml:6:", "removes 100% of the variation of the forcing"});
  CheckThrows([] { TypedRun(kForced, {"parameters.q=30"}); }, {"typed.yaml:6:", "wavenumber 30 along x"});
  CheckThrows([] { TypedRun(kForced, {"parameters.p=33"}); }, {"typed.yaml:4:", "wavenumber 33 along x"});
  for (const std::string level : {"0", "1e9"}) {
    CheckThrows([&] { TypedRun(kForced, {"parameters.p=12", "parameters.level=" + level}); },
                {"typed.yaml:4:", "of the variation of the initial 'engine_heat'"});
  }
  CheckThrows([] { Checked(kForced, {"time.stepper=strang"}); }, {"typed.yaml:6:", "strang needs"});
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace nablacl::test
