#include "nablacl/spectral/spectral_operator.hpp"
#include "support/check_throws.hpp"
#include "support/engines.hpp"

namespace nablacl::test {

BOOST_AUTO_TEST_SUITE(spectral_operator)

using std::numbers::pi;

/// Applies it in place.
std::vector<std::vector<double>> Apply(SpectralOperator& op, const std::vector<std::vector<double>>& inputs) {
  std::vector<Buffer<double>> buffers;
  for (const std::vector<double>& input : inputs) {
    Backend().Write(buffers.emplace_back(SlabBuffer(op.GetGrid())), Own(op.GetGrid(), input), 0);
  }
  op.Apply({buffers.begin(), buffers.end()}, {buffers.begin(), buffers.end()});
  std::vector<std::vector<double>> outputs;
  for (const Buffer<double>& buffer : buffers) outputs.push_back(Whole(op.GetGrid(), Backend().Read(buffer)));
  return outputs;
}

void CheckPoisson(const Grid& grid, const Passes& passes) {
  BOOST_TEST_INFO_SCOPE(passes.name << ", " << grid.Points(0) << " x " << grid.Points(1) << " x " << grid.Points(2));
  const HostGrid host(grid);
  unsigned odd = 0;
  for (int axis = 0; axis < 3; ++axis) odd |= grid.BasisOf(axis) == Basis::kSine ? 1U << axis : 0;
  const HostField f = host.Noise(1, odd);
  SpectralOperator op(Backend(), grid, passes.ForOperator());
  // The source itself keeps the high modes in the comparison.
  const Expr source = op.Input("f");
  op.SetOutput(InvLap(source) + Multiplier(Cos(op.K()), source));
  const HostField shaken = host.Multiply([](const Triple& k) { return std::cos(std::sqrt(HostGrid::Square(k))); }, f);
  BOOST_CHECK_SMALL(RelativeError(Apply(op, {host.Values(f)})[0], host.Values(host.InvLap(f) + shaken)), 1e-11);
}

BOOST_AUTO_TEST_CASE(SolvesPoissonInEveryBasis) {
  const Grid walls({6, 10, 7}, {1, 2, 3}, {0}, {Basis::kSine, Basis::kFourier, Basis::kCosine});
  for (const Passes& passes : {kLibrary, kFused, kGpuShape}) CheckPoisson(walls, passes);
}

// For φ = exp(z) sin(x + y), whose Laplacian is −φ.
BOOST_AUTO_TEST_CASE(SolvesPoissonBetweenChebyshevWalls) {
  const Grid grid({4, 6, 16}, {2 * pi, 2 * pi, 1}, {0}, {Basis::kFourier, Basis::kFourier, Basis::kChebyshev});
  std::vector<double> truth;
  for (std::size_t i = 0; i < grid.TotalPoints(); ++i)
    truth.push_back(std::exp(grid.Coordinate(2, i / 24)) *
                    std::sin(grid.Coordinate(0, i % 4) + grid.Coordinate(1, i / 4 % 6)));
  SpectralOperator op(Backend(), grid, kGpuShape.ForOperator());
  const Expr wave = Sin(op.X() + op.Y());
  op.SetOutput(InvLap(-op.Input("f"), WallValue(wave), WallSlope(Exp(op.Z()) * wave)));
  BOOST_CHECK_SMALL(RelativeError(Apply(op, {truth})[0], truth), 1e-12);
}

BOOST_AUTO_TEST_CASE(ServesLongAndOddLines) {
  for (const Passes& passes : {kFused, kGpuShape}) CheckPoisson(Grid({105, 360}, {100}), passes);
  CheckPoisson(Grid({8, 2048}, {30, 2000}), kFused);
  // So little local memory makes three groups share each column.
  Passes cramped = kGpuShape;
  cramped.tuning.local_memory_bytes = 1 << 10;
  CheckPoisson(Grid({8, 135}, {8, 100}), cramped);
  // And it takes a row in sections.
  CheckPoisson(Grid({200, 4}, {100, 4}, {0}, {Basis::kSine, Basis::kFourier}), cramped);
}

// On a CPU the lanes share the line, and here the last of them only pad.
BOOST_AUTO_TEST_CASE(ServesALineBetweenWalls) {
  const Grid grid({240}, {100}, {1}, {Basis::kSine});
  const HostGrid host(grid);
  const HostField f = host.Noise(1, 1), weight = host.Sample([](const Triple& x) { return std::exp(x[0] / 100); });
  const std::vector<double> values = host.Values(f);
  SpectralOperator op(Backend(), grid);
  op.Input("f");
  op.SetOutput(op.Parse("dx(f^2) + exp(x/100)*lap(f) + mean(f*abs(f))"));
  std::vector<double> expected = host.Values(host.D(0, f * f) + weight * host.Lap(f));
  double mean = 0;
  for (const double value : values) mean += value * std::abs(value) / 240;
  for (double& value : expected) value += mean;
  BOOST_CHECK_SMALL(RelativeError(Apply(op, {values})[0], expected), 1e-13);
}

BOOST_AUTO_TEST_CASE(ServesEveryLength) {
  std::mt19937 random(3);
  std::vector<std::size_t> lengths = {4,    8,    16,   32,   64,   128,  256,  512, 1024,
                                      2048, 4096, 8192, 6561, 7000, 2401, 3125, 7776};
  if (!IsWide()) lengths = {512};
  for (const std::size_t length : lengths) {
    CheckPoisson(Grid({length}, {1.0 * length}), kFused);
    if (!IsWide()) continue;
    if (length > 4096) CheckPoisson(Grid({length}, {1.0 * length}, {0}, {Basis::kCosine}), kGpuShape);
    const std::size_t other = std::vector<std::size_t>{12, 20, 21, 50}[random() % 4];
    CheckPoisson(Grid({other, length}, {1.0 * length}), kFused);
    if (length <= 1024) CheckPoisson(Grid({length, 8, length}, {1.0 * length}), kFused);
  }
}

BOOST_AUTO_TEST_CASE(ProjectsBetweenFreeSlipWalls) {
  const Grid grid({12, 10}, {2, 1}, {0}, {Basis::kFourier, Basis::kCosine});
  const HostGrid host(grid);
  const HostField stream = host.Cut(2, host.Noise(1, 2)), potential = host.Cut(2, host.Noise(2));
  const HostField u = host.D(1, stream), v = -host.D(0, stream);
  SpectralOperator op(Backend(), grid, kFused.ForOperator());
  op.SetOutput(Project(op.VectorInput("u")));
  const auto result = Apply(op, {host.Values(u + host.D(0, potential)), host.Values(v + host.D(1, potential))});
  BOOST_CHECK_SMALL(RelativeError(result[0], host.Values(u)), 1e-14);
  BOOST_CHECK_SMALL(RelativeError(result[1], host.Values(v)), 1e-14);
}

BOOST_AUTO_TEST_CASE(SolvesPoissonInFreeSpace) {
  // The potential of exp(−r²), from each dimension's Green's function.
  const std::function<double(double)> potentials[] = {
      [](double r) { return (std::sqrt(pi) * r * std::erf(r) + std::exp(-r * r)) / 2; },
      [](double r) { return (std::log(r * r) - std::expint(-std::min(r * r, 50.0))) / 4; },
      [](double r) { return -std::sqrt(pi) * std::erf(r) / (4 * r); }};
  const std::pair<std::size_t, Passes> cases[] = {{1, kLibrary}, {2, kGpuShape}, {3, kFused}};
  for (const auto& [dimensions, passes] : cases) {
    if (dimensions == 1 && World().Size() > 1) continue;
    BOOST_TEST_INFO_SCOPE(dimensions << "-D");
    const Grid grid(std::vector<std::size_t>(dimensions, 40), {11}, {-5.3});
    const HostGrid host(grid);
    SpectralOperator op(Backend(), grid, passes.ForOperator());
    op.SetOutput(InvLapFree(op.Input("f")));
    const HostField f = host.Sample([](const Triple& x) { return std::exp(-HostGrid::Square(x)); });
    const auto& potential = potentials[dimensions - 1];
    const HostField exact = host.Sample([&](const Triple& x) { return potential(std::sqrt(HostGrid::Square(x))); });
    BOOST_CHECK_SMALL(RelativeError(Apply(op, {host.Values(f)})[0], host.Values(exact)), 1e-11);
  }
}

BOOST_AUTO_TEST_CASE(ConvolvesLikeADirectSumAndCallsTheUsersFunction) {
  const Grid grid({10}, {2}, {5});
  const std::vector<double> f = HostGrid(grid).Values(HostGrid(grid).Noise(1));
  SpectralOperator op(Backend(), grid);
  op.Input("f");
  op.Parameter("a", 1);
  op.DefineFunction("times", 2,
                    "real times(real p, real q) { return p > 0 ? p * q : q; }  // shares a name with the engine");
  op.SetOutput(op.Parse("convolve(exp(a*x), times(f, 3))"));
  for (const double a : {1.0, -0.5}) {
    op.SetParameter("a", a);
    std::vector<double> expected(f.size());
    for (int i = 0; i < 10; ++i) {
      for (int j = 0; j < 10; ++j) expected[i] += std::exp(a * 0.2 * (i - j)) * (f[j] > 0 ? 3 * f[j] : 3) * 0.2;
    }
    BOOST_CHECK_SMALL(RelativeError(Apply(op, {f})[0], expected), 1e-14);
  }
  const cl::Buffer small = Backend().Allocate("small", 40);
  CheckThrows([&] { op.Apply({small}, {small}); }, {"input 0 has 40 bytes", "10 points in double precision take 80"});
  const Buffer<double> doubles(Backend().Allocate("ten doubles", 80));
  const Buffer<float> floats(doubles);
  const std::vector integers = {Buffer<std::int64_t>(doubles)};
  CheckThrows([&] { op.Apply({floats}, {doubles}); }, {"input 0 is a buffer of float", "takes double"});
  CheckThrows([&] { op.Apply({doubles}, {integers.begin(), integers.end()}); }, {"output 0 is a buffer of long"});
  const std::vector<cl::Buffer> untyped = {floats};
  Backend().Fill(doubles, 0.0);
  op.Apply(untyped, {Buffer<unsigned char>(doubles)});
  CheckThrows([&] { op.Apply({}, {}); }, {"1 input buffers are needed, not 0"});
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace nablacl::test
