#include "codegen/program_source.hpp"

#include <algorithm>

#include "nablacl/core/error.hpp"
#include "nablacl/core/text.hpp"

namespace nablacl::codegen {
namespace {

std::string DefinitionsOf(const std::vector<Macro>& macros) {
  std::string text;
  for (const Macro& macro : macros) text += fmt::format("#define {} {}\n", macro.name, macro.value);
  return text;
}

std::ptrdiff_t ArgumentsIn(std::string_view head) {
  return std::ranges::count(head, '(') + std::ranges::count(head, ',');
}

/// Throws unless one of `templates`, which the message calls `whom`, declares the macro with as many arguments.
void CheckDeclared(std::string_view head, const std::vector<const KernelTemplate*>& templates, std::string_view whom) {
  std::vector<std::string_view> others;
  for (const KernelTemplate* file : templates) {
    for (const ParameterGroup& group : file->groups) {
      for (const Parameter& parameter : group.members) {
        if (parameter.IsNamed(NameIn(head)) && ArgumentsIn(head) == ArgumentsIn(parameter.head)) return;
        others.push_back(parameter.head);
      }
    }
  }
  throw Error(
      fmt::format("'{}' is not a parameter of {}; {}", head, whom, SuggestName(head, {others.begin(), others.end()})));
}

}  // namespace

void ProgramSource::AddName(const std::string& head) {
  CheckDeclared(head, templates_->All(), "any kernel template");
  if (!names_.emplace(NameIn(head)).second) throw Error(fmt::format("the kernel parameter '{}' is given twice", head));
}

void ProgramSource::Define(const std::vector<Macro>& macros) {
  for (const Macro& macro : macros) {
    AddName(macro.name);
    macros_.push_back(macro);
  }
}

void ProgramSource::Redefine(const Macro& macro) {
  std::ranges::replace_if(macros_, [&](const Macro& old) { return old.name == macro.name; }, macro);
}

void ProgramSource::DefineList(std::string_view name, const std::vector<int>& values) {
  AddName(std::string(name));
  lists_ += fmt::format("constant int {}[] = {{{}}};\n", name,
                        values.empty() ? "0" : fmt::format("{}", fmt::join(values, ", ")));
}

void ProgramSource::Include(std::initializer_list<std::string_view> paths, const std::vector<Macro>& macros) {
  Inclusion inclusion{templates_->WithBases(paths)};
  const std::string whom = fmt::format("kernels/{}", fmt::join(paths, " or "));
  std::string code = fmt::format("\n{}", DefinitionsOf(macros));
  for (const std::string_view path : paths) code += templates_->At(path).text;
  for (const Macro& macro : macros) {
    CheckDeclared(macro.name, inclusion.templates, whom);
    code += fmt::format("#undef {}\n", inclusion.names.emplace_back(NameIn(macro.name)));
  }
  inclusions_.push_back(std::move(inclusion));
  sections_.push_back(std::move(code));
}

void ProgramSource::CheckComplete(const Inclusion& inclusion) const {
  for (const std::string& name : inclusion.names) {
    if (names_.contains(name) || std::ranges::count(inclusion.names, name) > 1)
      throw Error(fmt::format("kernels/{} is given '{}' twice", inclusion.templates.front()->path, name));
  }
  const auto is_given = [&](const Parameter& parameter) {
    const std::string_view name = NameIn(parameter.head);
    return names_.contains(name) || std::ranges::count(inclusion.names, name) > 0;
  };
  for (const KernelTemplate* file : inclusion.templates) {
    for (const auto& [is_optional, members] : file->groups) {
      const auto missing = std::ranges::find_if_not(members, is_given);
      if (missing == members.end() || (is_optional && std::ranges::none_of(members, is_given))) continue;
      throw Error(fmt::format("kernels/{} lacks its parameter '{}': {}", file->path, missing->head, missing->meaning));
    }
  }
}

std::string ProgramSource::Definitions() const {
  for (const Inclusion& inclusion : inclusions_) CheckComplete(inclusion);
  return DefinitionsOf(macros_) + lists_;
}

std::string ProgramSource::Text() const { return fmt::format("{}{}", Definitions(), fmt::join(sections_, "")); }

}  // namespace nablacl::codegen
