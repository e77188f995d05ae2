// Inputs on which VkFFT, clFFT or a driver is known to go wrong when called in the obvious way.

#include <clFFT.h>
#include <malloc.h>

#include <bit>
#include <boost/test/unit_test.hpp>
#include <clocale>
#include <cmath>
#include <future>

#include "backend/fixtures.hpp"
#include "fft/conformance.hpp"
#include "fft/providers/vkfft/vkfft_generator.hpp"

namespace nablacl::test {

BOOST_AUTO_TEST_SUITE(long_lines)

BOOST_AUTO_TEST_CASE(RealLinesOfSeveralPasses) {
  CheckConforms({.shape = {1 << 20}, .kind = kReal, .precision = kSingle});
  // Half of this line fits in one pass, and then VkFFT's inverse works on its input.
  CheckConforms({.shape = {2048}, .kind = kReal, .vkfft = {.local_memory = 1 << 14, .half_length = -1}});
}

BOOST_AUTO_TEST_CASE(BatchedRealLinesAtOffsets) {
  CheckConforms({.shape = {16384}, .kind = kReal, .batch = 3, .vkfft = {.local_memory = 1 << 15, .half_length = -1}},
                32);
  // At an odd offset, the signal cannot be read as complex numbers.
  CheckConforms({.shape = {4}, .kind = kReal}, 33);
}

BOOST_AUTO_TEST_CASE(PaddedStridesAlongTheSlowAxisOnly) {
  const FftLayout padded = {{1028, 1}};
  CheckConforms({.shape = {4096, 1024}, .axes = {0}, .signal = padded, .spectrum = padded, .in_place = true});
}

// On a GPU the default settings keep part of these strips in registers.
BOOST_AUTO_TEST_CASE(LongStridedLines) {
  const std::size_t length = std::bit_floor(std::min<std::size_t>(Backend().Info().local_memory_bytes, 1 << 16) / 64);
  CheckConforms({.shape = {length, 48}, .precision = kSingle, .batch = 64, .axes = {0}});
}

BOOST_AUTO_TEST_CASE(LongPrimeLines) {
  CheckConforms({.shape = {Backend().Info().IsGpu() ? 100003U : 1019U}, .kind = kReal, .batch = 2});
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(hazards)

BOOST_AUTO_TEST_CASE(TheInverseOfARealTransformKeepsItsInput) {
  CheckAllConform({.shape = {2, 2}, .kind = kReal});
  CheckAllConform({.shape = {12, 16}, .kind = kReal});
  CheckConforms({.shape = {12, 16}, .kind = kReal, .vkfft = {.half_length = -1}});
}

BOOST_AUTO_TEST_CASE(AxesOfLengthOne) {
  CheckAllConform({.shape = {1}});
  CheckAllConform({.shape = {1, 5}, .kind = kReal, .batch = 2, .axes = {0}, .in_place = true});
  CheckAllConform({.shape = {4, 1}, .kind = kReal});
  CheckConforms({.shape = {1, 16}, .kind = kDct2});
  for (const FftKind kind : {kDct2, kDct3, kDct4, kDst1, kDst2, kDst3, kDst4}) {
    CheckConforms(
        {.shape = {1}, .kind = kind, .scaling = kind == kDct2 ? FftScaling::kOrthonormal : FftScaling::kNone});
  }
}

BOOST_AUTO_TEST_CASE(ARealTransformThatOmitsTheFastestAxis) {
  CheckAllConform({.shape = {12, 16}, .kind = kReal, .axes = {0}});
}

BOOST_AUTO_TEST_CASE(LengthsThatCrashOneDirectionPlans) {
  CheckConforms({.shape = {47}, .kind = kDct3, .precision = kSingle});
  CheckConforms({.shape = {59}, .kind = kDct4, .precision = kSingle});
  CheckConforms({.shape = {83}, .kind = kDct3, .precision = kSingle});
}

// VkFFT's zero padding and convolution modes are never used. This is the way to get what they offer.
BOOST_AUTO_TEST_CASE(AZeroPaddedProductIsTheExactConvolution) {
  constexpr std::size_t kRows = 12;
  constexpr std::size_t kColumns = 16;
  const auto in_corner = [](std::size_t i) { return i / kColumns < kRows / 2 && i % kColumns < kColumns / 2; };
  std::mt19937 random(1);
  std::array<std::vector<double>, 2> factors;
  std::array<Values, 2> modes;
  const FftPlan plan(Backend(), {.shape = {kRows, kColumns}, .kind = kReal});
  for (const int f : {0, 1}) {
    for (std::size_t i = 0; i < kRows * kColumns; ++i) factors[f].push_back(in_corner(i) ? random() % 9 : 0);
    modes[f].resize(kRows * (kColumns / 2 + 1));
    plan.ForwardOnHost(factors[f], modes[f]);
  }
  for (std::size_t i = 0; i < modes[0].size(); ++i) modes[0][i] *= modes[1][i];
  std::vector<double> found(kRows * kColumns);
  plan.InverseOnHost(modes[0], found);
  Values exact(2 * found.size());
  for (std::size_t i = 0; i < found.size(); ++i) {
    for (std::size_t j = 0; j < found.size(); ++j) exact[i + j] += factors[0][i] * factors[1][j];
  }
  exact.resize(found.size());
  BOOST_TEST(RelativeError({found.begin(), found.end()}, exact) < 1e-15);
}

// VkFFT would transform two real lines as one complex line.
BOOST_AUTO_TEST_CASE(ANanStaysInItsOwnMemberOfTheBatch) {
  for (const std::vector<std::size_t>& shape : {std::vector<std::size_t>{4}, {3, 4}}) {
    const FftPlan plan(Backend(), {.shape = shape, .kind = kReal, .batch = 2, .vkfft = {.half_length = -1}});
    std::vector<double> signal(plan.SignalBytes() / sizeof(double), 1);
    signal[signal.size() / 2 - 1] = NAN;
    Values spectrum(plan.SpectrumBytes() / sizeof(Values::value_type));
    plan.ForwardOnHost(signal, spectrum);
    BOOST_TEST(std::isnan(spectrum[0].real()));
    BOOST_TEST(spectrum[spectrum.size() / 2] == static_cast<double>(signal.size()) / 2);
  }
}

// The test's environment provides the locale.
BOOST_AUTO_TEST_CASE(PlanningUnderADecimalComma) {
  BOOST_REQUIRE(std::setlocale(LC_NUMERIC, "de_DE") != nullptr);
  CheckConforms({.shape = {5}, .forward_factor = 1.5, .provider = FftProvider::kVkfft});
  BOOST_TEST(std::localeconv()->decimal_point == ",");
  std::setlocale(LC_NUMERIC, "C");
}

BOOST_AUTO_TEST_CASE(ThreadsShareOnePlanAndItsWorkspace) {
  for (const FftProvider provider : {FftProvider::kNative, FftProvider::kVkfft, FftProvider::kClfft}) {
    const FftPlan plan(Backend(), {.shape = {12, 16}, .kind = kReal, .provider = provider});
    BOOST_TEST(plan.WorkspaceBytes() > 0);
    std::vector<std::future<std::string>> faults;
    for (std::size_t thread = 0; thread < 4; ++thread) {
      faults.push_back(std::async(std::launch::async, [&plan, thread] {
        const OpenclBackend own_queue = Backend().OnQueue("thread " + std::to_string(thread));
        std::string fault;
        for (std::size_t i = 0; i < 25; ++i) fault += FindFault(own_queue, plan, 25 * thread + i);
        return fault;
      }));
    }
    for (std::future<std::string>& fault : faults) BOOST_TEST(fault.get() == "");
  }
}

BOOST_AUTO_TEST_CASE(TwelveThreadsPlanAtOnce) {
  const OpenclBackend backend = NewBackend({.cache_directory = "off"});
  std::vector<std::future<std::string>> faults;
  for (std::size_t thread = 0; thread < 12; ++thread) {
    faults.push_back(std::async(std::launch::async, [&backend, thread] {
      const FftProvider provider = thread % 2 == 0 ? FftProvider::kVkfft : FftProvider::kClfft;
      return FindFault(backend, FftPlan(backend, {.shape = {2 + thread % 3}, .provider = provider}));
    }));
  }
  for (std::future<std::string>& fault : faults) BOOST_TEST(fault.get() == "");
}

BOOST_AUTO_TEST_CASE(GeneratingKernelsLeaksNoHostMemory) {
  const auto generate = [] {
    return fft::GenerateWithVkfft(Backend(), fft::Resolve({.shape = {1024}, .precision = kSingle}), {.use_lut = -1});
  };
  generate();
  const std::size_t before = mallinfo2().uordblks;
  for (int i = 0; i < 100; ++i) generate();
  // Left to itself, VkFFT loses more than this in ten plans.
  BOOST_TEST(mallinfo2().uordblks < before + 100'000);
}

BOOST_AUTO_TEST_CASE(AnotherUserOfClfftKeepsItsPlans) {
  BOOST_REQUIRE(clfftSetup(nullptr) == CLFFT_SUCCESS);
  clfftPlanHandle theirs = 0;
  std::size_t length = 8;
  BOOST_REQUIRE(clfftCreateDefaultPlan(&theirs, Backend().Context()(), CLFFT_1D, &length) == CLFFT_SUCCESS);
  {
    const OpenclBackend backend = NewBackend({.cache_directory = "off"});
    BOOST_TEST(FindFault(backend, FftPlan(backend, {.shape = {4}, .provider = FftProvider::kClfft})) == "");
  }
  length = 0;
  BOOST_TEST(clfftGetPlanLength(theirs, CLFFT_1D, &length) == CLFFT_SUCCESS);
  BOOST_TEST(length == 8);
  clfftDestroyPlan(&theirs);
}

BOOST_AUTO_TEST_CASE(ClfftsLimitsAreNamed) {
  CheckThrows([] { FftPlan(Backend(), {.shape = {17}, .provider = FftProvider::kClfft}); }, {"above 13", "17"});
  CheckThrows([] { FftPlan(Backend(), {.shape = {8}, .kind = kDct2, .provider = FftProvider::kClfft}); },
              {"no sine or cosine"});
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace nablacl::test
