#include <boost/test/unit_test.hpp>

#include "spectral/runtime/task_plan.hpp"
#include "spectral/sample_tasks.hpp"

namespace nablacl::spectral {
namespace {

using Words = std::vector<std::string>;

Words NamesOf(const Commands& commands) {
  Words names;
  for (const Command& command : commands) {
    if (const auto* launch = std::get_if<LaunchKernel>(&command)) names.push_back(launch->name);
    if (const auto* fft = std::get_if<RunFft>(&command)) names.emplace_back(fft->is_inverse ? "inverse" : "forward");
    if (std::holds_alternative<StartExchange>(command)) names.emplace_back("start");
    if (const auto* finish = std::get_if<FinishExchanges>(&command))
      names.push_back("leave " + std::to_string(finish->left));
  }
  return names;
}

struct Step {
  Words NamesFor(const Setup& setup) const { return NamesOf(TaskPlan(setup, task).rounds.at(0).commands); }

  expr::Graph graph{Grid({32, 32, 32}, {1})};
  Task task = MidpointStep(graph, 1, Advection);
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(round_program, Step)

BOOST_AUTO_TEST_CASE(EachEngineListsItsPasses) {
  BOOST_TEST(NamesFor({graph.grid, 2, {}, Gpu()}) ==
             Words({"z_inverse_columns", "y_inverse_columns", "x_rows", "y_forward_columns", "z_forward_columns"}));
  BOOST_TEST(NamesFor({graph.grid, 2, {}, Cpu()}) == Words({"last_columns", "xy_planes", "last_columns"}));
  BOOST_TEST(NamesFor({graph.grid, 2, {.engine = Engine::kLibrary}, Gpu()}) ==
             Words({"fill_spectrum", "inverse", "fill_spectrum", "inverse", "sweep_points", "forward", "sweep_modes"}));
}

BOOST_AUTO_TEST_CASE(ExchangesOverlapTheChunks) {
  Setup setup(graph.grid, 2, {.tuning = {.slabs = 8}}, Cpu());
  setup.split = RankSplit(graph.grid, setup.precision, 1, 2);
  BOOST_TEST(NamesFor(setup) == Words({"last_columns", "start", "start", "leave 1", "xy_planes", "start", "leave 1",
                                       "xy_planes", "start", "leave 0", "last_columns"}));
  setup.split.link = RankSplit::Link::kSharedMemory;
  BOOST_TEST(NamesFor(setup) == Words({"last_columns", "xy_planes", "last_columns"}));
}

BOOST_AUTO_TEST_CASE(TheProgramFollowsThePlanAlone) {
  const Setup setup(graph.grid, 2, {}, Cpu());
  const Schedule schedule = MakeSchedule(task);
  const RoundContext context(setup, schedule, 0);
  PassPlan plan = PlanPasses(setup, schedule).at(0);
  const std::string source = EmitProgram(context, plan).source;
  BOOST_TEST((EmitProgram(context, plan).source == source));
  BOOST_TEST(source.find("#define COLUMNS_PER_JOB 99") == std::string::npos);
  std::get<CpuPasses>(plan.passes).columns_per_job = 99;
  BOOST_TEST(EmitProgram(context, plan).source.find("#define COLUMNS_PER_JOB 99") != std::string::npos);
}

BOOST_AUTO_TEST_CASE(ThePassesAreDescribed) {
  const Words expected = {"round 1: CPU shape, 4 cores with 4 lanes",
                          "  z inverse: 1 field; radices 4 x 8",
                          "  y inverse: 1 field; radices 4 x 8",
                          "  x and the points: 2 fields in, 1 out; radices 4 x 4",
                          "  y forward: 1 field; radices 4 x 8",
                          "  z forward: 1 field; radices 4 x 8",
                          "  update, within that pass: reads up to 1 field, stores up to 1 field",
                          "  goes on with the next stage's z inverse; hands over 1 field"};
  BOOST_TEST(DescribePasses(TaskPlan({graph.grid, 2, {}, Cpu()}, task)) == expected, boost::test_tools::per_element());
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace nablacl::spectral
