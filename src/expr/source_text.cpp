#include "nablacl/expr/source_text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace nablacl {
namespace {

std::string Place(const SourceText& source, std::size_t offset) {
  if (source.line == 0) return source.file.empty() ? "" : source.file + ": ";
  return fmt::format("{}:{}:{}: ", source.file, source.line, source.column + (source.verbatim ? offset : 0));
}

/// The text around `offset` on one line, with a caret below.
std::string Excerpt(const std::string& text, std::size_t offset) {
  constexpr std::size_t kWidth = 110;
  if (text.empty()) return "";
  const std::size_t start = offset > kWidth - 20 ? offset - kWidth / 2 : 0;
  std::string shown = text.substr(start, kWidth);
  std::ranges::replace_if(
      shown, [](unsigned char c) { return c < ' ' || c == 127; }, ' ');
  const std::string_view lead = start > 0 ? "..." : "";
  return fmt::format("\n  {}{}{}\n  {:>{}}", lead, shown, start + kWidth < text.size() ? "..." : "", '^',
                     lead.size() + offset - start + 1);
}

}  // namespace

SourceError::SourceError(const SourceText& source, std::size_t offset, std::string_view cause)
    : InputError(Place(source, offset) + std::string(cause) +
                 Excerpt(source.text, std::min(offset, source.text.size()))) {}

}  // namespace nablacl
