#include <cmath>
#include <random>

#include "backend/fixtures.hpp"

namespace nablacl::test {

BOOST_FIXTURE_TEST_SUITE(reductions, WithBackend)

BOOST_AUTO_TEST_CASE(AgreesWithTheHostOnAnyLength, *boost::unit_test::label("small")) {
  std::mt19937 random(4);
  std::vector<double> values(20'011);
  // Whole numbers, so that every order of adding gives the same sum.
  for (double& value : values) value = static_cast<int>(random() % 2'000'001) - 1'000'000;
  const auto x = backend.CreateBuffer("x", values);
  for (const std::size_t count : {1UL, 2UL, 31UL, 33UL, 2047UL, 2048UL, 2049UL, 1 + random() % 20'000, values.size()}) {
    const auto end = values.begin() + static_cast<std::ptrdiff_t>(count);
    const auto reduce = [&](Reduction reduction) { return backend.Reduce(reduction, x, Precision::kDouble, count); };
    BOOST_TEST(reduce(Reduction::kSum) == std::accumulate(values.begin(), end, 0.0));
    BOOST_TEST(reduce(Reduction::kMin) == *std::min_element(values.begin(), end));
    BOOST_TEST(reduce(Reduction::kMax) == *std::max_element(values.begin(), end));
  }
  BOOST_TEST(backend.Reduce(Reduction::kSum, x, Precision::kDouble, 0) == 0);
  CheckThrows([&] { backend.Reduce(Reduction::kMin, x, Precision::kDouble, 0); }, {"no elements"});
  CheckThrows([&] { backend.Reduce(Reduction::kSum, x, Precision::kDouble, values.size() + 1); }, {"do not fit"});
}

BOOST_AUTO_TEST_CASE(LongSumsOfFloatsAreAccurateAndRepeat) {
  std::mt19937 random(5);
  std::vector<float> values(3'000'017);
  for (float& value : values) value = std::ldexp(static_cast<float>(random()), -static_cast<int>(random() % 32));
  const auto x = backend.CreateBuffer("x", values);
  const double sum = backend.Sum(x);
  BOOST_TEST(sum == static_cast<double>(std::accumulate(values.begin(), values.end(), 0.0L)),
             boost::test_tools::tolerance(1e-14));
  for (int run = 0; run < 10; ++run) BOOST_TEST(backend.Sum(x) == sum);
  BOOST_TEST(NewBackend().Sum(x) == sum);
}

BOOST_AUTO_TEST_CASE(ANanCannotHide) {
  for (const std::size_t place : {0, 1, 5000, 9999}) {
    std::vector<float> values(10'000, 1);
    values[place] = NAN;
    const auto x = backend.CreateBuffer("x", values);
    BOOST_TEST((std::isnan(backend.Sum(x)) && std::isnan(backend.Min(x)) && std::isnan(backend.Max(x))));
  }
}

BOOST_AUTO_TEST_CASE(ReducesExpressionsOfIntegersWithoutOverflow) {
  constexpr std::int64_t kCount = 100'000;
  const auto x = backend.CreateBuffer("x", Iota<int>(kCount)), y = backend.CreateBuffer("y", std::vector(kCount, -3));
  BOOST_TEST(backend.Sum(x, "x * x") == (kCount - 1) * kCount * (2 * kCount - 1) / 6);
  BOOST_TEST(backend.Reduce(Reduction::kMax, x, y, "(i + 1) * y") == -3);
  BOOST_TEST(backend.Min(Buffer<unsigned>(y)) == 4'294'967'293u);

  CheckThrows<BuildError>([&] { backend.Sum(x, "x * z"); }, {"expression:1:", "'z'"});
  CheckThrows([&] { backend.Sum(x, "x); } void f() { (0"); }, {"one expression"});
  CheckThrows([&] { backend.Reduce(Reduction::kSum, x, backend.CreateBuffer<int>("short", 3), "x * y"); },
              {"'short' holds 3"});
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace nablacl::test
