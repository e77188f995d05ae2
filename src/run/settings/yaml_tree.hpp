#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "nablacl/expr/source_text.hpp"

namespace nablacl::run {

constexpr std::size_t kLargestRunFile = std::size_t{1} << 20;
constexpr std::size_t kDeepestYaml = 32;
// These two count each use of an alias as a copy.
constexpr std::size_t kMostYamlNodes = 100'000;
constexpr std::size_t kMostYamlText = std::size_t{4} << 20;

/// YAML with its aliases and merge keys expanded, and with the place of each key and value.
struct Node {
  enum class Kind { kNull, kScalar, kList, kMap };

  Kind kind = Kind::kNull;
  SourceText value;  ///< only a scalar has text
  SourceText key;    ///< if it is an entry of a map
  std::vector<Node> children;
  /// It follows a comma that stands between two digits, as in [6,28].
  bool after_tight_comma = false;
  /// It is at the top level, and an alias refers to it.
  bool is_template = false;
  /// It comes from an override, and its key is not in the file.
  bool added = false;

  bool IsNull() const { return kind == Kind::kNull; }
  bool IsScalar() const { return kind == Kind::kScalar; }
  bool IsList() const { return kind == Kind::kList; }
  bool IsMap() const { return kind == Kind::kMap; }
  /// The entry whose key is `name` or another spelling of it, as µ is of μ.
  const Node* Find(std::string_view name) const;
  Node* Find(std::string_view name);
  /// The entry of that name, which is added if it is missing.
  Node& Entry(const std::string& name);

  /// Throws a SourceError at the value or, if it has no text, at its key.
  [[noreturn]] void Refuse(std::string_view cause) const;
};

/// `origin` names the text in messages. Throws SourceError.
Node ParseYaml(std::string text, const std::string& origin);

/// Carries out "key.path=VALUE".
void ApplyOverride(Node& root, const std::string& assignment);

/// Whether the node comes from an override.
bool IsOverride(const Node& node);

std::string EmitYaml(const Node& root);

}  // namespace nablacl::run
