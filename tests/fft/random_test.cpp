#include <boost/test/unit_test.hpp>
#include <cstdlib>

#include "fft/conformance.hpp"

namespace nablacl::test {
namespace {

int FromEnvironment(const char* name, int fallback) {
  const char* value = std::getenv(name);
  return value != nullptr ? std::stoi(value) : fallback;
}

// NABLACL_FFT_CASES and NABLACL_FFT_SEED widen and move the sweep.
void Sweep(FftProvider provider, int cases) {
  const int first = FromEnvironment("NABLACL_FFT_SEED", 4);
  for (int seed = first; seed < first + FromEnvironment("NABLACL_FFT_CASES", cases); ++seed) {
    std::mt19937 random(seed);
    const FftSpec spec = RandomSpec(random, provider);
    BOOST_TEST_MESSAGE("seed " << seed << ": " << Describe(spec));
    BOOST_TEST_CONTEXT("seed " << seed) { CheckConforms(spec, 32 + seed % 2); }
  }
}

}  // namespace

BOOST_AUTO_TEST_SUITE(random_specifications)

BOOST_AUTO_TEST_CASE(ConformOnVkfft) { Sweep(FftProvider::kVkfft, 8); }

BOOST_AUTO_TEST_CASE(ConformOnTheNativeProvider) { Sweep(FftProvider::kNative, 16); }

BOOST_AUTO_TEST_CASE(ConformOnClfft) { Sweep(FftProvider::kClfft, 4); }

BOOST_AUTO_TEST_SUITE_END()

}  // namespace nablacl::test
