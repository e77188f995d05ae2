#include "run/defaults/typed_run.hpp"

// Numbers near the ends of the precision's range.
namespace nablacl::test {

BOOST_AUTO_TEST_SUITE(range)

BOOST_AUTO_TEST_CASE(SymbolsStayInRangeInSinglePrecision) {
  // Hou and Li's filter, and a hyperviscosity whose factors are both out of range.
  TypedRun(R"yaml(
precision: single
grid: {points: [128], length: 1}
parameters: {nu: 1e-40, kmax: 250}
fields: {u: cos(100*pi*x), v: sin(2*pi*x) + cos(76*pi*x)}
equations: {u: "-nu*multiplier(k^16, u)", v: "-multiplier(36*(k/kmax)^36, v)/10"}
time: {step: 0.1, end: 1}
diagnostics: {values: {u2: mean(u^2), v2: mean(v^2)}})yaml")
      .Check(1e-4, {{"u2", std::exp(-2e-40 * std::pow(100 * M_PI, 16)) / 2},
                    {"v2", 0.5 + std::exp(-7.2 * std::pow(76 * M_PI / 250, 36)) / 2}});
}

constexpr const char* kScaled = R"yaml(
grid: {points: [16], length: L}
parameters: {n0: 1, L: 1}
fields: {n: n0, bump: n0*exp(-((x - L/2)/(L/4))^2), psi: {initial: n0*(3 + 4*i), complex: true}}
equations: {n: -n0*(n/n0)^3*(n/mean(n))^4}
time: {tolerance: 1e-5, end: 1}
diagnostics:
  values:
    n: mean(n)/n0
    rms: sqrt(mean(n^2))/n0
    modulus: max(abs(psi))/n0
    quotient: mean(re(n0/psi))
    bump: mean(bump)/n0)yaml";

BOOST_AUTO_TEST_CASE(WhatTheUserHasScaledStaysScaled) {
  const double bump = TypedRun(kScaled)["bump"];
  for (const Overrides& units :
       std::vector<Overrides>{{"parameters.n0=1e-200", "parameters.L=1e100"},
                              {"parameters.n0=1e200", "parameters.L=1e100"},
                              {"precision=single", "parameters.n0=1e-28", "parameters.L=1e-12"},
                              {"precision=single", "parameters.n0=1e25", "parameters.L=1e-12"}}) {
    BOOST_TEST_INFO_SCOPE(units[0] << " " << units[1]);
    const double n = 1 / std::sqrt(3);
    TypedRun(kScaled, units).Check(1e-4, {{"n", n}, {"rms", n}, {"modulus", 5}, {"quotient", 0.12}, {"bump", bump}});
  }
}

BOOST_AUTO_TEST_CASE(AProductWithTwoFactorsIsStillTransformedOnce) {
  constexpr const char* kPredators = R"yaml(
precision: single
grid: {points: [8], length: 1}
parameters: {a: 1e-44, b: 1}
fields: {u: 2, v: 1}
equations: {u: -a*u*v, v: -b*u*v}
time: {step: 0.01, end: 1}
diagnostics: {values: {v: mean(v)}})yaml";
  CheckSays(Checked(kPredators), "2 inverse and 1 forward");
  TypedRun(kPredators).Check(1e-5, {{"v", std::exp(-2)}});
}

BOOST_AUTO_TEST_CASE(ABoxWhoseWavenumbersUnderflowIsRefused) {
  CheckThrows(
      [] {
        Checked(R"yaml(
precision: single
grid: {points: [8, 8], length: 3e24}
fields: {u: [0, 0]}
equations: {u: "project(-advect(u, u))"}
time: {step: 1, end: 1})yaml");
      },
      {"k^2 is beyond the range of single precision"});
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace nablacl::test
