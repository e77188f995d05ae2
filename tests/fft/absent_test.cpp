// Linked as a build without VkFFT is.

#include <boost/test/unit_test.hpp>

#include "backend/fixtures.hpp"
#include "fft/conformance.hpp"

namespace nablacl::test {

BOOST_AUTO_TEST_CASE(WithoutVkfftPlansUseClfft) {
  const FftPlan plan(Backend(),
                     {.shape = {12, 16}, .kind = kReal, .tune = true});  // which keeps it off the native provider
  BOOST_TEST(NameOf(plan.Provider()) == "clFFT");
  BOOST_TEST(plan.ProviderReason() == "VkFFT is absent from this build");
  BOOST_TEST(FindFault(Backend(), plan) == "");
  CheckThrows([] { FftPlan(Backend(), {.shape = {17}, .tune = true}); }, {"absent", "above 13"});
  CheckThrows([] { FftPlan(Backend(), {.shape = {4}, .provider = FftProvider::kVkfft}); }, {"absent"});
}

}  // namespace nablacl::test
