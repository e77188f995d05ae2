// Linear terms that couple fields, which the exponential steppers integrate exactly.

#include <fmt/format.h>

#include <complex>
#include <random>

#include "run/defaults/typed_run.hpp"

namespace nablacl::test {
namespace {

BOOST_AUTO_TEST_SUITE(coupling)

constexpr const char* kInertiaGravityWave = R"yaml(
grid: {points: [8, 8, 8], length: 2*pi}
parameters: {N: 50, f: 10, A: 0.1, om: sqrt((N^2 + 4*f^2)/5), nu: 0.01, kappa: 0.01}
definitions: {phase: x + 2*z - om*t, size: A*exp(-5*nu*t)}
fields:
  u: [0.2 - 2*A*cos(x + 2*z), -2*A*f/om*sin(x + 2*z), A*cos(x + 2*z)]
  b: A*N^2/om*sin(x + 2*z)
equations:
  u: project(cross(u, curl(u) + [0, 0, f]) + [0, 0, b]) + nu*lap(u)
  b: -advect(u, b) - N^2*u.z + kappa*lap(b)
time: {step: 0.2, end: 2}
diagnostics:
  values: {mean_x: mean(u.x), mean_y: mean(u.y), error: max(abs(u.z - size*cos(phase)))/A}
)yaml";

// Ten radians of the buoyancy frequency in a step. The mean flow has frequencies of its own.
BOOST_AUTO_TEST_CASE(WavesAreExactAtAnyStep) {
  const std::string text = Checked(kInertiaGravityWave);
  CheckSays(text, "coupled and integrated exactly: u.x, u.y, u.z, b");
  BOOST_TEST(!text.contains("explicit linear terms"));
  CheckSays(Checked(kInertiaGravityWave, {"time.coupling=explicit"}), "explicit linear terms");
  // Without the advection by the mean flow, which would shift the wave.
  const Overrides linear = {"equations.u=project(cross(u, [0, 0, f]) + [0, 0, b]) + nu*lap(u)",
                            "equations.b=-N^2*u.z + kappa*lap(b)"};
  TypedRun(kInertiaGravityWave, linear)
      .Check(1e-11, {{"error", 0}, {"mean_x", 0.2 * std::cos(20)}, {"mean_y", -0.2 * std::sin(20)}});
}

// The step is eight times that for an explicit wave, and the energy is kept all the same.
BOOST_AUTO_TEST_CASE(CflSamplesAnExactWaveAtTwoRadians) {
  TypedRun(R"yaml(
grid: {points: [8, 8], length: 2*pi}
parameters: {N: 11, A: 0.1}
fields: {u: [-2*A*cos(x + 2*y), A*cos(x + 2*y)], b: A*N*sqrt(5)*sin(x + 2*y)}
equations:
  u: project(-advect(u, u) + [0, b])
  b: -advect(u, b) - N^2*u.y
time: {cfl: 1, end: 19.9}
diagnostics: {values: {energy: mean(abs(u)^2 + b^2/N^2)/2}}
)yaml")
      .Check(1e-12, {{"energy", 0.025}, {"step", 110}});
}

BOOST_AUTO_TEST_CASE(AStandingWaveBetweenWallsAndASlowRateBesideAFastOne) {
  // p and q are a defective pair, and the stiff s drives r, which decays as if s were in balance.
  TypedRun(R"yaml(
grid: {points: [8, 8], length: [2*pi, pi], basis: [fourier, cosine]}
parameters: {c: 30, fast: 1e9}
fields: {h: cos(x)*cos(2*y), u: [0, 0], p: 0, q: cos(x), r: cos(y), s: 0}
equations: {h: -c*div(u), u: -c*grad(h), p: lap(p) + q, q: lap(q), r: -s, s: fast*(lap(s) + r)}
time: {step: 0.5, end: 1}
diagnostics: {values: {h: 4*mean(h*cos(x)*cos(2*y)), p: 2*mean(p*cos(x)), r: 2*mean(r*cos(y))}}
)yaml")
      .Check(3e-9, {{"h", std::cos(30 * std::sqrt(5))}, {"p", std::exp(-1)}, {"r", std::exp(-1)}});
}

// An Alfvén wave along a guide field, in a rotating fluid. The energy passes to the magnetic field and back.
BOOST_AUTO_TEST_CASE(ABackgroundInsideAProductIsExactToo) {
  TypedRun(R"yaml(
grid: {points: [8, 8], length: 2*pi}
fields: {u: [0.1*cos(y), 0, -0.1*sin(y)], b: [0, 0, 0]}
definitions: {B: "b + [0, 3, 0]"}
equations:
  u: project(-advect(u, u) + cross(curl(B), B) - 2*cross([0, 2, 0], u))
  b: curl(cross(u, B))
time: {step: 1, end: 10}
diagnostics: {values: {magnetic: mean(abs(b)^2)}}
)yaml")
      .Check(1e-11, {{"magnetic", 0.01 * 9 / 13 * std::pow(std::sin(10 * std::sqrt(13)), 2)}});
}

using Numbers = std::vector<std::complex<double>>;

/// exp(matrix)·v, by Taylor's series in many short steps.
Numbers Exponential(const std::vector<Numbers>& matrix, Numbers v) {
  constexpr int kSteps = 400;
  for (int step = 0; step < kSteps; ++step) {
    Numbers term = v;
    for (int n = 1; n < 14; ++n) {
      const Numbers last = std::exchange(term, Numbers(v.size()));
      for (std::size_t i = 0; i < v.size() * v.size(); ++i)
        term[i / v.size()] += matrix[i / v.size()][i % v.size()] * last[i % v.size()] / (1.0 * kSteps * n);
      std::ranges::transform(v, term, v.begin(), std::plus());
    }
  }
  return v;
}

// A forcing makes the stages use φ₁ to φ₃ too. On a line the matrices are dense, and in the plane polynomials.
BOOST_AUTO_TEST_CASE(RandomSystemsFollowTheMatrixExponential) {
  std::mt19937 random(16);
  const auto draw = [&] { return static_cast<int>(random() % 9) - 4; };
  for (const auto& [order, points] : {std::pair(3, "[8]"), {4, "[8, 8]"}}) {
    std::vector matrix(order + 2, Numbers(order + 2));
    std::string fields, equations, values;
    for (int row = 0; row < order; ++row) {
      const int damping = row * row * 5;
      matrix[row][row] = -damping;
      matrix[row][order + 1] = row;
      equations += fmt::format("\n  f{0}: {1}*lap(f{0}) + {0}*t*cos(x)", row, damping);
      for (int column = 0; column < order; ++column) {
        const int local = draw(), slope = draw();
        matrix[row][column] += std::complex<double>(local, slope);
        equations += fmt::format(" + {1}*f{0} + {2}*dx(f{0})", column, local, slope);
      }
      fields += fmt::format("\n  f{}: cos(x)", row);
      values += fmt::format("\n    f{0}: 2*mean(f{0}*cos(x))", row);
    }
    matrix[order + 1][order] = 1;  // the last two unknowns are 1 and t
    Numbers start(order + 2, 1);
    start.back() = 0;
    const TypedRun run(
        fmt::format("grid: {{points: {}, length: 2*pi}}\nfields:{}\nequations:{}\ntime: {{step: 0.5, end: 1}}\n"
                    "diagnostics:\n  values:{}\n",
                    points, fields, equations, values));
    const Numbers truth = Exponential(matrix, start);
    for (int row = 0; row < order; ++row) run.Check(1e-10, {{fmt::format("f{}", row), truth[row].real()}});
  }
}

// Two condensates with a Rabi coupling. Equal interactions leave a plane wave's density as it is.
constexpr const char* kRabi = R"yaml(
grid: {points: [8], length: 2*pi}
parameters: {W: 3}
fields: {a: {initial: exp(i*x), complex: true}, b: {initial: 0, complex: true}}
definitions: {n: abs(a)^2 + abs(b)^2}
equations: {a: i*(lap(a)/2 + W*b - 2*n*a), b: i*(lap(b)/2 + W*a - 2*n*b)}
time: {step: 0.01, end: 1}
diagnostics: {values: {error: "max(abs([a - cos(W*t)*exp(i*(x - 2.5*t)), b - i*sin(W*t)*exp(i*(x - 2.5*t))]))"
}
}
)yaml";

BOOST_AUTO_TEST_CASE(EachStepperHasItsOrder) {
  for (const auto& [stepper, order] :
       {std::pair("etdrk4", 4), {"ifrk4", 4}, {"etdrk2", 2}, {"etdab2", 2}, {"strang", 2}}) {
    // The two interact differently here, or splitting would be exact.
    const auto result = [&](double step) {
      return TypedRun(
          kRabi, {fmt::format("time={{stepper: {}, step: {}, end: 1}}", stepper, step),
                  "equations.b=i*(lap(b)/2 + W*a - abs(b)^2*b)", "diagnostics.values={a: re(mean(a*exp(-i*x)))}"})["a"];
    };
    const double coarse = result(0.02), middle = result(0.01), fine = result(0.005);
    const double measured = std::log2(std::abs((coarse - middle) / (middle - fine)));
    BOOST_TEST_MESSAGE(stepper << " has the order " << measured);
    BOOST_TEST(std::abs(measured - order) < 0.25, stepper << ": " << measured);
  }
  TypedRun(kRabi, {"time={stepper: strang, step: 0.5, end: 1}"}).Check(1e-13, {{"error", 0}});
  TypedRun(kRabi, {"time={tolerance: 1e-8, end: 1}"}).Check(1e-7, {{"error", 0}});
}

BOOST_AUTO_TEST_CASE(TooManyCoupledFieldsStayExplicit) {
  std::string fields, equations;
  for (int n = 0; n < 10; ++n) {
    fields += fmt::format("\n  f{}: cos(x)", n);
    equations += fmt::format("\n  f{0}: {0}*lap(f{0}) + f{1}", n, (n + 1) % 10);
  }
  const std::string text = Checked(fmt::format(
      "grid: {{points: [8], length: 2*pi}}\nfields:{}\nequations:{}\ntime: {{cfl: 0.5, end: 1}}", fields, equations));
  CheckSays(text, "too many to integrate exactly");
  CheckSays(text, "explicit linear terms: f0: f1");
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace
}  // namespace nablacl::test
