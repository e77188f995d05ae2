#include "codegen/kernel_template.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string>

#include "nablacl/core/error.hpp"
#include "nablacl/core/text.hpp"

namespace nablacl::codegen {
namespace {

constexpr std::string_view kBuildsOn = "// Builds on: ", kRequired = "// Parameters:",
                           kOptional = "// Optional, all or none:", kIndent = "//   ";

/// Removes the text up to the first `separator`, or all of it, and returns that.
std::string_view Take(std::string_view& text, std::string_view separator) {
  const std::string_view taken = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(taken.size() + separator.size(), text.size()));
  return taken;
}

Parameter ReadDeclaration(std::string_view path, std::string_view line) {
  std::string_view rest = line.starts_with(kIndent) ? line.substr(kIndent.size()) : "";
  const std::string_view head = Take(rest, "  ");
  const std::size_t meaning = rest.find_first_not_of(' ');
  if (head.empty() || NameIn(head).find(' ') != std::string_view::npos || meaning == std::string_view::npos)
    throw Error(fmt::format("kernels/{}: '{}' is not a parameter with its meaning after two spaces", path, line));
  return {head, rest.substr(meaning)};
}

}  // namespace

std::string_view NameIn(std::string_view head) { return head.substr(0, head.find('(')); }

bool Parameter::IsNamed(std::string_view name) const {
  return head.ends_with('*') ? name.starts_with(head.substr(0, head.size() - 1)) : name == NameIn(head);
}

KernelTemplate::KernelTemplate(std::string_view file_path, std::string_view file_text)
    : path(file_path), text(file_text) {
  while (file_text.starts_with("//")) {
    std::string_view line = Take(file_text, "\n");
    if (line.starts_with(kBuildsOn)) {
      for (line.remove_prefix(kBuildsOn.size()); !line.empty();) builds_on.push_back(Take(line, " "));
    } else if (line == kRequired || line == kOptional) {
      groups.push_back({.is_optional = line == kOptional});
    } else if (!groups.empty()) {
      groups.back().members.push_back(ReadDeclaration(path, line));
    }
  }
}

TemplateSet::TemplateSet(const std::vector<File>& files, const TemplateSet* below) {
  if (below != nullptr) templates_ = below->templates_;
  for (const auto& [path, text] : files) templates_.try_emplace(path, path, text);
}

const KernelTemplate& TemplateSet::At(std::string_view path) const {
  if (const auto found = templates_.find(path); found != templates_.end()) return found->second;
  std::vector<std::string> known;
  for (const auto& entry : templates_) known.emplace_back(entry.first);
  throw Error(fmt::format("unknown kernel template '{}'; {}", path, SuggestName(path, known)));
}

std::vector<const KernelTemplate*> TemplateSet::WithBases(std::vector<std::string_view> paths) const {
  std::vector<const KernelTemplate*> found;
  for (std::size_t next = 0; next < paths.size(); ++next) {
    const KernelTemplate& file = At(paths[next]);
    if (std::ranges::count(found, &file) > 0) continue;
    found.push_back(&file);
    paths.insert(paths.end(), file.builds_on.begin(), file.builds_on.end());
  }
  return found;
}

std::vector<const KernelTemplate*> TemplateSet::All() const {
  std::vector<const KernelTemplate*> all;
  for (const auto& entry : templates_) all.push_back(&entry.second);
  return all;
}

const TemplateSet& Templates() {
  static const TemplateSet templates(std::vector<TemplateSet::File>{
#include "kernels/codegen.inc"
  });
  return templates;
}

}  // namespace nablacl::codegen
