#include <boost/test/unit_test.hpp>
#include <cmath>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include <numbers>
#include "gallery/truth.hpp"
#include "nablacl/run/check.hpp"
#include "nablacl/run/run.hpp"

namespace nablacl::test {
namespace {

using io::Table;
using Overrides = std::vector<std::string>;

io::Path Source() { return NABLACL_SOURCE_DIR; }

/// Without its pictures and spectra, whose kernels would take longer to compile than the run takes.
Table RunEntry(const std::string& name, Overrides overrides = {}, const Overrides& more = {}) {
  overrides.insert(overrides.end(), more.begin(), more.end());
  overrides.emplace_back("output={}");
  return Diagnose(Source() / "config" / (name + ".yaml"), overrides);
}

double First(const Table& table, const std::string& column) { return table.Column(column).front(); }
double Last(const Table& table, const std::string& column) { return table.Column(column).back(); }
double Change(const Table& table, const std::string& column) { return Last(table, column) - First(table, column); }

/// Simpson's rule over an odd number of evenly spaced rows.
double TimeIntegral(const Table& table, const std::string& column) {
  const std::vector<double>&time = table.Column("t"), &values = table.Column(column);
  BOOST_REQUIRE(time.size() > 1 && time.size() % 2 == 1);
  double sum = 0;
  for (std::size_t row = 2; row < time.size(); row += 2) {
    sum += (time[row] - time[row - 2]) * (values[row - 2] + 4 * values[row - 1] + values[row]) / 6;
  }
  return sum;
}

/// Between the last two rows, when the modes that decay have gone.
double GrowthRate(const Table& table, const std::string& column) {
  const std::vector<double>&time = table.Column("t"), &values = table.Column(column);
  const std::size_t before = time.size() - 2;
  return std::log(values.back() / values.at(before)) / (time.back() - time[before]);
}

/// With --log_level=message, this prints the errors that docs/gallery.md lists.
void CheckNear(const std::string& what, double value, double truth, double tolerance) {
  const double error = std::abs(value - truth);
  BOOST_TEST_MESSAGE(boost::unit_test::framework::current_test_case().p_name << ": " << what << " = " << truth
                                                                             << ", error " << error);
  BOOST_CHECK_MESSAGE(error <= tolerance, what << " is " << value << ", which is " << error << " from " << truth);
}

void CheckLast(const Table& table, const std::string& column, double truth, double tolerance) {
  CheckNear(column, Last(table, column), truth, tolerance);
}

/// In the set-up of spectralDNS's tests, on both engines.
void CheckTenSteps(const std::string& name, const std::map<std::string, double>& truths) {
  for (const std::string engine : {"fused", "library"}) {
    BOOST_TEST_INFO_SCOPE(engine);
    const Table table =
        RunEntry(name, {"engine=" + engine, "grid.points=[16, 16, 16]", "time.step=0.01", "time.end=0.1"});
    for (const auto& [column, truth] : truths) CheckLast(table, column, truth, 1e-10);
  }
}

}  // namespace

BOOST_AUTO_TEST_SUITE(gallery)

BOOST_AUTO_TEST_CASE(each_file_is_valid_and_documented) {
  const std::string page = io::ReadFile(Source() / "docs/gallery.md", 1 << 20);
  for (const io::Path& file : std::filesystem::directory_iterator(Source() / "config")) {
    if (file.extension() != ".yaml") continue;
    BOOST_TEST_INFO_SCOPE(file);
    const std::string image = "images/" + file.stem().string() + ".png";
    BOOST_CHECK(Check(LoadSettings(file)).text.find("pictures:") != std::string::npos);
    BOOST_CHECK(page.find(image) != std::string::npos);
    BOOST_CHECK(std::filesystem::exists(Source() / "docs" / image));
  }
}

BOOST_AUTO_TEST_CASE(poisson_periodic) {
  CheckLast(RunEntry("poisson_periodic"), "madelung", MadelungConstant(), 1e-11);
}

BOOST_AUTO_TEST_CASE(poisson_walls) {
  CheckLast(RunEntry("poisson_walls"), "energy", EnergyBetweenWalls({{1, 0.6, 0.35}, {-1, 1.3, 0.7}}, 2, 0.04), 1e-11);
}

BOOST_AUTO_TEST_CASE(poisson_free_space) {
  const Table table = RunEntry("poisson_free_space");
  CheckLast(table, "energy", EnergyOfTwoClouds(2, 1, std::hypot(0.7, 0.4), 0.11), 1e-11);
  CheckLast(table, "error", 0, 1e-11);
}

// Until it reaches a wall, heat laid down at radius 1 has a mean r² of 1 + 2·width² + 4·kappa·age.
BOOST_AUTO_TEST_CASE(heat) {
  const Table table = RunEntry("heat", {"time.end=2"});
  const double time = 2, kappa = 0.005, width = 0.08;
  CheckLast(table, "heat", time, 1e-12);
  CheckLast(table, "spread", (1 + 2 * width * width) * time + 2 * kappa * time * time, 1e-9);
}

BOOST_AUTO_TEST_CASE(burgers) { CheckLast(RunEntry("burgers"), "steepest", BurgersSteepness(0.01 / pi, 0.5), 1e-5); }

// A soliton of height 2a² has ∫u² = 16a³/3, and here a is 1 and 2.
BOOST_AUTO_TEST_CASE(kdv_soliton) {
  const Table table = RunEntry("kdv_soliton");
  CheckLast(table, "error", 0, 3e-7);
  CheckLast(table, "momentum", 48, 1e-7);
}

// Two independent solvers agree on this value to ten digits.
BOOST_AUTO_TEST_CASE(kuramoto_sivashinsky) {
  CheckLast(RunEntry("kuramoto_sivashinsky", {"time.end=30"}), "mean_square", 0.2481397309, 1e-7);
}

BOOST_AUTO_TEST_CASE(bifurcation) {
  const Table table = RunEntry(
      "bifurcation", {"ensemble.lists.alpha=[3.9, 4.01]", "time={step: 0.05, end: 2000}", "diagnostics.every=2000"});
  // Just above its onset the cell is a sin x + b sin 2x, with a² = 4 (α − 4)(64 − 4α)/α².
  CheckNear("below the onset", table.Column("rms").at(2), 0, 1e-14);
  CheckLast(table, "rms", std::sqrt(2 * 0.01 * (64 - 4 * 4.01)) / 4.01, 2e-4);
}

BOOST_AUTO_TEST_CASE(training_set) {
  const Table table = RunEntry("training_set", {"ensemble.members=2", "fields.omega=0", "diagnostics.every=10"});
  // From rest, the flow keeps the shape of its forcing.
  for (const int member : {0, 1}) {
    const double rate = 8 * std::pow(std::numbers::pi, 2) * 1e-3 * (member + 1);
    CheckNear("enstrophy", table.Column("enstrophy").at(2 + member),
              std::pow(0.1 * std::expm1(-10 * rate) / rate, 2) / 2, 1e-12);
  }
}

BOOST_AUTO_TEST_CASE(turbulence_2d) {
  const double nu = 4e-4;
  const Overrides small = {"grid.points=[64, 64]", "diagnostics.every=0.002",
                           "diagnostics.values.triad=4*mean(omega*sin(x)*sin(2*y))"};
  const Table table = RunEntry("turbulence_2d", small, {"time.end=0.5"});
  CheckNear("energy lost / dissipated", -Change(table, "energy") / (2 * nu * TimeIntegral(table, "enstrophy")), 1,
            1e-5);
  CheckNear("enstrophy lost / dissipated", -Change(table, "enstrophy") / (2 * nu * TimeIntegral(table, "palinstrophy")),
            1, 1e-5);

  // The budgets hold for advection of any sign and size. From this start, −u·∇ω is 3/2 sin x sin 2y.
  const Table triad = RunEntry("turbulence_2d", small, {"fields.omega=cos(x) + cos(2*y)", "time.end=1e-4"});
  CheckNear("triad's rate", Last(triad, "triad") / 1e-4, 1.5, 1e-6);
}

// The energy is the one that spectralDNS tests for; both values are in the workshop's solution, named below.
BOOST_AUTO_TEST_CASE(taylor_green) {
  CheckTenSteps("taylor_green", {{"energy", 0.124953117517}, {"enstrophy", 0.375249931114}});
}

// From the 512³ solution of the 1st International Workshop on High-Order CFD Methods (2012, case C3.5).
BOOST_AUTO_TEST_CASE(taylor_green_at_full_size) {
  const Table table = RunEntry("taylor_green", {"time.end=2"});
  CheckLast(table, "energy", 0.12391676584, 1e-8);
  CheckLast(table, "enstrophy", 0.566047789484, 3e-5);
}

// The values that spectralDNS tests for.
BOOST_AUTO_TEST_CASE(mhd) { CheckTenSteps("mhd", {{"kinetic", 0.124565408177}, {"magnetic", 0.124637762143}}); }

BOOST_AUTO_TEST_CASE(forced_turbulence) {
  const Table table =
      RunEntry("forced_turbulence", {"grid.points=[16, 16, 16]", "diagnostics.every=0.02", "time.end=2"});
  CheckNear("power", (Change(table, "energy") + TimeIntegral(table, "dissipation")) / 2, 0.1, 1e-7);
}

// The energy grows at twice the rate of the rolls. They start so weak that the flow stays linear.
BOOST_AUTO_TEST_CASE(convection) {
  const Overrides onset = {"grid.points=[16, 16]",   "fields.theta=1e-12*cos(pi*x/sqrt(2))*sin(pi*y)",
                           "parameters.Pr=2",        "time.step=1e-3",
                           "diagnostics.every=0.25", "time.end=1"};
  const auto rate = [&](const std::string& rayleigh) {
    return GrowthRate(RunEntry("convection", onset, {"parameters.Ra=" + rayleigh}), "energy") / 2;
  };
  CheckNear("rate at the critical Ra", rate("27*pi^4/4"), 0, 1e-6);
  CheckNear("rate at Ra = 1000", rate("1000"), ConvectionGrowthRate(1000, 2, pi / std::sqrt(2)), 1e-6);
}

// A ripple of wavenumber 1/2 grows at k² − k⁴, and a band relaxes until each interface holds 2√2/3 per length.
BOOST_AUTO_TEST_CASE(cahn_hilliard) {
  const double length = 16 * pi;
  const Overrides small = {"grid.points=[256, 16]", "grid.length=16*pi"};
  const Table ripple = RunEntry("cahn_hilliard", small, {"fields.c=1e-7*cos(x/2)", "time.end=10"});
  CheckNear("ripple's rate", GrowthRate(ripple, "rms"), 3.0 / 16, 1e-11);
  const Table band = RunEntry("cahn_hilliard", small, {"fields.c=tanh(4*cos(x/8))", "time.end=1000"});
  CheckNear("surface tension", Last(band, "free_energy") / (2 * length), 2 * std::sqrt(2) / 3, 1e-11);
}

// A ripple on the uniform state (u, v) grows at the rate that the equations' Jacobian gives.
BOOST_AUTO_TEST_CASE(gray_scott) {
  const double u = 0.45, v = 0.225, feed = u * v * v / (1 - u), kill = u * v - feed, k2 = std::pow(2 * pi / 0.125, 2);
  const Table table =
      RunEntry("gray_scott", {"grid.points=[16, 16]", "grid.length=0.125", "parameters.feed=0.45*0.225^2/0.55",
                              "parameters.kill=0.45*0.225 - feed", "fields.u=0.45",
                              "fields.v=0.225 + 1e-8*cos(16*pi*x)", "time.step=0.5", "time.end=400"});
  const double truth =
      LargerEigenvalue(-2e-5 * k2 - v * v - feed, -2 * u * v, v * v, -1e-5 * k2 + 2 * u * v - feed - kill);
  CheckNear("Turing rate", GrowthRate(table, "contrast"), truth, 1e-8);
}

// The values are from an independent dense solver.
BOOST_AUTO_TEST_CASE(gross_pitaevskii_ground) {
  const Table table = RunEntry("gross_pitaevskii_ground");
  CheckLast(table, "energy", 3.98100419, 1e-8);
  CheckLast(table, "chemical_potential", 6.55268310, 1e-8);
  CheckLast(table, "peak", 0.45567294, 1e-8);
}

// In a 2-D harmonic trap, the centre swings as cos t and ⟨r²⟩ breathes about the energy as cos 2t, at any coupling.
// The errors in the energy and ⟨r²⟩ are the splitting's, of order dt².
BOOST_AUTO_TEST_CASE(gross_pitaevskii) {
  const double time = 1;
  const Table table = RunEntry("gross_pitaevskii", {"time.end=1"});
  const double energy = First(table, "energy");
  CheckLast(table, "norm", First(table, "norm"), 1e-8);
  CheckLast(table, "energy", energy, 1e-4);
  CheckLast(table, "centre", First(table, "centre") * std::cos(time), 1e-6);
  CheckLast(table, "square_radius", energy + (First(table, "square_radius") - energy) * std::cos(2 * time), 2e-4);
}

// A plane wave solves the nonlinear equations too. A step is five radians of it.
BOOST_AUTO_TEST_CASE(rotating_stratified) {
  const Table table =
      RunEntry("rotating_stratified",
               {"grid.points=[8, 8, 8]", "parameters.om=sqrt((N^2 + 4*f^2)/5)", "time={step: 0.5, end: 2}",
                "diagnostics.every=2", "fields.u=[-2*cos(x + 2*z)/8, -2*f/om*sin(x + 2*z)/8, cos(x + 2*z)/8]",
                "fields.b=N^2/om*sin(x + 2*z)/8",
                "diagnostics.values={error: max(abs(8*u.z - exp(-5*nu*t)*cos(x + 2*z - om*t)))}"});
  CheckLast(table, "error", 0, 1e-12);
}

// Phillips's growth rate, for the wave with kx = 4 and ky = 0.
BOOST_AUTO_TEST_CASE(two_layer_qg) {
  const Table table = RunEntry("two_layer_qg", {"grid.points=[16, 16]", "parameters.drag=0", "parameters.nu=0",
                                                "fields.q=[1e-9*cos(4*x), 0]", "time={step: 1, end: 50}"});
  const double k2 = 16, f = 20, shear = 0.1, beta = 1;
  const double truth =
      4 * std::sqrt(shear * shear * (2 * f - k2) / (k2 + 2 * f) - std::pow(beta * f / k2 / (k2 + 2 * f), 2));
  CheckNear("growth rate", GrowthRate(table, "energy") / 2, truth, 1e-9);
}

// Geostrophic adjustment of a low wave: the share f²/ω² of its height stays, and the rest oscillates.
BOOST_AUTO_TEST_CASE(shallow_water) {
  const Table table = RunEntry("shallow_water", {"grid={points: [16, 16], length: 2*pi}", "fields.eta=1e-9*cos(x + y)",
                                                 "diagnostics.values={height: 2e9*mean(eta*cos(x + y))}"});
  CheckLast(table, "height", (0.25 + 2 * std::cos(1.5 * 15)) / 2.25, 1e-7);
}

// Without expansion the inflaton is a Jacobi function of period 7.4163, and the longest waves of chi obey Lamé's
// equation (Greene, Kofman, Linde and Starobinsky 1997).
BOOST_AUTO_TEST_CASE(preheating) {
  const Overrides small = {"grid.points=[4, 4, 4]", "fields.chi=1e-9", "diagnostics.every=7.4163", "time.end=5*7.4163"};
  CheckLast(RunEntry("preheating", small), "friedmann", 1, 1e-5);
  // From rest, chi after one period is half the trace of the monodromy matrix.
  constexpr int kSteps = 100000;
  const double dt = 7.4163 / kSteps;
  double phi = 1, chi = 1, p = -dt / 2, r = -dt;
  for (int step = 0; step < kSteps; ++step) {
    phi += dt * p;
    chi += dt * r;
    p -= dt * phi * phi * phi;
    r -= dt * 2 * phi * phi * chi;
  }
  CheckNear("Floquet exponent", GrowthRate(RunEntry("preheating", small, {"parameters.M=1e6"}), "chi"),
            std::acosh(std::abs(chi)) / 7.4163, 1e-6);
}

// Steady rolls at Ra = 2500, on which two other Chebyshev codes agree.
BOOST_AUTO_TEST_CASE(rayleigh_benard) {
  const Table table = RunEntry(
      "rayleigh_benard", {"grid.points=[32, 32]", "grid.length=[2*pi/3.16128, 1]", "parameters.Ra=2500",
                          "fields.T=1 - y + 0.1*cos(3.16128*x)*sin(pi*y)", "time.end=200", "diagnostics.every=200"});
  CheckLast(table, "nusselt", 1.474516, 1e-6);
  CheckLast(table, "nusselt_at_wall", 1.474516, 1e-6);
}

// Where the viscosity is large, the eddies die and leave Poiseuille's parabola.
BOOST_AUTO_TEST_CASE(channel) {
  const Table table = RunEntry("channel", {"grid.points=[8, 8, 16]", "parameters.nu=0.5",
                                           "fields.u=[1 + (1 - z^2)*sin(x/2), 0, 0]", "time={step: 0.05, end: 20}"});
  CheckLast(table, "Re_tau", std::sqrt(6), 1e-9);
}

// The laminar flow, from polymers at rest.
BOOST_AUTO_TEST_CASE(oldroyd_b) {
  const Table table = RunEntry("oldroyd_b", {"grid.points=[8, 8]", "parameters.kappa=0", "parameters.tau=0.5",
                                             "parameters.U=1", "fields.C=identity", "time={step: 0.1, end: 25}"});
  CheckLast(table, "speed", 1, 1e-9);
  CheckLast(table, "extension", 2.25, 1e-9);
}

// The root of the plasma's dispersion relation at k = 0.5 (Canosa 1973). Rows are half a period apart.
BOOST_AUTO_TEST_CASE(landau_damping) {
  const Table table =
      RunEntry("landau_damping", {"parameters.A=1e-6", "diagnostics.every=pi/1.415662", "time.end=10*pi/1.415662"});
  CheckNear("damping rate", GrowthRate(table, "field"), -0.153359, 1e-5);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace nablacl::test
