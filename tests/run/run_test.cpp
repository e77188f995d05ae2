#include "nablacl/run/run.hpp"

#include <boost/test/unit_test.hpp>
#include <cmath>
#include <future>
#include <numeric>
#include <random>

#include "run/output/sketch.hpp"
#include "run/output/writer.hpp"
#include "run/schedule.hpp"
#include "support/check_throws.hpp"

namespace nablacl {

BOOST_AUTO_TEST_CASE(DiagnoseReturnsTheRows, *boost::unit_test::tolerance(1e-13)) {
  const io::Table rows = Diagnose(NABLACL_SOURCE_DIR "/tests/cli/data/heat.yaml", {"parameters.nu=2"});
  BOOST_TEST(rows.Column("t") == std::vector({0.0, 0.25, 0.5, 0.75, 1.0}), boost::test_tools::per_element());
  BOOST_TEST(rows.Column("square").back() == std::exp(-4) / 2);
}

/// With intervals a/d and b/d, the stops are the whole multiples of 1/d that a or b divides.
BOOST_AUTO_TEST_CASE(SchedulesStopOnceAtEachTime) {
  std::mt19937 random(4);
  for (int trial = 0; trial < 200; ++trial) {
    const auto draw = [&](int most) { return std::uniform_int_distribution(1, most)(random); };
    const int a = draw(12), b = draw(12), last = draw(300);
    const double denominator = std::vector({10.0, 3.0, 1e9, 7e-3, std::acos(-1.0)})[trial % 5];
    const std::vector intervals = {a / denominator, b / denominator};
    const double end = last / denominator;
    double time = 0;
    for (int count = 1; count <= last; ++count) {
      if (count % a != 0 && count % b != 0 && count != last) continue;
      const double before = time;
      time = run::NextStop(intervals, before, end);
      BOOST_REQUIRE_CLOSE_FRACTION(time, count / denominator, 1e-15);
      BOOST_REQUIRE(run::IsDue(intervals[0], time, end) == (count % a == 0 || count == last));
      if (count % a == 0) BOOST_REQUIRE(time == run::NextStop(intervals, before, 2 * end));
    }
    BOOST_TEST(run::SameTime(time, end));
  }
}

BOOST_AUTO_TEST_CASE(APictureKeepsEveryOtherPointOfALongSide) {
  run::Sketch sketch({Grid({4097, 3}, {2, 1})}, Precision::kSingle);
  std::vector<float> row(4097);
  for (int y = 0; y < 3; ++y) {
    std::iota(row.begin(), row.end(), 10000 * y);
    sketch.Add({reinterpret_cast<const unsigned char*>(row.data()), row.size() * sizeof(float)});
  }
  BOOST_TEST(sketch.GetRegion().Extent(0) == 2049U);
  BOOST_REQUIRE(sketch.Values().size() == sketch.GetRegion().Points());
  BOOST_TEST(sketch.Values()[2049 + 7] == 10014);
  BOOST_TEST(sketch.Values().back() == 24096);
}

BOOST_AUTO_TEST_CASE(TheWriterRunsNothingAfterAFailure) {
  std::vector<int> done;
  std::promise<void> all_posted;
  run::Writer writer;
  writer.Post(0, [&] { done.push_back(1); });
  writer.Post(0, [&] {
    all_posted.get_future().wait();
    throw Error("the disk is full");
  });
  writer.Post(0, [&] { done.push_back(2); });
  all_posted.set_value();
  test::CheckThrows<Error>([&] { writer.Drain(); }, {"the disk is full"});
  test::CheckThrows<Error>([&] { writer.Post(0, [] {}); }, {"the disk is full"});
  BOOST_TEST(done == std::vector{1});
}

BOOST_AUTO_TEST_CASE(TheWriterHoldsBackTheRunRatherThanMemory) {
  constexpr std::size_t kLarge = std::size_t{200} << 20;
  std::atomic<int> finished = 0;
  run::Writer writer;
  for (int posted = 0; posted < 20; ++posted) {
    writer.Post(kLarge, [&] { ++finished; });
    BOOST_TEST(finished >= posted);
  }
}

}  // namespace nablacl
