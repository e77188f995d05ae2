#include "spectral/emit/piece_code.hpp"

#include <boost/test/unit_test.hpp>

namespace nablacl::spectral {

BOOST_AUTO_TEST_SUITE(piece_code)

BOOST_AUTO_TEST_CASE(OnlyElementsOfTheArrayItselfAreLocated) {
  const CutArray rows{"rows", "cplx", {"a", "b"}, 8};
  BOOST_TEST(ThroughLocator("rows[k[rows[0].x]] = *(rows + (i));", rows) ==
             "(*rows_at(a, b, k[(*rows_at(a, b, 0)).x])) = *(rows_at(a, b, i));");
  const std::string others = "own_rows[0] + layout.rows + (1) + rows2[0] + rows_here";
  BOOST_TEST(ThroughLocator(others, rows) == others);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace nablacl::spectral
