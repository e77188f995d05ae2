#include <boost/test/unit_test.hpp>
#include <regex>
#include <set>

#include "fft/templates.hpp"
#include "spectral/emit/kernel_source.hpp"

// The generator is checked against the declarations in the templates. This checks those against the templates' code.
namespace nablacl::codegen {
namespace {

using Names = std::set<std::string>;

/// What the first group of `pattern` matches outside comments.
Names Find(const KernelTemplate& file, const char* pattern) {
  const std::string code = std::regex_replace(std::string(file.text), std::regex("//.*"), "");
  const std::regex expression(pattern);
  return {std::sregex_token_iterator(code.begin(), code.end(), expression, 1), {}};
}

/// Macros are in capitals, and lists start with k.
Names UsedIn(const KernelTemplate& file) { return Find(file, R"(\b([A-Z][A-Z0-9_]+|k[A-Z]\w+)\b)"); }
Names DefinedIn(const KernelTemplate& file) { return Find(file, R"(#define (\w+))"); }

Names DeclaredIn(const std::vector<const KernelTemplate*>& files) {
  Names names;
  for (const KernelTemplate* file : files) {
    for (const ParameterGroup& group : file->groups) {
      for (const Parameter& parameter : group.members) names.emplace(NameIn(parameter.head));
    }
  }
  return names;
}

void CheckUsesOnlyWhatItDeclares(const TemplateSet& templates) {
  Names known = {"CLK_GLOBAL_MEM_FENCE", "CLK_LOCAL_MEM_FENCE", "EXTENSION", "INFINITY", "M_PI_F", "OPENCL"};
  for (const KernelTemplate* file : templates.All()) known.merge(DefinedIn(*file));
  for (const KernelTemplate* file : templates.All()) {
    const Names declared = DeclaredIn(templates.WithBases({file->path}));
    for (const std::string& name : UsedIn(*file))
      BOOST_TEST((declared.contains(name) || known.contains(name)), file->path << " does not declare " << name);
    for (const std::string& name : Find(*file, R"(#undef (\w+))"))
      BOOST_TEST(DefinedIn(*file).contains(name), file->path << " undefines another file's " << name);
  }
}

/// A template without code declares for generated code too.
void CheckDeclaresOnlyWhatIsUsed(const TemplateSet& templates) {
  std::map<const KernelTemplate*, Names> used;  // by each template or by one that builds on it
  for (const KernelTemplate* file : templates.All()) {
    const Names names = Find(*file, R"((\w+))");
    for (const KernelTemplate* base : templates.WithBases({file->path})) used[base].insert(names.begin(), names.end());
  }
  for (const KernelTemplate* file : templates.All()) {
    // The layers below declare for the solvers too.
    if (UsedIn(*file).empty() || (&templates == &fft::Templates() && !file->path.starts_with("fft/"))) continue;
    for (const std::string& name : DeclaredIn({file})) {
      const bool is_for_generated_code = name.ends_with('*');
      BOOST_TEST((is_for_generated_code || used[file].contains(name)), file->path << " does not use " << name);
    }
  }
}

}  // namespace

BOOST_AUTO_TEST_CASE(DeclarationsMatchTheCode) {
  for (const TemplateSet* templates : {&spectral::Templates(), &fft::Templates()}) {
    CheckUsesOnlyWhatItDeclares(*templates);
    CheckDeclaresOnlyWhatIsUsed(*templates);
  }
}

}  // namespace nablacl::codegen
