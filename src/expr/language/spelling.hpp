#pragma once

#include <cstddef>
#include <set>
#include <string>
#include <string_view>
#include <vector>

// The characters of text that is pasted from a paper or a web page, and what a keyboard has for them.
namespace nablacl::expr {

/// A text with − as -, × as *, x² as x^(2), µ as μ, each kind of space as a plain one, and so on.
struct PlainText {
  explicit PlainText(std::string_view typed);

  std::string text;
  /// For each byte of `text` and for its end, the offset of the typed character that it comes from.
  std::vector<std::size_t> origins;
};

/// Two names are the same if this is.
inline std::string PlainSpelling(std::string_view typed) { return PlainText(typed).text; }

/// Whether names may hold the character: a Latin or Greek letter, a digit or _. It is one of a plain text.
bool IsNameCharacter(std::string_view character);

/// Adds each name in an expression to `names`, in its plain spelling.
void AddNamesIn(std::string_view text, std::set<std::string>& names);

/// For a message: "'∇' (U+2207)", "'$'".
std::string NameOfCharacter(std::string_view character);

/// What to type in place of a character that expressions cannot hold, from "; " on. Empty if that is not known.
std::string_view AdviceOn(std::string_view character);

}  // namespace nablacl::expr
