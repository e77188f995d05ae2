#include <bit>
#include <cmath>
#include <limits>
#include <random>

#include "backend/fixtures.hpp"
#include "backend/source.hpp"

namespace nablacl::test {

BOOST_FIXTURE_TEST_SUITE(programs, WithBackend)

BOOST_AUTO_TEST_CASE(WritesOnlyTheFlagsAskedFor) {
  BOOST_TEST(CompileOption().str() == "");
  BOOST_TEST(CompileOption(false, true).str() == "");
  BOOST_TEST(CompileOption(true, false).str() == "-D USE_SINGLE_PRECISION -cl-opt-disable ");
  CompileOption options(true);
  options.SetIntConst("N", 1).SetIntConst("N", -2).SetRealConst("H", 0.1).SetDoubleConst("ONE", 1).KernelIncludePath(
      "k");
  BOOST_TEST(options.str() == "-D USE_SINGLE_PRECISION -D N=-2 -D H=0.1f -D ONE=1.0 -I k ");
}

BOOST_AUTO_TEST_CASE(UsersTextCannotBecomeAFlag) {
  CheckThrows([] { CompileOption().Define("A -Werror"); }, {"'A -Werror' cannot name a macro"});
  CheckThrows([] { CompileOption().SetIntConst("2D", 1); }, {"'2D'"});
  CheckThrows([] { CompileOption().Define("A", "1 -Werror"); }, {"holds a space"});
  const std::vector<std::string> paths = {"a -Werror", "say \"b\"\\", "c\\d"};
  CompileOption options;
  for (const std::string& path : paths) options.KernelIncludePath(path);
  const CompileOption reread = CompileOption().AddFlags(options.str());
  BOOST_TEST(reread.IncludePaths() == paths);
  BOOST_TEST(reread.Flags() == "");
}

BOOST_AUTO_TEST_CASE(ConstantsReachTheDeviceBitForBit) {
  const GermanNumbers locale;
  using Limits = std::numeric_limits<double>;
  std::vector<double> doubles = {
      1.0, -0.0, 1e-9, 1e22, 1234567.0, Limits::max(), Limits::denorm_min(), -Limits::infinity()};
  std::vector<float> floats = {1.0f, -0.0f, 1e-7f, 1e22f, 1234567.0f, 3.4028235e38f, 1.1754944e-38f, INFINITY};
  for (std::mt19937_64 random(1); doubles.size() < 100;) {
    const auto wide = std::bit_cast<double>(random());
    const auto narrow = std::bit_cast<float>(static_cast<std::uint32_t>(random()));
    if (!std::isnormal(wide) || !std::isnormal(narrow)) continue;
    doubles.push_back(wide);
    floats.push_back(narrow);
  }
  CompileOption options;
  options.SetIntConst("LOWEST", INT64_MIN).SetIntConst("MILLION", 1'000'000).SetDoubleConst("UNDEFINED", NAN);
  std::string source =
      "kernel void constants(global ulong* wide, global uint* narrow, global long* rest) {\n"
      "rest[0] = LOWEST; rest[1] = 1-MILLION; rest[2] = isnan(UNDEFINED) ? sizeof(UNDEFINED) : 0;\n";
  for (std::size_t i = 0; i < doubles.size(); ++i) {
    const std::string n = std::to_string(i);
    options.SetDoubleConst("D" + n, doubles[i]).SetFloatConst("F" + n, floats[i]);
    source += "*wide++ = as_ulong(D" + n + "); *narrow++ = as_uint(F" + n + ");\n";
  }
  backend.BuildSource(source + "}", options);
  const auto wide = backend.CreateBuffer<std::uint64_t>("wide", doubles.size());
  const auto narrow = backend.CreateBuffer<std::uint32_t>("narrow", floats.size());
  const auto rest = backend.CreateBuffer<std::int64_t>("rest", 3);
  backend.Launch("constants", 1, wide, narrow, rest);
  for (std::size_t i = 0; i < doubles.size(); ++i) {
    BOOST_TEST(backend.Read(wide, i, 1)[0] == std::bit_cast<std::uint64_t>(doubles[i]));
    BOOST_TEST(backend.Read(narrow, i, 1)[0] == std::bit_cast<std::uint32_t>(floats[i]));
  }
  BOOST_TEST(backend.Read(rest) == (std::vector<std::int64_t>{INT64_MIN, -999'999, 8}));
}

BOOST_AUTO_TEST_CASE(FollowsIncludesAsACompilerWould) {
  const TemporaryFolder folder;
  folder.Write(
      "my headers/a.h",
      "\xEF\xBB\xBF// a\r\n#ifndef A_H\r\n#define A_H\r\n#include \"sub/b.h\"\r\nint a() { return 1; }\r\n#endif");
  folder.Write("my headers/sub/b.h", "#pragma once\n#include <a.h>\n#include \"../sub/b.h\"\nint b() { return 20; }\n");
  folder.Write("src/term.h", "+ 100");
  folder.Write("my headers/term.h", "+ 1000");
  const std::string file = folder.Write("src/main.cl", R"(
    #if 0
    #include <a.h>
    #include "absent.h"
    #endif
    /*
    #include "absent.h"
    */
    // #include "absent.h" \
    #include "absent.h"
    constant char kText[] = "/*";
      #  include /* a */ <a.h> // b
    #include <sub/b.h>
    #include "memory/c.h"
    kernel void answer(global int* out) { *out = a() + b() + D
    #include "term.h"
    #include "term.h"
    #include <term.h>
    ; })");
  CompileOption options;
  options.KernelIncludePath(folder.Path() + "/my headers");
  options.AddHeader("memory/c.h", "#include \"d.h\"").AddHeader("memory/d.h", "#define D 30000");
  BOOST_TEST(AnswerOf(backend, backend.BuildProgram(file, options)) == 31221);
}

BOOST_AUTO_TEST_CASE(HeadersThatAllIncludeEachOtherStaySmall) {
  constexpr int kHeaders = 30;
  std::string includes;
  for (int i = 0; i < kHeaders; ++i) includes += "#include \"" + std::to_string(i) + "\"\n";
  CompileOption options;
  for (int i = 0; i < kHeaders; ++i) {
    const std::string guard = "H" + std::to_string(i);
    options.AddHeader(std::to_string(i),
                      "#if !defined(" + guard + ")\n#define " + guard + " 7\n" + includes + "#endif");
  }
  const Program program = backend.BuildSource(includes + AnswerSource("H29"), options);
  BOOST_TEST(AnswerOf(backend, program) == 7);
  BOOST_TEST(program.Handle().getInfo<CL_PROGRAM_SOURCE>().size() < 50'000u);
}

BOOST_AUTO_TEST_CASE(AFailedBuildGivesTheUsersFileAndLine) {
  const TemporaryFolder folder;
  folder.Write("fine.h", "\n\n\n\n\n\n\n\n");
  folder.Write("broken.h", "/* one\ntwo */\nint f() { return first_typo; }\n");
  const std::string file = folder.Write(
      "my \"main\".cl",
      "#include \"broken.h\"\n#ifdef NEVER\n#include \"fine.h\"\n#else\nint g() { return second_typo; }\n#endif\n");
  CheckThrows<BuildError>([&] { backend.BuildProgram(file); },
                          {"broken.h:3:", "first_typo", "my \"main\".cl:5:", "second_typo"});
  CheckThrows<BuildError>([&] { backend.BuildSource("\n#include <absent.h>"); },
                          {"source:2:", "'absent.h' file not found"});
  CheckThrows<BuildError>([&] { backend.CompileSource("\n\nnonsense", {}, "generated"); }, {"generated:3:"});
  CheckThrows<BuildError>([&] { backend.BuildProgram(folder.Write("loop.cl", "#include \"loop.cl\"")); },
                          {"nest more than 64"});
}

// NVIDIA's driver 580 reports lines 5 and 20 for this program, and 3 for a file that is not found on line 2.
BOOST_AUTO_TEST_CASE(TranslatesLinesFromCompilersThatIgnoreLineDirectives) {
  CompileOption options;
  options.AddHeader("fine.h", "\n\n\n\n\n\n\n\n").AddHeader("broken.h", "/* one\ntwo */\ntypo\n");
  const auto translated = [&](const std::string& log, std::string_view source) {
    return detail::WithSourcePositions(log, detail::ExpandIncludes(source, "<kernel>:1 \"a\"", options).text);
  };
  BOOST_TEST(translated("<kernel>:5:18: one\n<kernel>:20:18: two",
                        "#include \"broken.h\"\n#ifdef NEVER\n#include \"fine.h\"\n#else\ntypo\n#endif\n") ==
             "broken.h:3:18: one\n<kernel>:1 \"a\":5:18: two");
  BOOST_TEST(translated("<kernel>:3:10: absent", "\n#include <absent.h>") == "<kernel>:1 \"a\":2:10: absent");
  BOOST_TEST(translated("<kernel>:", "") == "<kernel>:");
}

BOOST_AUTO_TEST_CASE(RefusesFilesThatAreNoSource) {
  const TemporaryFolder folder;
  CheckThrows([&] { backend.BuildProgram("absent.cl"); }, {"'absent.cl'", "No such file", "working directory"});
  CheckThrows([&] { backend.BuildProgram(folder.Path()); }, {"directory"});
  CheckThrows([&] { backend.BuildProgram(folder.Write("wide.cl", {"\xFF\xFEk\0", 4})); }, {"wide.cl", "UTF-16"});
  const std::string huge = folder.Write("huge.cl", "");
  std::filesystem::resize_file(huge, 1 << 30);
  CheckThrows([&] { backend.BuildProgram(huge); }, {"too large"});
}

BOOST_AUTO_TEST_CASE(ALaterBuildTakesTheNameButHandlesKeepTheirKernel) {
  std::string log;
  backend = NewBackend({.log = [&](std::string_view line) { log += line; }});
  const Program first = backend.BuildSource(AnswerSource("1"));
  const Program second = backend.BuildSource(AnswerSource("2"), {}, "second");
  const Program unnamed = backend.CompileSource(AnswerSource("3"));
  BOOST_TEST(log == "the kernel 'answer' of 'second' replaces an earlier one");
  BOOST_TEST(AnswerOf(backend, first) == 1);

  const auto out = backend.CreateBuffer<int>("out", 1);
  backend.Launch("answer", 1, out);
  BOOST_TEST(backend.Read(out)[0] == 2);
  const Kernel kernel = unnamed.CreateKernel("answer");
  kernel.SetArgument(0, out);
  backend.Enqueue(kernel, 1, 1);
  BOOST_TEST(backend.Read(out)[0] == 3);

  CheckThrows([&] { backend.Launch(kernel, 1, out); }, {"without argument checks"});
  CheckThrows([&] { backend.Launch("anwser", 1, out); }, {"unknown kernel 'anwser'", "did you mean 'answer'?"});
  CheckThrows([&] { second.CreateKernel("answers"); }, {"'second' has no kernel", "did you mean 'answer'?"});
  BOOST_TEST(backend.BuildSource("int f() { return 0; }").KernelNames().empty());
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace nablacl::test
