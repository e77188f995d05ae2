#include "run/settings/yaml_text.hpp"

#include <algorithm>
#include <sstream>

#include "expr/language/spelling.hpp"
#include "nablacl/core/text.hpp"

namespace nablacl::run {

YamlText::YamlText(std::string typed, std::string origin) : origin_(std::move(origin)) {
  // YAML counts a lone carriage return as a line break, and yaml-cpp does not. A zero byte follows one in UTF-16.
  for (std::size_t at = 0; at < typed.size(); ++at) {
    if (typed[at] == '\r' && (at + 1 == typed.size() || (typed[at + 1] != '\n' && typed[at + 1] != '\0'))) {
      typed[at] = '\n';
    }
  }
  for (const std::string_view character : Characters(typed)) {
    const std::string plain = character.size() == 1 ? std::string(character) : expr::PlainSpelling(character);
    if (plain.empty()) {  // it has no width, as a byte-order mark
      dropped_[plain_.size()] += character;
      continue;
    }
    if (plain == " " && character != " ") {
      typed_spaces_[plain_.size()] = character;
      plain_ += ' ';
      continue;
    }
    for (std::size_t byte = 1; byte < character.size(); ++byte) {
      further_bytes_.push_back(static_cast<int>(plain_.size() + byte));
    }
    plain_ += character;
  }
  RefuseTabs();
}

std::string YamlText::Typed(std::size_t offset, std::size_t bytes) const {
  std::string typed;
  for (std::size_t at = offset; at < offset + bytes; ++at) {
    if (at > offset && dropped_.contains(at)) typed += dropped_.at(at);
    const auto space = typed_spaces_.find(at);
    typed += space == typed_spaces_.end() ? plain_.substr(at, 1) : space->second;
  }
  return typed;
}

SourceText YamlText::Place(int line, int offset, int column) const {
  const auto further =
      std::ranges::lower_bound(further_bytes_, offset) - std::ranges::lower_bound(further_bytes_, offset - column);
  return {"", origin_, line + 1, column - static_cast<int>(further) + 1};
}

void YamlText::Refuse(int line, int column, std::string_view cause) const {
  std::string_view text = plain_;
  for (int skipped = 0; skipped < line; ++skipped) text.remove_prefix(std::min(text.find('\n'), text.size() - 1) + 1);
  const std::string shown(text.substr(0, text.find_first_of("\r\n")));
  throw SourceError({shown, origin_, line + 1, 1}, std::max(column, 0), cause);
}

/// yaml-cpp would fold a line that is indented with tabs into the value above it.
void YamlText::RefuseTabs() const {
  std::istringstream lines(plain_);
  int number = 0;
  for (std::string line; std::getline(lines, line); ++number) {
    const std::size_t content = line.find_first_not_of(" \t\r"), tab = line.find('\t');
    if (content != std::string::npos && line[content] != '#' && tab < content) {
      Refuse(number, static_cast<int>(tab), "a tab in the indentation; YAML indents with spaces");
    }
  }
}

}  // namespace nablacl::run
