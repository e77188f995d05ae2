#include "run/defaults/typed_run.hpp"

namespace nablacl::test {

BOOST_AUTO_TEST_SUITE(steps)

std::string VelocityOf(const std::string& fields, const std::string& equations) {
  const std::string text = Checked("grid: {points: [16, 16], length: 2*pi}\nparameters: {g: 9.8}\nfields: " + fields +
                                   "\nequations:\n  " + equations + "\ntime: {cfl: 1, end: 1}");
  const std::size_t start = text.find("cfl velocity: ") + 14;
  return text.substr(start, text.find('\n', start) - start);
}

BOOST_AUTO_TEST_CASE(CflFindsTheVelocityHoweverItIsSpelled) {
  for (const std::string advection : {"cross(u, curl(u))", "-advect(u, u)", "-[div(u*u.x), div(u*u.y)]"})
    BOOST_TEST(VelocityOf("{B: [0, 0], u: [0, 0]}", "u: project(" + advection + ")") == "[abs(u.x), abs(u.y)]");
  BOOST_TEST(VelocityOf("{B: [0, 0], u: [0, 0]}", "B: curl(cross(u, B))") == "[abs(u.x), abs(u.y)]");
  BOOST_TEST(VelocityOf("{u: 0}", "u: -dx(3*u^2 + lap(u))") == "[6*abs(u), 0]");
  BOOST_TEST(VelocityOf("{w: 0}", "w: advect(curl(inv_lap(w)), w)") ==
             "[abs(ifft(i*ky*w/k^2)), abs(ifft(i*kx*w/k^2))]");
  CheckSays(VelocityOf("{h: 1, u: [0, 0]}", "h: -div(h*u)\n  u: -advect(u, u) - g*grad(h)"),
            "sqrt(abs(g))*sqrt(abs(h))");
  CheckSays(
      VelocityOf("{u: [0, 0], b: [0, 0]}", "u: project(cross(u, curl(u)) + cross(curl(b), b))\n  b: curl(cross(u, b))"),
      "abs(b.x)");
  CheckThrows([] { VelocityOf("{u: [0, 0]}", "u: lap(u) - dot(u, u)*u"); }, {"typed.yaml:6:", "needs a velocity"});
}

BOOST_AUTO_TEST_CASE(CflResolvesAWaveThatIsFasterThanItsFlow) {
  const TypedRun run(R"yaml(
grid: {points: [16, 16], length: 2*pi}
parameters: {N: 11, A: 0.1}
fields:
  u: [-2*A*cos(x + 2*y), A*cos(x + 2*y)]
  b: A*N*sqrt(5)*sin(x + 2*y)
equations:
  u: project(-advect(u, u) + [0, b])
  b: -advect(u, b) - N^2*u.y
time: {cfl: 1, end: 20, coupling: explicit}
diagnostics: {values: {energy: "mean(dot(u, u) + b^2/N^2)/2"}})yaml");
  run.Check(1e-3, {{"energy", 0.025}});
  run.Check(0.01, {{"step", 20 * 11 / 0.25}});
  CheckSays(run.log, "kept modes: |m| <= 5, 5");
  CheckSays(run.log, "explicit linear terms: u.y: b; b: -N^2*u.y");
}

BOOST_AUTO_TEST_CASE(CflResolvesAnOscillationThatTheMeanDensitySets) {
  TypedRun(R"yaml(
grid: {points: [32], length: 2*pi}
fields: {n: 100 + 1e-3*sin(x), u: 0}
equations: {n: -dx(n*u), u: -u*dx(u) + dx(inv_lap(n))}
time: {cfl: 0.5, end: 5}
diagnostics: {values: {amplitude: 2e3*mean((n - 100)*sin(x))}})yaml")
      .Check(2e-3, {{"amplitude", std::cos(50)}});
}

BOOST_AUTO_TEST_CASE(CflResolvesVaryingCoefficientsAndForcings) {
  // A slow flow carries nothing here. ψ turns in a potential that is switched on, and c gets a kick and is shaken.
  TypedRun(R"yaml(
grid: {points: [16], length: 2*pi}
fields: {s: sin(x), psi: {initial: 1, complex: true}, c: 0}
equations:
  s: -1e-3*s*dx(s)
  psi: i*(t > 1)*(30 + cos(x)/100)*psi
  c: exp(-((t - 0.4)/1e-3)^2)/(1e-3*sqrt(pi)) + 200*cos(200*t)*(t < 0.2)
time: {cfl: 0.5, end: 3}
diagnostics: {values: {norm: mean(abs(psi)^2), turn: max(abs(psi - exp(2*i*(30 + cos(x)/100)))), c: mean(c)}})yaml")
      .Check(5e-3, {{"norm", 1}, {"turn", 0}, {"c", 1 + std::sin(40)}});
}

BOOST_AUTO_TEST_CASE(ToleranceHoldsForEachFieldAndForAWeakWave) {
  const TypedRun run(R"yaml(
grid: {points: [16], length: 2*pi}
fields: {T: 0.01, n: 1e19, c: 1 + 1e-7*cos(x), v: 1, warm: 300.01, nothing: 0}
equations:
  T: T*(1 - T)
  n: -0.01*n
  c: -v*dx(c) - c/10
  warm: (warm - 300)*(301 - warm)
  nothing: dx(c^2) - 2*c*dx(c)
time: {tolerance: 1e-6, end: 6}
diagnostics: {values: {T: mean(T), warm: mean(warm) - 300, wave: 2e7*exp(t/10)*mean(c*cos(x - t))}})yaml");
  const double logistic = 1 / (1 + 99 * std::exp(-6));
  run.Check(2e-5, {{"T", logistic}, {"warm", logistic}, {"wave", 1}});
  BOOST_TEST(run["step"] < 400);
  BOOST_TEST(!run.Says("resolved"));
}

BOOST_AUTO_TEST_CASE(ToleranceSeesEveryPulse) {
  const TypedRun run(R"yaml(
grid: {points: [4], length: 1}
parameters: {w: 1e-4}
fields: {gauss: 1, box: 1, edges: 1, train: 1, late: 0}
equations:
  gauss: exp(-((t - 3.3)/w)^2)/(w*sqrt(pi))
  box: (abs(t - 5.1) < w)/(2*w)
  edges: (tanh((t - 7)/w) - tanh((t - 7.01)/w))/0.02
  train: (fmod(t + 1, 4) < 0.01)*50
  late: 6*(t > 9)*(t - 9)^5
time: {tolerance: 1e-8, end: 10}
diagnostics: {values: {gauss: mean(gauss), box: mean(box), edges: mean(edges), train: mean(train), late: mean(late)}})yaml");
  run.Check(1e-6, {{"gauss", 2}, {"box", 2}, {"edges", 2}, {"train", 2}, {"late", 1}});
}

BOOST_AUTO_TEST_CASE(ToleranceCrossesAJumpInTheState) {
  TypedRun(R"yaml(
grid: {points: [4], length: 1}
fields: {u: 100}
equations: {u: "where(u < 101, 1, 3)"}
time: {tolerance: 1e-8, end: 2}
diagnostics: {values: {u: mean(u)}})yaml")
      .Check(1e-7, {{"u", 104}});
}

BOOST_AUTO_TEST_CASE(ToleranceSeesAWeakOscillationBehindASteadyRise) {
  for (const double tolerance : {1e-6, 1e-8, 1e-10}) {
    const TypedRun run(R"yaml(
grid: {points: [4], length: 1}
fields: {u: 1, s: 0, v: {initial: 1, complex: true}}
equations: {u: s + 1e-4*re(v), s: 1, v: 30*i*v}
time: {end: 3}
diagnostics: {values: {error: abs(mean(u) - 1 - t^2/2 - 1e-4*sin(30*t)/30)}})yaml",
                       {"time.tolerance=1e" + std::to_string(std::lround(std::log10(tolerance)))});
    BOOST_TEST(run["error"] < 3 * tolerance);
  }
}

constexpr const char* kShock = R"yaml(
grid: {points: [128], length: 2*pi}
parameters: {nu: 1e-3}
fields: {u: sin(x - 1)}
equations: {u: -u*dx(u) + nu*lap(u)}
time: {step: 0.01, end: 1.2}
diagnostics: {every: 0.2, values: {energy: mean(u^2)}})yaml";

BOOST_AUTO_TEST_CASE(TheRunSaysWhenAndWhereAShockOutgrowsTheGrid) {
  const TypedRun run(kShock);
  CheckSays(run.log, "'u' stopped being resolved between t = 0.8 and t = 1:");
  CheckSays(run.log, "along x");
  CheckSays(run.log, "near x = 4.");
  BOOST_TEST(!TypedRun(kShock, {"parameters.nu=0.2", "time.end=3"}).Says("resolved"));
}

BOOST_AUTO_TEST_CASE(AdviceAfterABlowUpFitsItsCause) {
  const auto advises = [](const Overrides& overrides, const std::string& words) {
    CheckThrows<Error>([&] { TypedRun(kShock, overrides); }, {words});
  };
  advises({"parameters.nu=-1"}, "as negative diffusion does");
  advises({"parameters.nu=1", "time.stepper=rk4"},
          "too stiff for rk4, which is stable only up to a step of about 0.0015");
  advises({"time.step=0.2", "time.end=100"}, "be too long: try a smaller step");
  advises({"equations.u=sqrt(u)"}, "has a square root");
  advises({"equations.u=(2 + sin(x))*lap(u)"}, "explicit linear terms are stable only up to a step of about 0.00049");
  advises({"equations.u=u^2", "fields.u=1", "time={tolerance: 1e-4, end: 2}"}, "the solution itself becomes infinite");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace nablacl::test
