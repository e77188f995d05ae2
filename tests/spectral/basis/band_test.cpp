#include "spectral/basis/band.hpp"

#include <boost/test/unit_test.hpp>

namespace nablacl::spectral {

BOOST_AUTO_TEST_SUITE(bands)

BOOST_AUTO_TEST_CASE(KeepsTheModesThatCannotAlias) {
  const Grid grid({48, 64, 9}, {1}, {0}, {Basis::kFourier, Basis::kFourier, Basis::kSine});
  const auto limits = [&](double degree) {
    const Band band = MakeBand(grid, Space::kGrid, degree);
    return std::vector{band[0].limit, band[1].limit, band[2].limit};
  };
  BOOST_TEST(limits(1) == std::vector({24, 32, 9}));
  BOOST_TEST(limits(2) == std::vector({15, 21, 5}));
  BOOST_TEST(limits(3) == std::vector({11, 15, 4}));
}

BOOST_AUTO_TEST_CASE(AWallDoublesTheTransform) {
  const Band band = MakeBand(Grid({8, 8}, {1}, {0}, {Basis::kFourier, Basis::kCosine}), Space::kGrid);
  BOOST_TEST((band[1].basis == Basis::kCosine));
  BOOST_TEST(band[0].length == 8);
  BOOST_TEST(band[1].length == 16);
  BOOST_TEST(band[1].modes == 9);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace nablacl::spectral
