#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <random>

#include "nablacl/solve/simulation.hpp"
#include "run/defaults/typed_run.hpp"
#include "support/engines.hpp"

// Changes that must leave the physics as it is, on random equations for two fields.
namespace nablacl::test {

BOOST_AUTO_TEST_SUITE(invariance)

/// One term in two spellings, in the pure numbers A and B for the fields, X for the coordinate and T for the time.
/// D stands for the derivative along X.
using Spellings = std::array<std::string, 2>;

const std::vector<Spellings>& Terms() {
  static const std::vector<Spellings> terms = {
      {"-A*D(A)", "-D(A^2)/2"},
      {"-D(A*B)", "-A*D(B) - B*D(A)"},
      {"D(D(A))/10", "D(D(A + 3 + X))/10"},
      {"-D((1 + sin(X)/2)*B)", "-cos(X)*B/2 - (1 + sin(X)/2)*D(B)"},
      {"D(B + X^2/20) - X/10", "D(B)"},
      {"A*(1 - B)", "A - B*A"},
      {"cos(2*X)*exp(-((T - 0.2)/0.02)^2)", "(cos(X)^2 - sin(X)^2)/exp((T/0.02 - 10)^2)"},
      {"3*B - A", "(B - A) + 2*B"},
      {"-mean(A^2)*B", "-B*mean(A*A)"}};
  return terms;
}

struct Variant {
  int spelling = 0;
  bool is_reordered = false;
  bool sets_late = false;
  std::array<double, 4> units = {1, 1, 1, 1};  // of the two fields, the length and the time
  double offset = 0;                           // of the first field, in its units
};

/// ⟨A cos X⟩ and ⟨B²⟩ at T = 0.4.
std::vector<double> Evolve(unsigned seed, const Variant& variant, Stepping stepping) {
  const auto [a_unit, b_unit, length, time] = variant.units;
  Problem problem(Backend(), Grid({48}, {2 * std::numbers::pi * length}));
  for (const auto& [name, value] :
       {std::pair("a0", a_unit), {"b0", b_unit}, {"L", length}, {"tau", time}, {"offset", variant.offset}})
    problem.Parameter(name, value);
  problem.Parameter("g", variant.sets_late ? 0 : 0.7);
  problem.Define("X", problem.Parse("x/L"));
  problem.Define("T", problem.Parse("t/tau"));
  std::array<std::string, 2> names = {"a", "b"}, starts = {"a0*(offset + sin(X)/2)", "b0*(1 + cos(X + 1))/3"};
  for (const int field : {0, 1}) {
    const int index = variant.is_reordered ? 1 - field : field;
    problem.Field(names.at(index), problem.Parse(starts.at(index)));
  }
  problem.Define("A", problem.Parse("a/a0 - offset"));
  problem.Define("B", problem.Parse("b/b0"));
  std::mt19937 random(seed);
  for (const std::string& name : names) {
    std::string rate = name == "a" ? "g*" + Terms()[0].at(variant.spelling) : "0";
    for (int term = 0; term < 3; ++term)
      rate += " + g*(" + Terms()[random() % Terms().size()].at(variant.spelling) + ")";
    for (std::size_t at = 0; (at = rate.find("D(", at)) != std::string::npos;) rate.replace(at, 1, "L*dx");
    problem.Evolve(problem.Parse(name), problem.Parse(fmt::format("{}0/tau*({})", name, rate)));
  }
  Simulation simulation(problem, stepping);
  simulation.Start();
  problem.SetParameter("g", 0.7);
  simulation.AdvanceTo(0.4 * time);
  return simulation.Measure({problem.Parse("mean(A*cos(X))"), problem.Parse("mean(B^2)")});
}

BOOST_AUTO_TEST_CASE(UnitsOffsetsOrderSpellingAndLateParametersChangeNothing) {
  for (unsigned seed = 0; seed < (IsWide() ? 16 : 1); ++seed) {
    std::mt19937 random(seed);
    const auto unit = [&](double decades) {
      return std::pow(10, std::uniform_real_distribution(-decades, decades)(random));
    };
    const Stepping stepping = seed % 2 == 0 ? Stepping{.tolerance = 1e-8} : Stepping{.cfl = 0.05};
    const std::vector<double> plain = Evolve(seed, {}, stepping);
    const std::map<std::string, Variant> variants = {
        {"units and offset", {.units = {unit(100), unit(100), unit(20), unit(20)}, .offset = 1000}},
        {"order and spelling", {.spelling = 1, .is_reordered = true}},
        {"late parameter", {.sets_late = true}}};
    for (const auto& [name, variant] : variants) {
      const std::vector<double> changed = Evolve(seed, variant, stepping);
      BOOST_TEST_INFO_SCOPE("seed " << seed << ", " << name);
      for (const int i : {0, 1}) BOOST_CHECK_SMALL(changed[i] - plain[i], 3e-6);
    }
  }
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace nablacl::test
