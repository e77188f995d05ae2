#include <numeric>

#include "expr/graph/algebra.hpp"
#include "line/roots.hpp"
#include "spectral/plan/gpu_shape.hpp"
#include "spectral/runtime/task_plan.hpp"
#include "spectral/sample_tasks.hpp"
#include "support/check_throws.hpp"

// Planning is a function of a description of the device, so none of this needs one.
namespace nablacl::spectral {

BOOST_AUTO_TEST_SUITE(planning)

BOOST_AUTO_TEST_CASE(RootsAreRoundedOnce) {
  for (const int order : {1, 3, 8, 60, 1000}) {
    for (int power = 0; power < 2 * order; ++power) {
      const auto exact = std::polar(1.0L, -2 * std::numbers::pi_v<long double> * power / order);
      BOOST_REQUIRE_SMALL(std::abs(std::complex<long double>(line::RootOfUnity(power, order)) - exact), 1e-16L);
    }
  }
}

void CheckFits(const Setup& setup) {
  const Band& band = setup.state;
  for (const GroupShape& shape : {ShapeRows(setup, band, {6}).value(), ShapeRows(setup, band, {12}).value(),
                                  ShapeColumns(setup, band, band.dimensions - 1, 3, {}).value()}) {
    const std::vector<int>& radices = shape.line.radices;
    BOOST_REQUIRE(std::reduce(radices.begin(), radices.end(), 1, std::multiplies()) == shape.length);
    BOOST_REQUIRE(shape.line.threads * shape.line.seats >= shape.length);
    BOOST_REQUIRE(shape.teams == 1 || shape.line.seats % (shape.teams * radices.back()) == 0);
    BOOST_REQUIRE(shape.lines * shape.line.threads <= static_cast<int>(setup.device.max_work_group_size));
    BOOST_REQUIRE(shape.LocalBytes() <= setup.device.local_memory_bytes);
  }
}

BOOST_AUTO_TEST_CASE(EverySmoothLengthFitsEveryVendor) {
  for (const DeviceInfo& device : {Gpu(1024, 48 << 10), Gpu(256, 32 << 10)}) {
    for (std::size_t points = 4; points <= 8192; ++points) {
      if (!line::IsSmooth(static_cast<int>(points))) continue;
      for (const Precision precision : {Precision::kSingle, Precision::kDouble}) {
        BOOST_TEST_INFO_SCOPE(points << " points, " << NameOf(precision) << ", " << device.max_work_group_size
                                     << " items");
        const Basis basis = points % 2 == 0 ? Basis::kSine : Basis::kFourier;  // whichever makes the rows longest
        CheckFits(Setup(Grid({points, points}, {1}, {0}, {basis}), 2, {precision, Engine::kFused}, device));
        CheckFits(Setup(Grid({points, 64, points}, {1}), 2, {precision, Engine::kFused}, device));
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(NoBufferExceedsAQuarterOfASixteenGibibyteCard) {
  DeviceInfo card = Gpu(1024, 48 << 10);
  card.max_allocation_bytes = std::size_t{4} << 30;
  card.max_parameter_bytes = 1024;
  for (const auto& [points, fields, engine] : {std::tuple<std::size_t, int, Engine>(640, 5, Engine::kFused),
                                               {1080, 1, Engine::kFused},
                                               {842, 1, Engine::kLibrary}}) {
    BOOST_TEST_INFO_SCOPE(points << " points");
    expr::Graph graph(Grid({points, points, points}, {1}));
    const auto plan_for = [&, fields = fields, engine = engine](const DeviceInfo& device) {
      return TaskPlan(Setup(graph.grid, 2, {.engine = engine}, device), Products(graph, fields));
    };
    const auto largest_and_total = [](const TaskPlan& plan) {
      std::pair<std::size_t, std::size_t> bytes;
      for (const auto& [name, size] : plan.Sizes(BufferUse::Kind::kWork))
        bytes = {std::max(bytes.first, size), bytes.second + size};
      return bytes;
    };
    const auto whole = largest_and_total(plan_for(Gpu(1024, 48 << 10))), cut = largest_and_total(plan_for(card));
    BOOST_TEST(whole.first > card.max_allocation_bytes);
    BOOST_TEST(cut.first <= card.max_allocation_bytes);
    BOOST_TEST(cut.second <= whole.second * (engine == Engine::kFused ? 1 : 1.3));
  }
}

BOOST_AUTO_TEST_CASE(WhatJustFitsIsNotCut) {
  expr::Graph graph(Grid({64, 64, 64}, {1}));
  const auto plan_for = [&](std::size_t limit) {
    return TaskPlan(Setup(graph.grid, 2, {.tuning = {.slabs = 1, .max_buffer_bytes = limit}}, Gpu(1024, 48 << 10)),
                    Products(graph, 3));
  };
  const TaskPlan whole = plan_for(0);
  const std::size_t planes = whole.Sizes(BufferUse::Kind::kWork).at("planes");
  BOOST_TEST((plan_for(planes).rounds[0].source == whole.rounds[0].source));
  BOOST_TEST(plan_for(planes - 1).Sizes(BufferUse::Kind::kWork).at("planes") < planes);
}

BOOST_AUTO_TEST_CASE(FallsBackOnlyWhenAllowed) {
  const Grid grid({64, 34}, {1});
  const Setup setup(grid, 2, {}, Gpu(256, 32 << 10));
  BOOST_TEST((setup.GetEngine() == Engine::kLibrary));
  BOOST_TEST(setup.fallback_reason ==
             "the 34 points along y have a prime factor above 13; the nearest fast sizes are 33 and 35");
  test::CheckThrows([&] { Setup(grid, 2, {.engine = Engine::kFused}, setup.device); },
                    {"cannot serve", "34 points along y"});
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace nablacl::spectral
