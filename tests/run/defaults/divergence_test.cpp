#include "run/defaults/typed_run.hpp"

namespace nablacl::test {

BOOST_AUTO_TEST_SUITE(divergence)

// A flow with three components on a plane, which rotates about an axis in that plane and across it.
constexpr const char* kRotating = R"yaml(
grid: {points: [12, 12], length: 2*pi}
parameters: {nu: 0.01, drive: 0}
fields: {u: [sin(x) + sin(y) + 0.1, cos(2*x + y), sin(x - y)]}
definitions:
  force: cross(u, curl(u) + [3, 0, 20]) + [sin(2*y), 0, 0]
  pressure: inv_lap(div(force))
equations:
  u: project(force) + nu*lap(u) + drive*(u - 3*mean(dot(u, u))*u)
time: {step: 0.02, end: 0.3}
diagnostics:
  values:
    divergence: sqrt(mean(div(u)^2)/mean(dot(u, u)))
    energy: mean(dot(u, u))/2
    drift: mean(u.x))yaml";

BOOST_AUTO_TEST_CASE(StaysAtRoundingUnderEveryStepper) {
  for (const std::string stepper : {"etdrk4", "ifrk4", "etdab2"}) {
    BOOST_TEST_INFO_SCOPE(stepper);
    const TypedRun run(kRotating, {"time.stepper=" + stepper});
    run.Check(1e-14, {{"divergence", 0}});
    BOOST_TEST(run.Says("the initial 'u' is projected"));
  }
}

BOOST_AUTO_TEST_CASE(StaysThereWhileTheFieldIsDrivenAndOnNyquistModes) {
  TypedRun(kRotating, {"parameters.drive=5", "time.end=30"}).Check(1e-14, {{"divergence", 0}});
  TypedRun(kRotating, {"grid.dealias=none", "time.end=2"}).Check(1e-14, {{"divergence", 0}});
}

BOOST_AUTO_TEST_CASE(DoesNotDependOnTheSpelling) {
  // So stiff that the step would be unstable if the viscosity were explicit.
  const TypedRun first(kRotating, {"parameters.nu=5"});
  for (const std::string equation :
       {"project(force + nu*lap(u))", "force - [dx(pressure), dy(pressure), 0] + nu*lap(u)",
        "project(force) - nu*curl(curl(u))"}) {
    BOOST_TEST_INFO_SCOPE(equation);
    TypedRun(kRotating, {"parameters.nu=5", "equations.u=" + equation})
        .Check(1e-12, {{"energy", first["energy"]}, {"drift", first["drift"]}, {"divergence", 0}});
  }
}

BOOST_AUTO_TEST_CASE(AMagneticFieldIsProjectedButAChargeIsKept) {
  const TypedRun run(R"yaml(
grid: {points: [8, 8], length: 2*pi}
fields: {b: [sin(x) + sin(y), 0], E: [sin(x), sin(x)], H: 0, heat: [sin(x), 0]}
equations:
  b: curl(cross([sin(y), cos(x)], b))
  E: curl(H)
  H: -curl(E)
  heat: lap(heat)
time: {step: 0.01, end: 1}
diagnostics: {values: {monopoles: max(abs(div(b))), charge: max(div(E)), heat: max(heat.x)}})yaml");
  run.Check(1e-13, {{"monopoles", 0}, {"charge", 1}, {"heat", std::exp(-1)}});
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace nablacl::test
