#include <boost/test/unit_test.hpp>

#include "fft/conformance.hpp"
#include "support/check_throws.hpp"

namespace nablacl::test {

BOOST_AUTO_TEST_SUITE(native)

void CheckNative(FftSpec spec) {
  spec.provider = FftProvider::kNative;
  CheckConforms(spec, 33);
}

BOOST_AUTO_TEST_CASE(LongLinesRunAsMatrices) {
  CheckNative({.shape = {67 * 90}, .batch = 2, .in_place = true});
  CheckNative({.shape = {2 * 45 * 51}, .kind = kReal, .precision = kSingle});
  // More lines than wait in the workspace at once.
  CheckNative({.shape = {3, 2 * 65536}, .kind = kReal, .batch = 3, .axes = {1}, .in_place = true});
}

BOOST_AUTO_TEST_CASE(ColumnsThatDoNotFillTheirLastVector) {
  CheckNative({.shape = {19 * 4, 71}, .batch = 2, .axes = {0}, .in_place = true});
  CheckNative({.shape = {9, 37}, .kind = kDst3, .precision = kSingle, .axes = {0}, .in_place = true});
}

BOOST_AUTO_TEST_CASE(ALineThatCannotBeCutIsRefused) {
  const FftSpec prime = {.shape = {65537}, .precision = kSingle, .provider = FftProvider::kNative};
  CheckThrows([&] { FftPlan(Backend(), prime); }, {"65537 points"});
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace nablacl::test
