#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "nablacl/core/error.hpp"

namespace nablacl {

/// A piece of the user's text, and where it came from.
struct SourceText {
  std::string text;
  std::string file;  ///< or another origin, such as "--set time.end"; may be empty
  int line = 0;      ///< from 1; 0 if there is none
  int column = 0;    ///< of the text's first character, in characters from 1
  /// Whether the file holds the text as it is here, on one line, so that an offset into it adds to the column.
  bool verbatim = true;
};

/// Bad input at a known place. The message is "file:line:column: cause", then the text and a caret under the
/// character that starts at the byte `offset`.
class SourceError : public InputError {
 public:
  SourceError(const SourceText& source, std::size_t offset, std::string_view cause);
};

/// Runs `action`, and places any InputError that has no place yet at `offset` in `source`.
template <class Action>
auto At(const SourceText& source, std::size_t offset, const Action& action) {
  try {
    return action();
  } catch (const SourceError&) {
    throw;
  } catch (const InputError& error) {
    throw SourceError(source, offset, error.what());
  }
}

}  // namespace nablacl
