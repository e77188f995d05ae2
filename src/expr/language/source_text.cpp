#include "nablacl/expr/source_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "nablacl/core/text.hpp"

namespace nablacl {
namespace {

std::string Place(const SourceText& source, std::size_t before) {
  if (source.line == 0) return source.file.empty() ? "" : source.file + ": ";
  return fmt::format("{}:{}:{}: ", source.file, source.line, source.column + (source.verbatim ? before : 0));
}

/// A part of the text on one line, with a caret that has `before` characters of the text to its left.
std::string Excerpt(const std::string& text, std::size_t before) {
  constexpr std::size_t kWidth = 110;
  if (text.empty()) return "";
  const std::vector<std::string_view> characters = Characters(text);
  const std::size_t start = before > kWidth - 20 ? before - kWidth / 2 : 0;
  const std::size_t count = std::min(kWidth, characters.size() - start);
  std::string shown = fmt::to_string(fmt::join(std::span(characters).subspan(start, count), ""));
  std::ranges::replace_if(shown, [](unsigned char c) { return c < ' ' || c == 127; }, ' ');
  const std::string_view lead = start > 0 ? "..." : "";
  return fmt::format("\n  {}{}{}\n  {:>{}}", lead, shown, start + count < characters.size() ? "..." : "", '^',
                     lead.size() + before - start + 1);
}

std::string Message(const SourceText& source, std::size_t offset, std::string_view cause) {
  const std::size_t before = Characters(std::string_view(source.text).substr(0, offset)).size();
  return Place(source, before) + std::string(cause) + Excerpt(source.text, before);
}

}  // namespace

SourceError::SourceError(const SourceText& source, std::size_t offset, std::string_view cause)
    : InputError(Message(source, offset, cause)) {}

}  // namespace nablacl
