#include "codegen/program_source.hpp"

#include "support/check_throws.hpp"

namespace nablacl::codegen {
namespace {

const TemplateSet& Examples() {
  static const TemplateSet templates(
      {{"base.cl",
        "// Prose.\n//   An indented formula.\n// Parameters:\n//   REAL  the type\n"
        "// Optional, all or none:\n//   kList*  a list\nbase\n"},
       {"sum.cl",
        "// Builds on: base.cl\n// Parameters:\n//   TERM(i, j)  one term\n"
        "// Optional, all or none:\n//   LOW   the first index\n//   HIGH  the last index\n\n"
        "// A remark.\nsum\n"}});
  return templates;
}

std::string Sum(const std::vector<Macro>& own, const std::vector<Macro>& for_all = {{"REAL", "float"}}) {
  ProgramSource source(Examples());
  source.Include({"sum.cl"}, own);
  source.Define(for_all);
  return source.Text();
}

void CheckRefused(const std::function<void()>& action, std::initializer_list<std::string_view> parts) {
  test::CheckThrows<Error>(action, parts);
}

const Macro kTerm{"TERM(a, b)", "a * b"};

}  // namespace

BOOST_AUTO_TEST_SUITE(templates)

BOOST_AUTO_TEST_CASE(OwnMacrosEndWithTheirTemplate) {
  BOOST_TEST(Sum({kTerm}) == fmt::format("#define REAL float\n\n#define TERM(a, b) a * b\n{}#undef TERM\n",
                                         Examples().At("sum.cl").text));
}

BOOST_AUTO_TEST_CASE(AMissingParameterIsNamedWithItsMeaning) {
  CheckRefused([] { Sum({}); }, {"kernels/sum.cl", "TERM(i, j)", "one term"});
  CheckRefused([] { Sum({kTerm}, {}); }, {"kernels/base.cl", "REAL", "the type"});
}

BOOST_AUTO_TEST_CASE(OptionalParametersComeTogether) {
  BOOST_CHECK_NO_THROW(Sum({kTerm, {"LOW", 0}, {"HIGH", 1}}));
  CheckRefused([] { Sum({kTerm, {"LOW", 0}}); }, {"HIGH", "the last index"});
}

BOOST_AUTO_TEST_CASE(UnknownNamesAreRefused) {
  CheckRefused([] { Sum({kTerm, {"HIGHT", 1}}); }, {"'HIGHT' is not a parameter of kernels/sum.cl", "'HIGH'"});
  CheckRefused([] { Sum({{"TERM(a)", "a"}}); }, {"'TERM(a)' is not", "TERM(i, j)"});
  CheckRefused([] { Sum({kTerm}, {{"RAEL", "float"}}); }, {"'RAEL' is not a parameter of any"});
  ProgramSource source(Examples());
  CheckRefused([&] { source.Include({"summ.cl"}); }, {"unknown kernel template 'summ.cl'", "'sum.cl'"});
  CheckRefused([&] { source.Include({"base.cl"}, {kTerm}); }, {"not a parameter of kernels/base.cl"});
  CheckRefused([&] { source.DefineList("kOther", {1}); }, {"kOther"});
  BOOST_CHECK_NO_THROW(source.DefineList("kList2", {1}));
}

BOOST_AUTO_TEST_CASE(NothingIsGivenTwice) {
  CheckRefused([] { Sum({kTerm, kTerm}); }, {"'TERM' twice"});
  CheckRefused([] { Sum({kTerm, {"REAL", "double"}}); }, {"'REAL' twice"});
  CheckRefused([] { Sum({kTerm}, {{"REAL", "float"}, {"REAL", "double"}}); }, {"'REAL' is given twice"});
}

BOOST_AUTO_TEST_CASE(EachDeclarationHasAMeaning) {
  for (const char* text :
       {"// Parameters:\n//   SIZE\n", "// Parameters:\n//   SIZE of it\n", "// Parameters:\n// SIZE  it\n"})
    CheckRefused([&] { KernelTemplate("bad.cl", text); }, {"kernels/bad.cl", "SIZE"});
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace nablacl::codegen
