#include "support/engines.hpp"

#include <boost/test/unit_test.hpp>

// One step of rk4 on random fields, against the same step on the host.
namespace nablacl::test {

BOOST_AUTO_TEST_SUITE(engines)

using Fields = std::vector<HostField>;

Fields HostRk4(const Fields& start, double dt, const std::function<Fields(const Fields&)>& rate) {
  Fields stage = start, end = start;
  for (const auto& [weight, next] : {std::pair(1.0, 0.5), {2.0, 0.5}, {2.0, 1.0}, {1.0, 0.0}}) {
    const Fields slope = rate(stage);
    for (std::size_t f = 0; f < start.size(); ++f) {
      end[f] += Complex(weight * dt / 6) * slope[f];
      stage[f] = start[f] + Complex(next * dt) * slope[f];
    }
  }
  return end;
}

Fields HostCross(const Fields& a, const Fields& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

/// The error of a Navier-Stokes step, relative to the change that it makes.
double NavierStokesError(const Grid& grid, const Passes& passes, Precision precision) {
  const HostGrid host(grid);
  Problem problem(Backend(), grid, passes.Options(precision));
  Fields start;
  std::vector<Expr> samples;
  for (unsigned c = 0; c < 3; ++c) {
    const HostField noise = host.Noise(c, 1U << c);
    samples.push_back(problem.Samples(Own(grid, host.Values(noise))));
    start.push_back(host.Cut(2, noise));
  }
  const auto project = [&](Fields v) {
    const HostField pressure = host.InvLap(host.D(0, v[0]) + host.D(1, v[1]) + host.D(2, v[2]));
    for (int c = 0; c < 3; ++c) v[c] = host.Cut(2, v[c] - host.D(c, pressure));
    return v;
  };
  start = project(start);
  const Expr u = problem.VectorField("u", samples);
  problem.Evolve(u, Project(Cross(u, Curl(u))) + 0.02 * Lap(u));
  Simulation simulation(problem, Stepping{.stepper = "rk4", .step = 0.1});
  simulation.AdvanceTo(0.1);
  const Fields end = HostRk4(start, 0.1, [&](const Fields& v) {
    const auto curl = [&](int p, int q) -> HostField { return host.D(p, v[q]) - host.D(q, v[p]); };
    Fields rate = project(HostCross(v, {curl(1, 2), curl(2, 0), curl(0, 1)}));
    for (int c = 0; c < 3; ++c) rate[c] += Complex(0.02) * host.Lap(v[c]);
    return rate;
  });
  std::vector<double> change = Whole(grid, simulation.Read(u[2]));
  const std::vector<double> before = host.Values(start[2]);
  for (std::size_t i = 0; i < change.size(); ++i) change[i] -= before[i];
  return RelativeError(change, host.Values(end[2] - start[2]));
}

BOOST_AUTO_TEST_CASE(AgreeOnAnUnevenGrid) {
  std::vector all = {kLibrary, kFused, kGpuShape};
  if (World().SharesMemory()) all.push_back({.name = "shared memory", .may_share_memory = true});
  for (const Passes& passes : all) {
    BOOST_TEST_INFO(passes.name);
    BOOST_CHECK_SMALL(NavierStokesError(Grid({36, 20, 12}, {30, 21, 9}), passes, Precision::kDouble), 1e-13);
  }
}

BOOST_AUTO_TEST_CASE(AgreeBetweenWallsInSinglePrecision) {
  const Grid grid({16, 9, 10}, {12}, {0}, {Basis::kFourier, Basis::kCosine, Basis::kSine});
  BOOST_CHECK_SMALL(NavierStokesError(grid, kFused, Precision::kSingle), 2e-5);
}

/// The error of a quadratic term with a derivative along each axis.
double AdvectionError(const Grid& grid, Precision precision) {
  const HostGrid host(grid);
  const HostField noise = host.Noise(1), start = host.Cut(2, noise);
  Problem problem(Backend(), grid, kFused.Options(precision));
  const Expr u = problem.Field("u", problem.Samples(Own(grid, host.Values(noise)))), rate = problem.Field("rate", 0);
  problem.Evolve(rate, Dx(u) * Dy(u) + Dz(u * u));
  Simulation simulation(problem, Stepping{.stepper = "etdab2", .step = 1});
  simulation.AdvanceTo(1);
  const HostField expected = host.Cut(2, host.D(0, start) * host.D(1, start) + host.D(2, start * start));
  return RelativeError(Whole(grid, simulation.Read(rate)), host.Values(expected));
}

// Each power of two from 4 to 1,024 is the length of each axis once; without the wide tests, of one axis.
BOOST_AUTO_TEST_CASE(AgreeOnEveryPowerOfTwo) {
  const std::vector<std::vector<std::size_t>> grids = {{1024, 4, 32},  {32, 1024, 4},  {4, 32, 1024},
                                                       {512, 8, 64},   {64, 512, 8},   {8, 64, 512},
                                                       {256, 16, 128}, {128, 256, 16}, {16, 128, 256}};
  for (std::size_t index = 0; index < grids.size(); ++index) {
    const std::vector<std::size_t>& points = grids[index];
    for (const Precision precision : {Precision::kSingle, Precision::kDouble}) {
      if (!IsWide() && (index % 4 != 0 || (precision == Precision::kDouble) != (index == 4))) continue;
      BOOST_TEST_INFO(points[0] << " x " << points[1] << " x " << points[2]);
      BOOST_CHECK_SMALL(AdvectionError(Grid(points, {points.begin(), points.end()}), precision),
                        precision == Precision::kDouble ? 1e-13 : 2e-5);
    }
  }
}

/// A complex field and a real one, with nested, varying and reduced terms. Returns the errors of both.
std::pair<double, double> CoupledErrors(const Grid& grid, const Passes& passes, double flux = 1) {
  const HostGrid host(grid);
  Problem problem(Backend(), grid, passes.Options());
  const Complex i(0, 1);
  const auto samples = [&](unsigned seed) { return problem.Samples(Own(grid, host.Values(host.Noise(seed)))); };
  const Expr psi = problem.Field("psi", samples(1) + i * samples(2), {.complex = true}),
             n = problem.Field("n", samples(3));
  problem.Evolve(psi, problem.Parse("i*(lap(psi) - (n + cos(x) + inv_lap(abs(psi)^2))*psi) + dy(conj(psi))"));
  problem.Evolve(n, flux * problem.Parse("n*dx(n^2)") + problem.Parse("im(conj(psi)*dy(psi)) - mean(n^4)*n + max(n)"));
  Simulation simulation(problem, Stepping{.stepper = "rk4", .step = 0.1});
  simulation.AdvanceTo(0.1);

  const HostField cosine = host.Sample([](const Triple& x) { return std::cos(x[0]); });
  const auto conjugate = [](const HostField& f) -> HostField {
    return f.apply([](Complex c) { return std::conj(c); });
  };
  const Fields start = {host.Cut(3, host.Noise(1) + i * host.Noise(2)), host.Cut(3, host.Noise(3))};
  const Fields end = HostRk4(start, 0.1, [&](const Fields& f) -> Fields {
    const HostField &p = f[0], &d = f[1], current = conjugate(p) * host.D(1, p), fourth = d * d * d * d;
    const std::vector<double> values = host.Values(d);
    return {
        host.Cut(3, i * (host.Lap(p) - (d + cosine + host.InvLap(p * conjugate(p))) * p) + host.D(1, conjugate(p))),
        host.Cut(3, Complex(flux) * d * host.D(0, d * d) + (current - conjugate(current)) / (2.0 * i) -
                        fourth.sum() / static_cast<double>(d.size()) * d + Complex(*std::ranges::max_element(values)))};
  });
  const auto results = ReadAll(simulation, grid, {Im(psi), n});
  return {RelativeError(results[0], host.Values(-i * end[0])), RelativeError(results[1], host.Values(end[1]))};
}

BOOST_AUTO_TEST_CASE(AgreeOnNestedComplexTerms) {
  for (const Passes& passes : {kLibrary, kFused}) {
    const auto [psi, n] = CoupledErrors(Grid({72, 20}, {60, 25}, {-3}), passes);
    BOOST_TEST_INFO_SCOPE(passes.name);
    BOOST_CHECK_SMALL(psi, 1e-14);
    BOOST_CHECK_SMALL(n, 1e-14);
  }
}

BOOST_AUTO_TEST_CASE(ManyFieldsTakeTurnsInTheRegisters) {
  const Grid grid({32, 4}, {32, 4});
  const HostGrid host(grid);
  Problem problem(Backend(), grid, kGpuShape.Options());
  const Expr u = problem.Field("u", problem.Samples(Own(grid, host.Values(host.Noise(1)))));
  Expr sum;
  HostField expected(Complex(), grid.TotalPoints());
  for (int n = 1; n <= 20; ++n) {
    sum = sum + n * Pow(Multiplier(Cos(n * problem.K()), u), 2);
    const HostField part =
        host.Multiply([n](const Triple& k) { return std::cos(n * std::sqrt(HostGrid::Square(k))); }, host.Noise(1));
    expected += Complex(n) * part * part;
  }
  BOOST_CHECK_SMALL(RelativeError(Whole(grid, Simulation(problem).Read(Lap(sum))), host.Values(host.Lap(expected))),
                    1e-13);
}

// CTest runs this one under Oclgrind. With the flux, that gives other values than PoCL and NVIDIA do from the same
// source.
BOOST_AUTO_TEST_CASE(GpuShapeHasNoRace, *boost::unit_test::disabled()) {
  const auto [psi, n] = CoupledErrors(Grid({40, 18, 4}, {20}), kGpuShape, /*flux=*/0);
  BOOST_CHECK_SMALL(psi + n, 1e-13);
}

BOOST_AUTO_TEST_CASE(DealiasingGivesTheExactConvolution) {
  // Both axes are divisible by 3, where one mode too many would alias.
  const Grid grid({12, 18}, {1, 2});
  Problem problem(Backend(), grid);
  const Expr u = problem.Field("u", Random(problem.Adopt(1), 1)), square = problem.Field("square", 0);
  problem.Evolve(square, u * u);
  Simulation simulation(problem, Stepping{.stepper = "etdab2", .step = 1});
  simulation.AdvanceTo(1);
  const Spectrum a = simulation.ReadStored("u"), product = simulation.ReadStored("square");
  BOOST_REQUIRE((a.modes == std::array{4, 11, 1}));
  const auto mode = [](const Spectrum& s, int x, int y) {
    if (std::abs(x) > 3 || std::abs(y) > 5) return Complex();
    return x >= 0 ? s.values[(y + 11) % 11 * 4 + x] : std::conj(s.values[(11 - y) % 11 * 4 - x]);
  };
  for (int m = 0; m < 4 * 11; ++m) {
    const int x = m % 4, y = m / 4 - 5;
    Complex sum = 0;
    for (int p = 0; p < 7 * 11; ++p) sum += mode(a, p % 7 - 3, p / 7 - 5) * mode(a, x - (p % 7 - 3), y - (p / 7 - 5));
    BOOST_CHECK_SMALL(std::abs(mode(product, x, y) - sum), 1e-13);
    BOOST_TEST(std::abs(sum) > 1e-3);
  }
}

BOOST_AUTO_TEST_CASE(FusedIsAsAccurateForFieldsOfVeryDifferentSize) {
  const Grid grid({512, 128}, {512, 128});
  const HostGrid host(grid);
  const HostField large = Complex(1e6) * host.Cut(2, host.Noise(1)), small = host.Cut(2, host.Noise(2));
  const auto error = [&](const Passes& passes) {
    Problem problem(Backend(), grid, passes.Options(Precision::kSingle));
    const Expr a = problem.Field("a", problem.Samples(Own(grid, host.Values(large)))),
               b = problem.Field("b", problem.Samples(Own(grid, host.Values(small))));
    const Expr c = problem.Field("c", Vector({0, 0}));
    problem.Evolve(c, Vector({a * Dx(a), b * Dy(b)}));
    Simulation simulation(problem, Stepping{.stepper = "etdab2", .step = 1});
    simulation.AdvanceTo(1);
    return RelativeError(Whole(grid, simulation.Read(c[1])), host.Values(host.Cut(2, small * host.D(1, small))));
  };
  const double library = error(kLibrary);
  BOOST_CHECK_SMALL(library, 5e-6);
  for (const Passes& passes : {kFused, kGpuShape}) BOOST_TEST(error(passes) < 3 * library, passes.name);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace nablacl::test
