#include "spectral/plan/pass_plan.hpp"

#include "spectral/sample_tasks.hpp"
#include "support/check_throws.hpp"

namespace nablacl::spectral {
namespace {

template <class Rate>
std::vector<PassPlan> PlanStep(expr::Graph& graph, const Rate& rate, const DeviceInfo& device,
                               const EngineOptions& options = {}, int fields = 1) {
  return PlanPasses(Setup(graph.grid, 2, options, device), MakeSchedule(MidpointStep(graph, fields, rate)));
}

}  // namespace

BOOST_AUTO_TEST_SUITE(pass_plan)

BOOST_AUTO_TEST_CASE(AStageHandsItsResultToTheNext) {
  for (const DeviceInfo& device : {Cpu(), Gpu()}) {
    expr::Graph graph(Grid({32, 32, 32}, {1}));
    const PassPlan plan = PlanStep(graph, Advection, device).at(0);
    BOOST_TEST((plan.Fused()->chaining == Chaining::kHandOver));
    BOOST_TEST(plan.Fused()->fields.Along(2) == 1);
    BOOST_TEST(plan.work.update.handed == 1);
    const UpdatePlan::Result &midpoint = plan.work.update.variants[0].results[0],
                             &end = plan.work.update.variants[1].results[0];
    BOOST_TEST((midpoint.is_handed_over && !midpoint.is_stored));
    BOOST_TEST((!end.is_handed_over && end.is_stored));
  }
}

BOOST_AUTO_TEST_CASE(WallsAndTuningLimitChaining) {
  expr::Graph box(Grid({32, 32, 32}, {1})), channel(Grid({32, 32, 32}, {1}, {0}, {Basis::kCosine}));
  BOOST_TEST((PlanStep(channel, Advection, Gpu())[0].Fused()->chaining == Chaining::kThroughMemory));
  const PassPlan apart = PlanStep(box, Advection, Gpu(), {.tuning = {.chain = false}})[0];
  BOOST_TEST((apart.Fused()->chaining == Chaining::kNone));
  BOOST_TEST(apart.work.update.variants[0].results[0].is_stored);
}

BOOST_AUTO_TEST_CASE(ANestedTermNeverReachesMemory) {
  expr::Graph graph(Grid({32, 32}, {1}));
  const std::vector<PassPlan> fused = PlanStep(graph, NestedTerm, Gpu());
  BOOST_TEST(fused[0].work.update.temporaries.empty());
  BOOST_TEST(fused[1].Fused()->inherits_first_pass);
  BOOST_TEST(!std::get<GpuPasses>(fused[1].passes).first_inverse.has_value());
  BOOST_TEST(PlanStep(graph, NestedTerm, Gpu(), {.engine = Engine::kLibrary})[0].work.update.temporaries.size() == 1U);
}

BOOST_AUTO_TEST_CASE(OnlyAGpuGivesEachClusterAKernel) {
  expr::Graph graph(Grid({32, 32, 32}, {1}));
  BOOST_TEST(std::get<GpuPasses>(PlanStep(graph, Advection, Gpu(), {}, 6)[0].passes).updates.size() == 2U);
  BOOST_TEST(PlanStep(graph, Advection, Cpu(), {}, 6)[0].Fused()->fields.clusters.count == 1);
}

BOOST_AUTO_TEST_CASE(ALineRunsWholeStages) {
  expr::Graph graph(Grid({256}, {1}));
  const PassPlan plan = PlanStep(graph, Advection, Cpu())[0];
  BOOST_TEST(plan.Fused()->runs_stages);
  BOOST_TEST(!plan.work.sweeps_modes);
  BOOST_TEST(std::get<CpuPasses>(plan.passes).spreads_row);
}

BOOST_AUTO_TEST_CASE(ALinearStepIsOneSweep) {
  expr::Graph graph(Grid({32, 32}, {1}));
  const PassPlan plan = PlanStep(graph, [](Term u) { return Derivative(u, 0); }, Gpu())[0];
  BOOST_TEST(std::holds_alternative<NoTransforms>(plan.passes));
  BOOST_TEST(plan.work.sweeps_modes);
  BOOST_TEST(plan.work.update.MostReads() == 2);
}

BOOST_AUTO_TEST_CASE(FieldsAreBundledToSaveArguments) {
  expr::Graph graph(Grid({32, 32}, {1}));
  const auto is_bundled = [&](std::size_t limit) {
    const EngineOptions options{.engine = Engine::kLibrary, .tuning = {.max_parameter_bytes = limit}};
    return std::get<LibraryPasses>(PlanStep(graph, Advection, Gpu(), options, 6)[0].passes).points.is_bundled;
  };
  BOOST_TEST(!is_bundled(1024));
  BOOST_TEST(is_bundled(128));
  test::CheckThrows([&] { is_bundled(32); }, {"so many arrays", "allows 32"});
}

BOOST_AUTO_TEST_CASE(EveryRankHasRoomForItsModes) {
  for (const Grid& grid : {Grid({48, 30}, {1}), Grid({16, 30, 20}, {1})}) {
    const Band band = MakeBand(grid, Space::kGrid, 2);
    const int axis = grid.Dimensions() - 2;
    for (int ranks = 1; ranks <= 7; ++ranks) {
      int all = 0;
      for (int rank = 0; rank < ranks; ++rank) {
        const RankSplit split(grid, Precision::kDouble, rank, ranks);
        const Layout::Extents room = split.ModeShareOf({1, band[0].modes, band[1].modes, band[2].modes}, 1);
        const auto held = static_cast<int>(split.modes.Indices(axis, band[axis].modes).size());
        BOOST_TEST(held <= (axis == 0 ? room.cells : room.y));
        BOOST_TEST(split.PointShare(band) * ranks >= band[axis + 1].points);
        all += held;
      }
      BOOST_TEST(all == band[axis].modes);
    }
  }
  test::CheckThrows([] { RankSplit(Grid({64}, {1}), Precision::kDouble, 0, 2); }, {"1-D", "not on 2"});
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace nablacl::spectral
