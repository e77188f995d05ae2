#include "nablacl/spectral/spectral_operator.hpp"
#include "support/check_throws.hpp"
#include "support/engines.hpp"

// An operator on the caller's arrays, in every form that they can take.
namespace nablacl::test {

BOOST_AUTO_TEST_SUITE(arrays)

using Reals = std::vector<double>;
const Complex kI(0, 1);

template <class T>
Buffer<T> Upload(const std::vector<T>& values) {
  const Buffer<T> buffer(Backend().Allocate("values", values.size() * sizeof(T)));
  Backend().Write(buffer, values);
  return buffer;
}
Buffer<Complex> Upload(const HostField& field) { return Upload(std::vector(std::begin(field), std::end(field))); }

void CheckClose(const std::vector<Complex>& found, const HostField& expected) {
  BOOST_REQUIRE(found.size() == expected.size());
  double error = 0, size = 0;
  for (std::size_t i = 0; i < found.size(); ++i) {
    error += std::norm(found[i] - expected[i]);
    size += std::norm(expected[i]);
  }
  BOOST_CHECK_SMALL(std::sqrt(error / size), 1e-13);
}

/// Three members of three components, with two ghost cells. Component 0 is solved in place, with a mean of its own;
/// component 2 receives a product with a field that all members share.
void CheckGhostCells(const Grid& grid, const Passes& passes) {
  BOOST_TEST_INFO_SCOPE(passes.name << ", " << grid.Dimensions() << "-D");
  const HostGrid host(grid);
  const auto whole = [&](int axis) { return axis < grid.Dimensions() ? grid.Points(axis) + 4 : 1; };
  Reals state(5 + 9 * whole(0) * whole(1) * whole(2), 7), expected = state;
  const auto scatter = [&](Reals& to, std::size_t member, std::size_t component, const HostField& field) {
    std::size_t point = 0;
    for (const double value : host.Values(field)) {
      std::size_t rest = point++, place = 0, stride = 3;
      for (int axis = 0; axis < grid.Dimensions(); rest /= grid.Points(axis), stride *= whole(axis++))
        place += (rest % grid.Points(axis) + 2) * stride;
      to[5 + member * stride + place + component] = value;
    }
  };
  const HostField weight = host.Noise(9);
  for (unsigned member = 0; member < 3; ++member) {
    const HostField f = host.Noise(member) + Complex(member);
    scatter(state, member, 0, f);
    scatter(expected, member, 0, host.InvLap(f) + f.sum() / static_cast<double>(f.size()) * f);
    scatter(expected, member, 2, weight * host.D(0, f));
  }
  SpectralOperator op(Backend(), grid, passes.ForOperator());
  const Expr f = op.Input("f"), w = op.Input("w");
  op.SetOutputs({{InvLap(f) + Mean(f) * f}, {w * Dx(f)}});
  const Buffer<double> buffer = Upload(state);
  const View first(buffer, {.ghosts = {2}, .components = 3, .members = 3, .offset = 5});
  op.Apply({first, Upload(host.Values(weight))}, {first, first.Component(2)});
  BOOST_CHECK_SMALL(RelativeError(Backend().Read(buffer), expected), 1e-14);
}

BOOST_AUTO_TEST_CASE(BatchesWithGhostCells) {
  CheckGhostCells(Grid({64}, {3}), kFused);
  CheckGhostCells(Grid({12, 6, 5}, {1, 2, 3}), kFused);
  CheckGhostCells(Grid({10, 12}, {2}), kGpuShape);
  CheckGhostCells(Grid({10, 7}, {2}), kLibrary);
}

/// By the defining sum.
HostField Coefficients(const Grid& grid, const HostField& f, std::size_t x_modes) {
  const std::size_t nx = grid.Points(0), ny = grid.Points(1);
  HostField modes(x_modes * ny);
  for (std::size_t m = 0; m < modes.size(); ++m) {
    for (std::size_t j = 0; j < f.size(); ++j) {
      const double turns = 1.0 * (m % x_modes * (j % nx) % nx) / nx + 1.0 * (m / x_modes * (j / nx) % ny) / ny;
      modes[m] += f[j] * std::polar(1.0 / f.size(), -2 * std::numbers::pi * turns);
    }
  }
  return modes;
}

BOOST_AUTO_TEST_CASE(ModesAndSymbolsOfRealAndComplexFields) {
  const Grid grid({10, 6}, {2, 3});
  const HostGrid host(grid);
  const HostField f = host.Noise(1), psi = host.Noise(2) + kI * host.Noise(3), phi = host.Noise(4) + kI * host.Noise(5);
  const HostField whole = host.Noise(6) + kI * host.Noise(7), half = Coefficients(grid, host.Noise(8), 6);
  for (const Passes& passes : {kFused, kGpuShape, kLibrary}) {
    BOOST_TEST_INFO_SCOPE(passes.name);
    SpectralOperator op(Backend(), grid, passes.ForOperator());
    op.Input("f", {.modes = true});
    op.Input("psi", {.complex = true});
    op.Input("phi", {.complex = true, .modes = true});
    op.SymbolInput("S", {.complex = true, .whole = true});
    op.SymbolInput("H", {.complex = true});
    op.SetOutputs({{op.Parse("dy(f)*psi + phi"), {.complex = true}},
                   {op.Parse("multiplier(2*S, psi)"), {.complex = true, .modes = true}},
                   {op.Parse("multiplier(H, f^2)"), {.modes = true}}});
    const std::vector out = {Upload(psi), Upload(psi), Upload(half)};
    op.Apply({Upload(Coefficients(grid, f, 6)), Upload(psi), Upload(Coefficients(grid, phi, 10)), Upload(whole),
              Upload(half)},
             out);
    CheckClose(Backend().Read(out[0]), host.D(1, f) * psi + phi);
    CheckClose(Backend().Read(out[1]), Complex(2) * whole * Coefficients(grid, psi, 10));
    CheckClose(Backend().Read(out[2]), half * Coefficients(grid, f * f, 6));
  }
}

BOOST_AUTO_TEST_CASE(KernelArraysConvolveLikeADirectSum) {
  const Grid grid({8, 6}, {2, 3});
  const HostGrid host(grid);
  const Reals f = host.Values(host.Noise(1));
  for (const auto& [is_open, passes] : {std::pair(true, kFused), {false, kGpuShape}}) {
    SpectralOperator op(Backend(), grid, passes.ForOperator());
    op.Input("f");
    op.KernelArray("g", /*complex=*/true);
    op.SetOutput(op.Parse(is_open ? "convolve(g, f)" : "periodic_convolve(g, f)"), {.complex = true});
    const Buffer<Complex> out = Upload(host.Noise(1));
    CheckThrows([&] { op.Apply({Upload(f)}, {out}); }, {"'g' has no values"});
    // The open kernel is longer than twice the box.
    for (const int nx : {3, is_open ? 19 : 8}) {
      const HostField g = HostGrid(Grid({1UL * nx, 4}, {1})).Noise(2) * Complex(1, 2);
      op.SetKernel("g", View(Upload(g), {.points = {1UL * nx, 4}}), {nx / 2UL, 1});
      HostField expected(f.size());
      for (int point = 0; point < 48; ++point) {
        for (int entry = 0; entry < 4 * nx; ++entry) {
          const int x = point % 8 - (entry % nx - nx / 2), y = point / 8 - (entry / nx - 1);
          if (!is_open || (x >= 0 && x < 8 && y >= 0 && y < 6))
            expected[point] += g[entry] * f[(y + 6) % 6 * 8 + (x + 8) % 8] / 8.0;
        }
      }
      op.Apply({Upload(f)}, {out});
      CheckClose(Backend().Read(out), expected);
    }
    CheckThrows([&] { op.SetOutput(op.Parse("re(g)*f")); }, {"'g' can only be the first argument"});
  }
}

/// The source is a Gaussian along each open axis, and the lowest wave along each other. Its potential is minus the time
/// integral of its spreading by diffusion.
void CheckFreeSpace(const Grid& grid, const std::string& solve, unsigned open, const Passes& passes) {
  BOOST_TEST_INFO_SCOPE(solve << " on " << passes.name);
  const HostGrid host(grid);
  const auto spread = [&](const Triple& x, double t) {
    double value = 1;
    for (int axis = 0; axis < grid.Dimensions(); ++axis) {
      const double square = std::pow(grid.Length(axis) / 11, 2), k = grid.Fundamental(axis);
      const double wave = grid.BasisOf(axis) == Basis::kSine ? std::sin(k * x[axis]) : std::cos(k * x[axis]);
      value *= (open >> axis & 1) == 0 ? wave * std::exp(-k * k * t)
                                       : std::exp(-std::pow(x[axis] - grid.Length(axis) / 2, 2) / (square + 4 * t)) /
                                             std::sqrt(1 + 4 * t / square);
    }
    return value;
  };
  SpectralOperator op(Backend(), grid, passes.ForOperator());
  op.Input("f");
  op.SetOutput(op.Parse(solve));
  const Buffer<double> buffer = Upload(host.Values(host.Sample([&](const Triple& x) { return spread(x, 0); })));
  op.Apply({buffer}, {buffer});
  const Reals all = Backend().Read(buffer);
  Reals found, expected;
  for (std::size_t i = 0; i < all.size(); i += 37) {
    Triple x{};
    std::size_t rest = i;
    for (int axis = 0; axis < grid.Dimensions(); rest /= grid.Points(axis++))
      x[axis] = grid.Coordinate(axis, rest % grid.Points(axis));
    found.push_back(all[i]);
    expected.push_back(0);
    for (int n = -200; n < 350; ++n) expected.back() -= 0.2 * std::exp(0.2 * n) * spread(x, std::exp(0.2 * n));
  }
  BOOST_CHECK_SMALL(RelativeError(found, expected), 1e-11);
}

BOOST_AUTO_TEST_CASE(FreeSpaceMixesAxesAndServesThinBoxes) {
  using enum Basis;
  CheckFreeSpace(Grid({40, 72, 40}, {11, 30, 0.02}), "inv_lap_free(f)", 7, kFused);
  CheckFreeSpace(Grid({6, 40, 5}, {30, 2, 40}, {0}, {kFourier, kFourier, kCosine}), "inv_lap_free(f, y)", 2, kFused);
  CheckFreeSpace(Grid({40, 6, 40}, {5, 20, 11}, {0}, {kFourier, kSine, kFourier}), "inv_lap_free(f)", 5, kGpuShape);
  CheckFreeSpace(Grid({5, 40}, {20, 3}, {0}, {kSine, kFourier}), "inv_lap_free(f)", 2, kLibrary);
}

BOOST_AUTO_TEST_CASE(ViewsThatCannotWorkAreNamed) {
  SpectralOperator op(Backend(), Grid({8, 4}, {1}));
  op.SetOutput(2 * op.Input("f"));
  const Buffer<double> buffer = Upload(Reals(200));
  const auto refuses = [&](const ArrayLayout& in, const ArrayLayout& out, const char* words) {
    CheckThrows([&] { op.Apply({View(buffer, in)}, {View(buffer, out)}); }, {words});
  };
  refuses({}, {.offset = 169}, "output 0 reaches to byte 1608, but its buffer has 1600");
  refuses({.offset = SIZE_MAX}, {}, "input 0 reaches");
  refuses({.points = {4, 8}}, {}, "has 4 x 8 points, but 8 x 4 are needed");
  refuses({.ghosts = {1}}, {.ghosts = {1}, .offset = 1}, "output 0 overlaps input 0");
  refuses({}, {.strides = {4, 1}}, "output 0 overlaps input 0");
  refuses({}, {.offset = 100, .strides = {1, 7}}, "several numbers in one place");
  refuses({.members = 2}, {.members = 3, .offset = 100}, "input 0 has 2 members");
  refuses({.components = 2, .component = 2}, {}, "component 2 of 2");
  CheckThrows([&] { op.Apply({View(Buffer<float>(buffer), {})}, {View(buffer, {})}); }, {"buffer of float"});
}

BOOST_AUTO_TEST_CASE(ReductionsTakeViews) {
  Reals cells(2 * 2 * 7 * 75);
  std::iota(cells.begin(), cells.end(), 0);
  const View first(Upload(cells), {.points = {71, 5}, .ghosts = {2, 1}, .components = 2, .members = 2});
  double sum = 0;
  for (int i = 0; i < 2 * 5 * 71; ++i) {
    const int value = 2 * ((i / 355 * 7 + i / 71 % 5 + 1) * 75 + i % 71 + 2);
    sum += value * (value + 1) + i;
  }
  BOOST_TEST(Backend().Reduce(Reduction::kSum, first, first.Component(1), "x * y + i") == sum);
  BOOST_TEST(Backend().Min(first) == 2 * 77);
  BOOST_TEST(Backend().Max(first.Component(1)) == 2 * (12 * 75 + 72) + 1);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace nablacl::test
