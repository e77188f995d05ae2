#include "fft/plan/schedule.hpp"

#include <algorithm>
#include <boost/test/unit_test.hpp>

#include "fft/conformance.hpp"
#include "support/check_throws.hpp"

namespace nablacl::test {
namespace {

// A letter for each step: Pass, Copy or Zero. It is in lower case if the step writes to the workspace.
std::string Steps(const FftSpec& spec, fft::Side from) {
  std::string letters;
  for (const fft::Step& step : fft::MakeSchedule(spec, fft::PassForm::kOneAxis, from, false).steps) {
    letters += (step.to == fft::Place::kPacked ? "zcp" : "ZCP")[step.work.index()];
  }
  return letters;
}

std::string Steps(const FftSpec& spec) { return Steps(spec, fft::kSignal) + " " + Steps(spec, fft::kSpectrum); }

}  // namespace

BOOST_AUTO_TEST_SUITE(schedules)

BOOST_AUTO_TEST_CASE(CommonTransformsCopyNothing) {
  BOOST_TEST(Steps({.shape = {8, 8, 8}, .kind = kReal, .batch = 6, .keep_input = false}) == "PPP PPP");
  BOOST_TEST(Steps({.shape = {8, 8, 8}, .kind = kReal, .in_place = true}) == "PPP PPP");
  BOOST_TEST(Steps({.shape = {8, 8, 8}, .kind = kReal}) == "PPP ppP");
  BOOST_TEST(Steps({.shape = {8, 8, 8}, .scaling = FftScaling::kOrthonormal, .forward_factor = 3}) == "PPP PPP");
  BOOST_TEST(Steps({.shape = {8, 8, 8}, .kind = kDct2, .axes = {0, 2}}) == "PP PP");
  BOOST_TEST(Steps({.shape = {8, 8}, .signal = {{11, 1}, 100}}) == "PP PP");
  BOOST_TEST(Steps({.shape = {8, 8}, .signal = {{1, 8}}, .spectrum = {{1, 8}}}) == "PP PP");
}

BOOST_AUTO_TEST_CASE(OtherLayoutsTakeOneCopyEach) {
  BOOST_TEST(Steps({.shape = {8}, .batch = 5, .spectrum = {{5}, 1}}) == "pC CP");
  BOOST_TEST(Steps({.shape = {8}, .signal = {.split = true}}) == "CP pC");
  BOOST_TEST(Steps({.shape = {8}, .precision = kHalf}) == "cpC cpC");
  BOOST_TEST(Steps({.shape = {1, 1}}) == "C C");
}

BOOST_AUTO_TEST_CASE(ImpossibleSpecificationsAreRefused) {
  const auto refused = [](const FftSpec& spec, std::string_view cause) {
    CheckThrows([&] { FftPlan(Backend(), spec); }, {cause});
  };
  constexpr std::size_t kHuge = std::size_t{1} << 32;
  refused({}, "1 to 3 axes, not 0");
  refused({.shape = {2, 2, 2, 2}}, "1 to 3 axes, not 4");
  refused({.shape = {4, 0}}, "length of 0");
  refused({.shape = {4}, .batch = 0}, "batch cannot be 0");
  refused({.shape = {kHuge, kHuge}}, "overflows");
  refused({.shape = {4}, .batch = SIZE_MAX}, "overflows");
  refused({.shape = {4}, .signal = {{SIZE_MAX / 2}}}, "overflows");
  refused({.shape = {4}, .batch = 3, .signal = {{1}, SIZE_MAX}}, "overflows");
  refused({.shape = {kHuge * 256 + 1}}, "largest buffer");
  refused({.shape = {4, 4}, .axes = {2}}, "axis 2 is out of range");
  refused({.shape = {4, 4}, .axes = {1, -1}}, "listed twice");
  refused({.shape = {4, 4}, .signal = {{1}}}, "1 strides for a shape with 2 axes");
  refused({.shape = {4, 4}, .spectrum = {{3, 1}}}, "spectrum's elements overlap");
  refused({.shape = {4}, .signal = {{0}}}, "signal's elements overlap");
  refused({.shape = {4}, .batch = 2, .signal = {{1}, 3}}, "must be at least 4");
  refused({.shape = {4}, .kind = kReal, .signal = {.split = true}}, "cannot be split");
  refused({.shape = {4, 1}, .kind = kDct1}, "at least 2 points");
  refused({.shape = {4}, .forward_factor = NAN}, "finite");
  refused({.shape = {4}, .vkfft = {.coalesced_memory = 3}}, "coalesced_memory must be a power of two");
  refused({.shape = {4}, .kind = kReal, .vkfft = {.reorder_four_step = false}}, "only for complex");
}

BOOST_AUTO_TEST_CASE(NextFastSizeIsTheLeastSmoothLength) {
  const auto is_smooth = [](std::size_t n) {
    for (const std::size_t prime : {2, 3, 5, 7}) {
      while (n % prime == 0) n /= prime;
    }
    return n == 1;
  };
  std::size_t expected = 2048;
  for (std::size_t n = 2048; n > 0; --n) {
    if (is_smooth(n)) expected = n;
    BOOST_TEST(NextFastSize(n) == expected);
  }
  BOOST_TEST(NextFastSize(0) == 1);
  CheckThrows([] { NextFastSize(SIZE_MAX); }, {"2^48"});
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace nablacl::test
