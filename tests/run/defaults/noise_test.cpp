#include <fmt/core.h>

#include "run/defaults/typed_run.hpp"

namespace nablacl::test {

BOOST_AUTO_TEST_SUITE(noise)

// With a step that is long beside the damping, each step is a new sample, and 2·γ·⟨a²⟩ is the spectrum's integral.
double MeanVariance(const std::string& grid, const std::string& spectrum, const std::string& stepper = "etdrk2") {
  const TypedRun run(fmt::format(R"yaml(
grid: {}
fields: {{a: 0}}
equations: {{a: "white_noise(1, {}) - 10*a"}}
time: {{step: 1, end: 4000, stepper: {}}}
diagnostics: {{every: 1, values: {{variance: 20*mean(a^2)}}}})yaml",
                                 grid, spectrum, stepper));
  double sum = 0;
  for (const double value : run.rows.Column("variance")) sum += value / 4000;
  return sum;
}

BOOST_AUTO_TEST_CASE(HasItsVarianceOnAnyLattice) {
  const std::string square = "{points: [16, 16], length: 2*pi}";
  BOOST_CHECK_CLOSE_FRACTION(MeanVariance(square, "(k > 0.9)*(k < 1.1)/0.2"), 1.0, 0.04);
  BOOST_CHECK_CLOSE_FRACTION(MeanVariance(square, "(abs(k - 5) < 1e-4)/2e-4"), 1.0, 0.04);
  BOOST_CHECK_CLOSE_FRACTION(MeanVariance("{points: [8, 16], length: [2, 5], basis: [sine, cosine]}", "exp(-k^2/4)"),
                             std::sqrt(M_PI), 0.06);
}

BOOST_AUTO_TEST_CASE(HasItsVarianceInStiffModesUnderEveryExponentialStepper) {
  for (const std::string stepper : {"etdrk4", "ifrk4", "etdab2"})
    BOOST_CHECK_CLOSE_FRACTION(MeanVariance("{points: [32], length: 2*pi}", "(k < 10)/10", stepper), 1.0, 0.03);
}

BOOST_AUTO_TEST_CASE(TimesAFieldHasStratonovichsMeaning) {
  for (const std::string stepper : {"etdab2", "strang", "rk4"}) {
    BOOST_TEST_INFO_SCOPE(stepper);
    const TypedRun run(R"yaml(
grid: {points: [4096], length: 2*pi, dealias: none}
fields: {u: 1}
equations: {u: "u*white_noise(1, (k < 2000)/4000)"}
time: {step: 0.005, end: 1}
diagnostics: {values: {growth: mean(u), logarithm: mean(log(u))}})yaml",
                       {"time.stepper=" + stepper});
    run.Check(0.03, {{"growth", std::exp(0.25)}, {"logarithm", 0}});
  }
}

BOOST_AUTO_TEST_CASE(ABandWithoutModesIsRefused) {
  const auto check = [](const std::string& spectrum) {
    Checked(
        fmt::format("grid: {{points: [32], length: 2*pi}}\nfields:\n  u: 0\n  v: random(1, {})\n"
                    "equations: {{u: u^2}}\ntime: {{step: 1, end: 1}}",
                    spectrum));
  };
  CheckThrows([&] { check("(k > 0.25)*(k < 0.75)"); }, {"typed.yaml:4:", "between or below the box's wavenumbers"});
  CheckThrows([&] { check("exp(-(k/0.1)^2)"); }, {"between or below"});
  CheckThrows([&] { check("exp(-(k - 14)^2)"); }, {"beyond the kept modes, which end at the wavenumber 10"});
  CheckThrows([&] { check("k > 12"); }, {"0 on all kept modes"});
  CheckThrows([&] { check("k == 3"); }, {"no width"});
  BOOST_CHECK_NO_THROW(check("1"));
  BOOST_CHECK_NO_THROW(check("k^(-5/3)"));
}

BOOST_AUTO_TEST_CASE(IsFreshInARunThatGoesOnFromAnother) {
  const ScratchFolder scratch;
  constexpr const char* kWalk = R"yaml(
grid: {points: [4096], length: 2*pi}
fields: {u: 0}
equations: {u: "white_noise(1, (k < 2000)/2000)"}
time: {step: 0.25, end: 1}
output: {snapshots: true}
diagnostics: {values: {variance: mean(u^2)}})yaml";
  const auto walk = [&](const std::string& name, const Overrides& overrides, bool restart = false) {
    return Run(ParseSettings(kWalk, "walk.yaml", overrides), {.output = scratch.folder / name, .restart = restart})
        .last_diagnostics.at(0);
  };
  const auto from = [&](const std::string& path) {
    return "fields.u={file: " + (scratch.folder / path).string() + "}";
  };
  BOOST_CHECK_CLOSE_FRACTION(walk("first", {}), 1.0, 0.07);
  BOOST_CHECK_CLOSE_FRACTION(walk("second", {from("first")}), 2.0, 0.07);
  BOOST_CHECK_CLOSE_FRACTION(walk("third", {from("second/snapshots/000001.h5")}), 3.0, 0.07);
  BOOST_CHECK_CLOSE_FRACTION(walk("third", {from("second/snapshots/000001.h5"), "time.end=2"}, true), 4.0, 0.07);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace nablacl::test
