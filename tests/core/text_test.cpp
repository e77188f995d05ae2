#include "nablacl/core/text.hpp"

#include <boost/test/unit_test.hpp>

namespace nablacl {

BOOST_AUTO_TEST_CASE(SuggestsTheNearestNames) {
  const std::vector<std::string> known = {"length", "points", "origin", "rho1", "rho2"};
  BOOST_TEST(SuggestName("lenght", known) == "did you mean 'length'?");
  BOOST_TEST(SuggestName("POINTS", known) == "did you mean 'points'?");
  BOOST_TEST(SuggestName("rho", known) == "did you mean 'rho1' or 'rho2'?");
  BOOST_TEST(SuggestName("viscosity", known) == "known: length, points, origin, rho1, rho2");
  BOOST_TEST(SuggestName("ρ0", {"ρ₀", "α1"}) == "did you mean 'ρ₀'?");
  BOOST_TEST(SuggestName("α", {"β", "γ"}) == "known: β, γ");
  BOOST_TEST(SuggestName("u", {}) == "none is defined");
}

BOOST_AUTO_TEST_CASE(FormatsBytesInBinaryUnits) {
  BOOST_TEST(FormatBytes(312) == "312 bytes");
  BOOST_TEST(FormatBytes(1.5 * (1 << 30)) == "1.50 GiB");
}

}  // namespace nablacl
