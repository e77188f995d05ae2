#include "nablacl/run/settings.hpp"

#include <boost/test/unit_test.hpp>
#include <numbers>
#include <random>

#include "run/settings/identity.hpp"
#include "support/check_throws.hpp"

namespace nablacl {

using test::CheckThrows;

constexpr std::string_view kClean = R"(grid:
  points: [16, 16]
  length: [2*pi, 2*pi]
parameters:
  nu: 0.001
fields:
  u: [sin(y), 0]
equations:
  u: nu*lap(u)
time:
  step: 0.5
  end: 1
)";

std::string Edited(std::string_view old, std::string_view fresh) {
  std::string text(kClean);
  return text.replace(text.find(old), old.size(), fresh);
}

Settings Overridden(const std::vector<std::string>& overrides) { return ParseSettings(kClean, "a.yaml", overrides); }

BOOST_AUTO_TEST_CASE(FilesAsPeopleWriteThemMeanTheSame) {
  std::string windows = "\xEF\xBB\xBF", utf16 = "\xFF\xFE";
  std::string mac, web;
  for (const char c : kClean) {
    mac += c == '\n' ? '\r' : c;
    web += c == ' ' ? "\u00A0" : std::string{c};
    windows += c == '\n' ? "\r\n" : std::string{c};
    utf16 += {c, '\0'};
  }
  const Settings clean = Overridden({});
  BOOST_TEST((!clean.tune && Overridden({"tune=true"}).tune));
  BOOST_TEST(clean.grid.Length(1) == 2 * std::numbers::pi);
  for (const std::string& text :
       {windows,
        utf16,
        mac,
        web,
        Edited("0.001", "1×10⁻³"),
        Edited("fields", "ﬁelds"),
        Edited("[2*pi, 2*pi]", "2×π"),
        clean.resolved,
        "---\n" + std::string(kClean) + "---\n",
        Edited("0.001", "1e-3"),
        Edited("\n  end", " # old Mac\r  end"),
        Edited("0.001", "'1E-3'"),
        Edited("0.001", "1/re_number\n  re_number: 1000."),
        Edited("0.001", "0.001\t# tab"),
        Edited("[16, 16]", "[2**4,\"16.\"]"),
        Edited("[16, 16]", "[16,16]"),
        Edited("[16, 16]", "[&n 16, *n]"),
        Edited("[2*pi, 2*pi]", "2*pi"),
        Edited("[sin(y), 0]", "\n    - sin(y)\n    - 0"),
        Edited("[sin(y), 0]", "{initial: [sin(y), 0], complex: No}"),
        Edited("nu*lap(u)", ">\n    nu *\n    lap(u)"),
        Edited("time:", "precision: Double\nengine: AUTO\ntune: yes\noutput:\ntime:\n  stepper: ETDRK4"),
        Edited("time:\n  step: 0.5", "short: &short {step: 0.5, end: 9}\ntime:\n  <<: *short"),
        Edited("time:\n  step: 0.5", "x-lists: [&a {step: 0.5}, &b {step: 9}]\ntime:\n  <<: [*a, *b]")}) {
    const Settings settings = ParseSettings(text, "a.yaml");
    BOOST_CHECK_MESSAGE(run::IdentityOf(settings) == run::IdentityOf(clean), text);
    BOOST_TEST(*settings.time->step == 0.5);
    BOOST_TEST(settings.End() == 1);
  }
}

BOOST_AUTO_TEST_CASE(MistakesGetTheirPlaceAndCause) {
  const auto refused = [](std::string_view old, std::string_view fresh, std::string_view message) {
    CheckThrows([&] { ParseSettings(Edited(old, fresh), "a.yaml"); }, {message});
  };
  refused("length", "lenght", "a.yaml:3:3: unknown key 'lenght' in grid; did you mean 'length'?");
  refused("equations", "Equation", "a.yaml:8:1: unknown key 'Equation' in the run file; did you mean 'equations'?");
  refused("  end: 1", "  end: 1\n  step: 2", "a.yaml:13:3: duplicate key 'step'; it is already on line 11");
  refused("  end", "\tend", "a.yaml:12:1: a tab");
  refused("  end", "   \tend", "a.yaml:12:4: a tab");
  refused("\n  nu: 0.001", "\u00A0{ν: 1, ρ: ν·ξ}", "a.yaml:4:25: unknown name 'ξ'");
  refused("[sin(y), 0]", "\n    – sin(y)\n    – 0", "a.yaml:8:5: the line starts with '–' (U+2013)");
  refused("step", "st\u0435p", "(U+0435)");
  refused("nu: 0.001", "μ: 1\n  \u00B5: 2", "duplicate key");
  refused("[16, 16]", "16×16", "a.yaml:2:13: write [a, b] for two axes");
  refused("[2*pi, 2*pi]", "4 × 1", "write [a, b] for two axes");
  refused("0.001", "0,001", "a.yaml:5:8: a decimal comma");
  refused("\n  nu: 0.001", " {nu: 0,001}", "a.yaml:4:20: a decimal comma");
  refused("[2*pi, 2*pi]", "[6,28, 3]", "a.yaml:3:14: a decimal comma");
  refused("[sin(y), 0]", "[0,5*sin(y), 0]", "a.yaml:7:9: a decimal comma");
  refused("sin(y)", "atan2(y, x)", "a.yaml:7:14: inside [ ] or { }, a comma ends the item");
  refused("[sin(y), 0]", "[sin(y), 0]*2", "a.yaml:7:");
  refused("nu: 0.001", "nu:0.001",
          "a.yaml:5:3: 'parameters' must be a map, with one 'key: value' a line; is the space");
  refused("0.001", "", "a.yaml:5:3: 'nu' has no value");
  refused("0.001", "\"2*nuu\"", "a.yaml:5:10: unknown name 'nuu'");
  refused("0.001", "nu", "circular");
  refused("0.5", "[0.5]", "a.yaml:11:3: 'step' must be a single value, not a list");
  refused("0.5", "-0.5", "a.yaml:11:9: 'step' must be positive");
  refused("0.5", "1/0", "a.yaml:11:");
  refused("0.5", "t", "a.yaml:11:9:");
  refused("[16, 16]", "[16.5, 16]", "a.yaml:2:12: this item must be a whole number");
  refused("[2*pi, 2*pi]", "[1, 2, 3]", "a.yaml:3:3: 'length' has 3 entries, but the grid is 2-D");
  refused("  end: 1\n", "", "a.yaml:10:1: time needs 'end'");
  refused("  step: 0.5\n", "", "a.yaml:10:1: time needs 'step', 'cfl' or 'tolerance'");
  refused("step: 0.5", "step: 0.5\n  stepper: rk5", "a.yaml:12:12: 'stepper' cannot be 'rk5'; did you mean 'rk4'?");
  refused("time:", "---\ntime:", "a.yaml:11:1: a second YAML document");
  CheckThrows([] { ParseSettings("# nothing\n", "a.yaml"); }, {"empty"});
}

BOOST_AUTO_TEST_CASE(LimitsAreEnforced) {
  std::string laughs = "x-0: &a0 [1, 1, 1, 1, 1, 1, 1, 1]\n";
  for (int level = 1; level < 30; ++level) {
    const std::string name = std::to_string(level), alias = "*a" + std::to_string(level - 1);
    laughs += "x-" + name + ": &a" + name + " [" + alias + " , " + alias + " , " + alias + " ]\n";
  }
  CheckThrows([&] { ParseSettings(laughs, "a.yaml"); }, {"aliases expanded", "100000"});
  CheckThrows([] { ParseSettings("a: " + std::string(10000, '['), "a.yaml"); }, {"nests over 32"});
  CheckThrows([] { ParseSettings("a: &a [*a]", "a.yaml"); }, {"inside the node"});
  CheckThrows([] { LoadSettings("/dev/zero"); }, {"over the limit of 1.00 MiB"});
  CheckThrows([] { Overridden({"diagnostics.every=1e-300"}); }, {"outputs; the limit"});
}

BOOST_AUTO_TEST_CASE(RandomEditsAreAcceptedOrRefusedCleanly) {
  std::mt19937 random(3);
  const std::vector<std::string> pieces = {"[",  "]",  "{", "}", ",",  ": ", "\n", "  ",    "- ",   "&a ", "*a", "<<: ",
                                           "\"", "? ", "~", "|", "\r", "#",  "0",  "---\n", "\xFF", "!",   ""};
  int accepted = 0;
  for (int trial = 0; trial < 3000; ++trial) {
    std::string text = Edited("time:", "output: {pictures: [{slice: {x: 1}, range: [0, 1]}]}\ntime:");
    for (int edits = 1 + trial % 3; edits > 0; --edits) {
      const std::size_t at = random() % text.size(), length = random() % 4;
      text.replace(at, length, pieces[random() % pieces.size()]);
    }
    std::optional<Settings> settings;
    try {
      settings = ParseSettings(text, "a.yaml");
    } catch (const InputError& error) {
      BOOST_REQUIRE_MESSAGE(std::string_view(error.what()).starts_with("a.yaml:"), text << error.what());
      continue;
    }
    ++accepted;
    if (text.find('\xFF') != std::string::npos) continue;
    BOOST_REQUIRE_MESSAGE(run::IdentityOf(ParseSettings(settings->resolved, "b.yaml")) == run::IdentityOf(*settings),
                          text);
  }
  BOOST_TEST(accepted > 100);
}

BOOST_AUTO_TEST_CASE(OverridesChangeAddAndRemove) {
  const Settings settings =
      Overridden({"grid.points.1=2*n", "parameters.n=4", "time.step=null", "time.cfl=1/2", "device=GPU"});
  BOOST_TEST(settings.grid.Points(1) == 8);
  BOOST_TEST(!settings.time->step);
  BOOST_TEST(*settings.time->cfl == 0.5);
  BOOST_TEST(settings.device == "GPU");
  BOOST_TEST(ParseSettings(Edited("[16, 16]", "[&n 16, *n]"), "a.yaml", {"grid.points.0=8"}).grid.Points(1) == 16);

  CheckThrows([] { Overridden({"parameters.mu=1"}); }, {"--set parameters.mu: nothing uses 'mu'; did you mean 'nu'?"});
  CheckThrows([] { Overridden({"parameters.nu="}); }, {"--set parameters.nu", "has no value"});
  CheckThrows([] { Overridden({"time.ned=1"}); }, {"--set time.ned: unknown key 'ned'", "'end'"});
  CheckThrows([] { Overridden({"time.end=1,5"}); }, {"--set time.end: a decimal comma"});
  CheckThrows([] { Overridden({"time.end"}); }, {"key.path=VALUE"});
  CheckThrows([] { Overridden({"time.end.x=1"}); }, {"'end' is a single value"});
  CheckThrows([] { Overridden({"grid.points.2=1"}); }, {"a list of 2"});
}

BOOST_AUTO_TEST_CASE(SpellingsOfANameAreOneButPathsStayAsTyped) {
  const Settings settings =
      ParseSettings(Edited("nu: 0.001", "\u00B5: 1"), "a.yaml",
                    {"parameters.μ=−2\r", "parameters.α=1", "time.end=3×α",
                     "fields.u={file: /a\u202Fb\u200C–\u00B5.npy}", "checkpoint.wall_limit=2\u00A0min"});
  BOOST_TEST(settings.parameters.size() == 2);
  BOOST_TEST(settings.parameters[0].name.text == "μ");
  BOOST_TEST(settings.parameters[0].value == -2.0);
  BOOST_TEST(settings.End() == 3);
  BOOST_TEST(*settings.checkpoint.wall_limit == 120);
  BOOST_TEST(ParseSettings(settings.resolved, "b.yaml").fields[0].file->paths[0] == "/a\u202Fb\u200C–\u00B5.npy");
}

BOOST_AUTO_TEST_CASE(DealiasingAndBases) {
  BOOST_TEST(*Overridden({"grid.dealias=2/3"}).dealias_degree == 2);
  BOOST_TEST(*Overridden({"grid.dealias=0.4"}).dealias_degree == 4);
  BOOST_TEST(*Overridden({"grid.dealias=False"}).dealias_degree == 1);
  BOOST_TEST(!Overridden({"grid.dealias=true"}).dealias_degree);
  CheckThrows([] { Overridden({"grid.dealias=3/2"}); }, {"share of the modes to keep"});
  const auto basis_of = [](const std::string& basis) {
    return run::BasisText(
        Overridden({"grid.basis=[Fourier, cosine]", "fields.u={initial: [0, 0], basis: " + basis + "}"}).fields[0]);
  };
  BOOST_TEST(basis_of("sine") == "[fourier,sine]");
  BOOST_TEST(basis_of("[[fourier, sine], [fourier, cosine]]") == "[fourier,sine][fourier,cosine]");
}

BOOST_AUTO_TEST_CASE(Durations) {
  const auto seconds = [](const std::string& text) {
    return *Overridden({"checkpoint.wall_limit=" + text}).checkpoint.wall_limit;
  };
  for (const std::string text : {"5400", "90*60", "90 min", "90m", "1.5h", "1.5 Hours", "1:30:00", "0-01:30:00"}) {
    BOOST_TEST(seconds(text) == 5400);
  }
  BOOST_TEST(seconds("2-12:00:00") == 216000);
  CheckThrows([&] { seconds("30:00"); }, {"hours:minutes:seconds in full"});
}

BOOST_AUTO_TEST_CASE(NamesCannotLeaveTheFolderOrRunInASpreadsheet) {
  CheckThrows([] { Overridden({"output.snapshots.name=../up"}); }, {"letters, digits"});
  CheckThrows([] { Overridden({"output.pictures.values={a/b: u}"}); }, {"letters, digits"});
  CheckThrows([] { Overridden({"output.spectra.name=diagnostics"}); }, {"is taken"});
  CheckThrows([] { Overridden({"output.snapshots=[{every: 1}, {every: 2}]"}); }, {"its own 'name'"});
  CheckThrows([] { Overridden({"output.snapshots.values={x: u}"}); }, {"already has a 'x'"});
  CheckThrows([] { Overridden({"diagnostics.values={'=1+1': 0}"}); }, {"column name"});
  CheckThrows([] { Overridden({"diagnostics.values.dt=0"}); }, {"already has a 'dt'"});
  CheckThrows([] { Overridden({"output.snapshots.slice.x=7"}); }, {"outside the box"});
}

}  // namespace nablacl
