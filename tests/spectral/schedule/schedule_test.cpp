#include <boost/test/unit_test.hpp>

#include "spectral/sample_tasks.hpp"
#include "spectral/schedule/carry.hpp"
#include "spectral/schedule/clusters.hpp"

namespace nablacl::spectral {
namespace {

struct Cube {
  Term Field(int index) { return Modes(graph, {0, index}); }
  Term Carried(int index) { return Modes(graph, {FieldRef::kCarried, index}); }

  expr::Graph graph{Grid({16, 16, 16}, {1})};
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(scheduling, Cube)

BOOST_AUTO_TEST_CASE(ProductsShareOneRound) {
  const Schedule schedule = MakeSchedule(Products(graph, 3));
  BOOST_REQUIRE(schedule.rounds.size() == 1U);
  BOOST_TEST(schedule.rounds[0].inverses.size() == 3U);
  BOOST_TEST(schedule.rounds[0].forwards.size() == 3U);
  BOOST_TEST(schedule.temporaries.empty());
  BOOST_TEST(SuccessorOf(schedule, 0) == nullptr);
}

BOOST_AUTO_TEST_CASE(ANestedTermTakesAnotherRound) {
  const Schedule schedule = MakeSchedule(MidpointStep(graph, 1, NestedTerm));
  BOOST_REQUIRE(schedule.rounds.size() == 2U);
  BOOST_TEST(schedule.rounds[0].variants.empty());
  BOOST_TEST((schedule.rounds[1].modes_read == schedule.rounds[0].forwards));
  BOOST_TEST(schedule.rounds[0].all_modes);
  BOOST_TEST(OnlyFeedsNextRound(schedule, 0));
  BOOST_TEST(SuccessorOf(schedule, 0) == &schedule.rounds[1]);
  BOOST_TEST(SuccessorOf(schedule, 1) == &schedule.rounds[0]);
}

BOOST_AUTO_TEST_CASE(ASumOfTransformsIsNotTransformed) {
  const Term product = Inverse(Field(0), {}) * Inverse(Field(1), {}) * Inverse(Field(0) + 2 * Field(1), {});
  const Schedule schedule = MakeSchedule({.variants = {{{{1, 0}, Forward(product, {})}}}});
  BOOST_TEST(schedule.rounds[0].inverses.size() == 2U);
  BOOST_TEST(schedule.rounds[0].derived.size() == 1U);
}

BOOST_AUTO_TEST_CASE(AnInputPassesOnlyIfNothingElseReadsIt) {
  Task task = MidpointStep(graph, 2, Advection);
  BOOST_TEST((PassingFields(MakeSchedule(task), 0) == std::set{0, 1}));
  task.variants[1][1].value = task.variants[1][1].value + Modes(graph, {1, 1});
  BOOST_TEST((PassingFields(MakeSchedule(task), 0) == std::set{0}));
  task.scratch.reset();
  BOOST_TEST(PassingFields(MakeSchedule(task), 0).empty());
}

BOOST_AUTO_TEST_CASE(DerivativesAcrossAnAxisWaitForItsPass) {
  const Term u = Field(0);
  const std::vector gradient = {Derivative(u, 0), Derivative(u, 1), Derivative(u, 2)};
  const Carry along_z = CarryAlong(gradient, {0, 0, 0}, 2);
  BOOST_TEST(along_z.carried.size() == 2U);
  BOOST_TEST(!along_z.restored[0].Uses(expr::kUsesKx << 2));
  BOOST_TEST(CarryAlong(along_z.restored, {0, 0, 0}, 1).carried.size() == 3U);
}

BOOST_AUTO_TEST_CASE(OddAndEvenFieldsAreCarriedApart) {
  const std::vector wanted = {Field(0), Derivative(Field(0), 0)};
  BOOST_TEST(CarryAlong(wanted, {0, 1}, 2).odd == std::vector({0}));
  BOOST_TEST(CarryAlong(wanted, {0, 4}, 2).odd == std::vector({0, 4}));
}

BOOST_AUTO_TEST_CASE(ACarryKeepsAGivenOrder) {
  const Carry carry = CarryAlong({Field(0), Field(1)}, {0, 0}, 2, {{Field(1), Field(0)}, {0, 0}});
  BOOST_TEST((carry.restored == std::vector{Carried(1), Carried(0)}));
}

BOOST_AUTO_TEST_CASE(IndependentFieldsFormClusters) {
  const Schedule schedule = MakeSchedule(MidpointStep(graph, 6, Advection));
  Carry next;
  for (int f = 5; f >= 0; --f) {
    next.carried.push_back(Modes(graph, {FieldRef::kInput, f}));
    next.odd.push_back(0);
  }
  const Clusters clusters = FindClusters(schedule, schedule.rounds[0], next);
  BOOST_TEST(clusters.count == 2);
  BOOST_TEST(clusters.Most(clusters.of_forward) == 4);
  BOOST_TEST(MembersOf(clusters.of_field, 1).size() == 2U);
  // Each field of the next pass overwrites a transform of its own cluster.
  BOOST_TEST(clusters.of_next == clusters.of_forward);
  for (int i = 0; i < 6; ++i) BOOST_TEST(clusters.of_field[FieldRefOf(next.carried[i]).field] == clusters.of_next[i]);
}

BOOST_AUTO_TEST_CASE(CoupledFieldsStayTogether) {
  Task task = MidpointStep(graph, 6, Advection);
  for (int f = 1; f < 6; ++f) task.variants[1][f].value = task.variants[1][f].value + Field(f - 1);
  const Schedule schedule = MakeSchedule(task);
  Carry next;
  BOOST_TEST(FindClusters(schedule, schedule.rounds[0], next).count == 1);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace nablacl::spectral
