#pragma once

#include <string>
#include <vector>

#include "nablacl/expr/source_text.hpp"

namespace nablacl::expr {

inline constexpr std::size_t kLongestExpression = 20000;  ///< characters
inline constexpr int kDeepestNesting = 100;

struct Token {
  enum class Kind { kNumber, kName, kCall, kVector, kComponent, kNegate, kOperator };
  Kind kind;
  std::string text;          ///< in its plain spelling
  std::size_t offset;        ///< into the source
  std::size_t operands = 0;  ///< how many of the values before it it takes
};

/// The expression in postfix order. Throws SourceError.
std::vector<Token> ParseSyntax(const SourceText& source);

/// Of a text in its plain spelling.
bool IsIdentifier(const std::string& text);

}  // namespace nablacl::expr
