#include <boost/test/unit_test.hpp>

#include "support/engines.hpp"

// Random expressions, parsed from text and run on both engines, against the same steps on the host.
namespace nablacl::test {

BOOST_AUTO_TEST_SUITE(language)

struct Sample {
  std::string text;
  HostField value;
  /// Whether a first derivative acts on it linearly. The engines join two such into one symbol, which is even and so
  /// keeps the Nyquist mode; the host, going step by step, would lose it.
  bool is_derivative = false;
};

class Generator {
 public:
  Generator(const HostGrid& host, std::vector<Sample> leaves, unsigned seed)
      : host_(host), leaves_(std::move(leaves)), random_(seed) {}

  Sample Next(int depth) {
    if (depth == 0) return leaves_[random_() % leaves_.size()];
    const Sample a = Next(depth - 1), b = Next(static_cast<int>(random_() % depth));
    const std::string p = "(" + a.text + ")", q = "(" + b.text + ")";
    const HostField &u = a.value, &v = b.value;
    const Complex i(0, 1), one(1);
    const HostField u_bar = u.apply([](Complex c) { return std::conj(c); });
    const bool either = a.is_derivative || b.is_derivative;
    switch (random_() % 12) {
      case 0: return {p + " + " + q, u + v, either};
      case 1: return {"2*" + p + " - i*" + q, Complex(2) * u - i * v, either};
      case 2: return {"conj" + p, u_bar, a.is_derivative};
      case 3: return {q + "/(1 + abs" + p + "^2)", v / (one + u * u_bar), either};
      case 4: return {"sin(re" + p + ")", std::sin((u + u_bar) / Complex(2))};
      case 5: return {"lap" + p, host_.Lap(u), a.is_derivative};
      case 6: return {"inv_lap" + p + " + " + q, host_.InvLap(u) + v, either};
      case 7: return {"mean" + p + "*" + q, u.sum() / static_cast<double>(u.size()) * v, b.is_derivative};
      case 8:
        return {"multiplier(exp(i*k), " + p + ")",
                host_.Multiply([](const Triple& k) { return std::polar(1.0, std::sqrt(HostGrid::Square(k))); }, u),
                a.is_derivative};
      case 9: {
        const int axis = static_cast<int>(random_() % 2);
        if (!a.is_derivative) return {std::string{'d', AxisName(axis)} + p, host_.D(axis, u), true};
        [[fallthrough]];
      }
      default: return {p + "*" + q, u * v, either};
    }
  }

 private:
  const HostGrid& host_;
  std::vector<Sample> leaves_;
  std::mt19937 random_;
};

void CheckRandomExpressions(const Passes& passes, unsigned seed) {
  const Grid grid({24, 20}, {40, 30}, {1, -2});
  const HostGrid host(grid);
  const Complex i(0, 1);
  Problem problem(Backend(), grid, passes.Options());
  const auto samples = [&](unsigned n) { return problem.Samples(Own(grid, host.Values(host.Noise(n)))); };
  problem.Field("u", samples(1));
  problem.Field("psi", samples(2) + i * samples(3), {.complex = true});
  problem.Parameter("a", 0.75);
  // The multiplier makes a series of the formula, whose derivatives would otherwise be exact.
  Generator generator(
      host,
      {{"u", host.Noise(1)},
       {"a*u", Complex(0.75) * host.Noise(1)},
       {"psi", host.Noise(2) + i * host.Noise(3)},
       {"multiplier(k >= 0, cos(x*y))", host.Sample([](const Triple& x) { return std::cos(x[0] * x[1]); })}},
      seed);
  std::vector<Sample> cases;
  std::vector<Expr> values;
  for (int n = 0; n < 8; ++n) {
    cases.push_back(generator.Next(3));
    values.push_back(problem.Parse("re((1 + 2*i)*(" + cases.back().text + ")) + u"));
  }
  Simulation simulation(problem);
  const auto results = ReadAll(simulation, grid, values);
  for (std::size_t n = 0; n < cases.size(); ++n) {
    BOOST_TEST_INFO(passes.name << ", seed " << seed << ": " << cases[n].text);
    BOOST_CHECK_SMALL(RelativeError(results[n], host.Values(Complex(1, 2) * cases[n].value + host.Noise(1))), 1e-11);
  }
}

BOOST_AUTO_TEST_CASE(RandomExpressionsMatchTheHost) {
  for (unsigned seed = 0; seed < (IsWide() ? 12 : 1); ++seed) {
    CheckRandomExpressions(kLibrary, 2 * seed);
    CheckRandomExpressions(kFused, 2 * seed + 1);
  }
}

BOOST_AUTO_TEST_CASE(ReductionsRunOverTheGridPoints) {
  const Grid grid({6, 10}, {2, 3}, {0}, {Basis::kFourier, Basis::kSine});
  const HostGrid host(grid);
  const HostField noise = host.Noise(1, 2);
  const std::vector<double> u = host.Values(noise), slope = host.Values(host.D(1, noise));
  std::vector<double> expected = {0, 0, 0, 0, *std::ranges::min_element(u), *std::ranges::max_element(slope)};
  for (std::size_t j = 0; j < u.size(); ++j) {
    expected[0] += u[j] / 60;
    expected[1] += (u[j] * u[j] + slope[j] * slope[j] + 1) / 60;
    expected[2] += u[j] * slope[j] / 10;
    expected[3] += std::pow(u[j], 3) / 60;
  }
  Problem problem(Backend(), grid, kFused.Options());
  problem.Field("u", problem.Samples(Own(grid, u)));
  std::vector<Expr> quantities;
  for (const char* text :
       {"mean(u)", "mean(u^2 + dy(u)^2 + 1)", "integral(u*dy(u))", "mean(u^3)", "min(u)", "max(dy(u))"}) {
    quantities.push_back(problem.Parse(text));
  }
  const std::vector<double> measured = Simulation(problem).Measure(quantities);
  for (std::size_t j = 0; j < expected.size(); ++j) BOOST_CHECK_CLOSE_FRACTION(measured[j], expected[j], 1e-12);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace nablacl::test
