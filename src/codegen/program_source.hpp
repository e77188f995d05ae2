#pragma once

#include <fmt/format.h>

#include <initializer_list>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "codegen/kernel_template.hpp"

namespace nablacl::codegen {

/// A value for a parameter of a template. The name may have arguments, as in "LOAD(index)".
struct Macro {
  template <class Value>
  Macro(std::string macro_name, const Value& macro_value)
      : name(std::move(macro_name)), value(fmt::to_string(macro_value)) {}
  Macro(std::string macro_name, bool macro_value) : Macro(std::move(macro_name), macro_value ? 1 : 0) {}

  std::string name;
  std::string value;
};

/// Puts one OpenCL program together from templates, macros and generated code, and checks the macros against what the
/// templates declare. A mismatch is a fault of the generator, and throws an Error that names the template and the
/// macro.
class ProgramSource {
 public:
  /// `templates` must outlive it.
  explicit ProgramSource(const TemplateSet& templates) : templates_(&templates) {}
  virtual ~ProgramSource() = default;

  /// For the whole program, whether it is called before or after Include(). Some template of the set must declare each.
  void Define(const std::vector<Macro>& macros);
  /// The same for a `constant` array.
  void DefineList(std::string_view name, const std::vector<int>& values);
  /// Appends templates, with macros that hold only for them. One of these templates must declare each.
  void Include(std::initializer_list<std::string_view> paths, const std::vector<Macro>& macros = {});
  void Append(std::string_view code) { sections_.emplace_back(code); }

  /// The program. By now each parameter of the included templates must have a value.
  virtual std::string Text() const;

 protected:
  /// Gives a macro of the whole program another value.
  void Redefine(const Macro& macro);
  /// The first part of Text(), which also makes its check: the macros and lists of the whole program.
  std::string Definitions() const;
  /// The rest: a section for each call of Include() or Append().
  const std::vector<std::string>& Sections() const { return sections_; }

 private:
  struct Inclusion {
    std::vector<const KernelTemplate*> templates;  // with those that they build on
    std::vector<std::string> names;                // of its own macros
  };

  void AddName(const std::string& head);
  void CheckComplete(const Inclusion& inclusion) const;

  const TemplateSet* templates_;
  std::vector<Macro> macros_;
  std::string lists_;
  std::set<std::string, std::less<>> names_;  // of those macros and lists
  std::vector<Inclusion> inclusions_;
  std::vector<std::string> sections_;
};

}  // namespace nablacl::codegen
