// Chebyshev walls, against exact solutions and published values.

#include <fmt/format.h>

#include <complex>
#include <numbers>

#include "run/defaults/typed_run.hpp"

namespace nablacl::test {
namespace {

BOOST_AUTO_TEST_SUITE(walls)

// Orszag (1971), at Re = 10⁴ and the wavenumber 1.
BOOST_AUTO_TEST_CASE(PoiseuilleFlowHasTheOrrSommerfeldEigenvalue) {
  const TypedRun run(R"yaml(
grid: {points: [4, 96], length: [2*pi, 2], origin: [0, -1], basis: [fourier, chebyshev]}
fields: {u: "[1 - y^2, 0] + 1e-8*curl((1 - y^2)^2*cos(x))"}
walls: {lower: [u = 0], upper: [u = 0], flux: mean(u.x) = 2/3}
equations: {u: "project(-advect(u, u)) + 1e-4*lap(u)"}
time: {step: 0.02, end: 400}
diagnostics: {every: 10, values: {a: mean(u.y*cos(x)), b: -mean(u.y*sin(x))}}
)yaml");
  const auto amplitude = [&](int row) { return std::complex(run.rows.Column("a")[row], run.rows.Column("b")[row]); };
  const std::complex<double> speed = std::complex(0.0, 0.1) * std::log(amplitude(40) / amplitude(39));
  BOOST_TEST_MESSAGE(fmt::format("c = {:.9f} + {:.9f}i", speed.real(), speed.imag()));
  BOOST_TEST(std::abs(speed - std::complex(0.23752649, 0.00373967)) < 5e-8);
}

// A slab that has one stress-free wall, oblique waves and a mean flow, so that every kind of column is used.
constexpr const char* kLayer = R"yaml(
grid: {points: [4, 4, 24], length: [2*pi/(0.6*q), 2*pi/(0.8*q), 1], basis: [fourier, fourier, chebyshev]}
parameters: {Ra: 1707.762, q: 3.1163, slip: 0}
fields: {u: [0, 0, 0], T: 1e-9*cos(q*(0.6*x + 0.8*y))*sin(pi*z)}
walls:
  lower: [u = 0, T = 0]
  upper: [u.z = 0, (1 - slip)*u.x + slip*dz(u.x) = 0, (1 - slip)*u.y + slip*dz(u.y) = 0, T = 0]
equations:
  u: project(cross(u, curl(u)) + [0, 0, Ra*T]) + lap(u)
  T: u.z - advect(u, T) + lap(T)
time: {step: 0.002, end: 2}
diagnostics: {every: 1, values: {size: sqrt(mean(T^2)), divergence: max(abs(div(u)))/max(abs(u))}}
)yaml";

// Chandrasekhar (1961). The rate is about 0.01 for each unit of Ra beyond the onset.
BOOST_AUTO_TEST_CASE(ConvectionSetsInAtTheCriticalRayleighNumber) {
  for (const Overrides& layer :
       {Overrides(), Overrides{"parameters={Ra: 1100.650, q: 2.6823, slip: 1}", "engine=library"}}) {
    const TypedRun run(kLayer, layer);
    const double rate = std::log(run["size"] / run.rows.Column("size")[1]);
    BOOST_TEST_MESSAGE("the growth rate at the onset is " << rate);
    BOOST_TEST(std::abs(rate) < 1e-5);
    run.Check(1e-13, {{"divergence", 0}});
  }
}

// A travelling wave, with a value at one wall and a mixed condition at the other that follow it.
constexpr const char* kWave = R"yaml(
grid: {points: [8, 24], length: [2*pi, 1], basis: [fourier, chebyshev]}
definitions: {exact: exp(-y)*cos(x - 3*t + 2*y)}
fields: {T: exact}
walls: {lower: [T = exact], upper: [dy(T) + 2*T = dy(exact) + 2*exact]}
equations: {T: lap(T) + 4*T + dx(T) + T^2 - exact^2}
time: {step: 0.01, end: 1}
diagnostics: {values: {error: max(abs(T - exact))}}
)yaml";

BOOST_AUTO_TEST_CASE(TheSteppersKeepTheirOrderWhenTheWallsChange) {
  for (const auto& [stepper, order] : {std::pair("imex3", 3), {"imex2", 2}}) {
    const auto error = [&](double step) {
      return TypedRun(kWave, {fmt::format("time={{stepper: {}, step: {}, end: 1}}", stepper, step)})["error"];
    };
    const double measured = std::log2(error(0.004) / error(0.002));
    BOOST_TEST_MESSAGE(stepper << " has the order " << measured);
    BOOST_TEST(std::abs(measured - order) < 0.3, stepper << ": " << measured);
  }
  TypedRun(kWave, {"time={tolerance: 1e-8, end: 1}"}).Check(1e-6, {{"error", 0}});
}

// A clamped beam's first mode, a string, a particle in a box, a wall that is heated at once, and Stokes's layer at the
// Reynolds number 10⁵.
BOOST_AUTO_TEST_CASE(OtherEquationsOnALongLine) {
  const TypedRun run(R"yaml(
grid: {points: [1024], length: 1, basis: chebyshev}
parameters: {q: 4.730040744862704, nu: 1e-5, depth: sqrt(2*nu)}
definitions:
  mode: cos(q*(x - 1/2))/cos(q/2) - cosh(q*(x - 1/2))/cosh(q/2)
  layer: exp(-x/depth)*cos(t - x/depth)
fields: {w: mode, h: sin(pi*x), v: 0, psi: {initial: sin(pi*x), complex: true}, T: 0, u: layer}
walls:
  lower: [w = 0, dx(w) = 0, h = 0, psi = 0, T = 1, u = cos(t)]
  upper: [w = 0, dx(w) = 0, h = 0, psi = 0, dx(T) = 0, u = 0]
equations: {w: -lap(lap(w))/q^4, h: v, v: lap(h), psi: i*lap(psi)/pi^2, T: lap(T)/400, u: nu*lap(u)}
time: {step: 0.001, end: 1}
diagnostics:
  values:
    beam: max(abs(w - exp(-t)*mode))
    string: max(abs(h - cos(pi*t)*sin(pi*x)))
    particle: max(abs(psi - exp(-i*t)*sin(pi*x)))
    heat: max(abs(T - erfc(10*x)))
    stokes: max(abs(u - layer))
)yaml");
  run.Check(1e-8, {{"beam", 0}, {"string", 0}, {"particle", 0}, {"stokes", 0}});
  run.Check(1e-5, {{"heat", 0}});
}

// The heat that enters through the wall, once that is switched on, is the heat in the rod.
BOOST_AUTO_TEST_CASE(AToleranceFindsAJumpAtTheWall) {
  const double pi = std::numbers::pi;
  const double heat = 1 - 8 / (pi * pi) * (std::exp(-pi * pi / 8) + std::exp(-9 * pi * pi / 8) / 9);
  TypedRun(R"yaml(
grid: {points: [32], length: 1, basis: chebyshev}
fields: {T: 0, entered: {initial: 0, uniform: true}}
walls: {lower: T = (t > 0.5), upper: dx(T) = 0}
equations: {T: lap(T), entered: -lower(dx(T))}
time: {tolerance: 1e-6, end: 1}
diagnostics: {values: {heat: integral(T), entered: entered}}
)yaml")
      .Check(2e-3, {{"heat", heat}, {"entered", heat}});
}

BOOST_AUTO_TEST_CASE(OperatorsTakeConditions) {
  TypedRun(R"yaml(
grid: {points: [8, 24], length: [2*pi, 2], origin: [0, 1], basis: [fourier, chebyshev]}
fields: {f: exp(y)*(1 + cos(2*x)), u: [y*sin(x), y^2*cos(x)]}
diagnostics:
  values:
    mixed: max(abs(inv_lap(lap(f), value(f), [1, 2, f + 2*dy(f)]) - f))
    slopes: max(abs(inv_lap(lap(f) + 5, slope(dy(f)), slope(dy(f))) - f + mean(f)))
    across: max(abs(upper(project(u).y))) + max(abs(div(project(u)))) + max(abs(curl(project(u) - u)))
    integral: integral(f)/(2*pi*(exp(3) - exp(1))) - 1
    profile: max(abs(mean(f, y) - (exp(3) - exp(1))/2*(1 + cos(2*x))))
)yaml")
      .Check(1e-10, {{"mixed", 0}, {"slopes", 0}, {"across", 0}, {"integral", 0}, {"profile", 0}});
}

BOOST_AUTO_TEST_CASE(ConditionsThatDoNotFitAreNamed) {
  const auto refused = [](const Overrides& overrides, std::string_view words) {
    CheckThrows([&] { Checked(kLayer, overrides); }, {words});
  };
  refused({"walls.lower=[u = 0]"}, "the lower wall has too few conditions on 'T': 0, where the equations need 1");
  refused({"walls.lower=[u = 0, T = 0, dz(T) = 1]"}, "the lower wall has too many conditions on 'T'");
  refused({"walls.lower=[u = 0, T = 0, 2*T = 1]"}, "the conditions on 'T' repeat or contradict each other");
  refused({"walls.lower=[u.x = 0, u.z = 0, T = 0]"}, "the lower wall lacks a condition on 'u.y'");
  refused({"walls.lower=[u.x = 0, u.y = 0, u.z = 1, T = 0]"}, "'u.z' is 1 at one wall and 0 at the other");
  refused({"walls.lower=[u = 0, T^2 = 1]"}, "must be linear");
  refused({"walls.lower=[u, T = 1]"}, "a condition is an equation");
  refused({"grid.basis=[fourier, fourier, sine]"}, "needs a grid whose last axis has the basis chebyshev");
  refused({"grid.basis=[chebyshev, fourier, fourier]"}, "only the last axis");
  refused({"equations.T=-multiplier(k^2, T)"}, "a chebyshev axis has no wavenumber");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace nablacl::test
