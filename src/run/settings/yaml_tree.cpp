#include "run/settings/yaml_tree.hpp"

#include <fmt/core.h>
#include <yaml-cpp/emitter.h>

#include <algorithm>
#include <charconv>
#include <sstream>
#include <utility>

#include "expr/language/spelling.hpp"

namespace nablacl::run {
namespace {

constexpr std::string_view kOverrideOrigin = "--set ";

/// An override is one short line that the message quotes, so it needs no line and column.
void DropPositions(Node& node) {
  node.key.line = node.value.line = 0;
  node.added = true;
  for (Node& child : node.children) DropPositions(child);
}

Node& Descend(Node& parent, const std::string& name, const SourceText& assignment) {
  if (name.empty()) throw SourceError(assignment, 0, "write key.path=VALUE");
  if (parent.IsList()) {
    std::size_t index = parent.children.size();
    const char* const end = name.data() + name.size();
    if (std::from_chars(name.data(), end, index).ptr != end || index >= parent.children.size()) {
      throw SourceError(assignment, 0,
                        fmt::format("'{}' is a list of {}, counted from 0, so it has no '{}'", parent.key.text,
                                    parent.children.size(), name));
    }
    return parent.children[index];
  }
  if (parent.IsScalar()) {
    throw SourceError(assignment, 0, fmt::format("'{}' is a single value, so it has no '{}'", parent.key.text, name));
  }
  if (Node* const found = parent.Find(name)) return *found;
  Node& entry = parent.Entry(name);
  entry.key.file = entry.value.file = assignment.file;
  entry.added = true;
  return entry;
}

void Emit(const Node& node, YAML::Emitter& out) {
  if (node.IsNull()) {
    out << YAML::Null;
  } else if (node.IsScalar()) {
    out << node.value.text;
  } else if (node.IsList()) {
    if (std::ranges::all_of(node.children, &Node::IsScalar)) out << YAML::Flow;
    out << YAML::BeginSeq;
    for (const Node& item : node.children) Emit(item, out);
    out << YAML::EndSeq;
  } else {
    out << YAML::BeginMap;
    for (const Node& entry : node.children) {
      if (!entry.IsNull()) Emit(entry, out << entry.key.text);
    }
    out << YAML::EndMap;
  }
}

}  // namespace

const Node* Node::Find(std::string_view name) const {
  auto found = std::ranges::find_if(children, [&](const Node& child) { return child.key.text == name; });
  if (found == children.end()) {
    found = std::ranges::find(children, expr::PlainSpelling(name),
                              [](const Node& child) { return expr::PlainSpelling(child.key.text); });
  }
  return found == children.end() ? nullptr : &*found;
}

Node* Node::Find(std::string_view name) { return const_cast<Node*>(std::as_const(*this).Find(name)); }

Node& Node::Entry(const std::string& name) {
  kind = Kind::kMap;
  Node* const found = Find(name);
  return found ? *found : children.emplace_back(Node{.key = {name}});
}

void Node::Refuse(std::string_view cause) const {
  throw SourceError(value.text.empty() && !key.text.empty() ? key : value, 0, cause);
}

void ApplyOverride(Node& root, const std::string& assignment) {
  const std::size_t equals = assignment.find('=');
  const std::string path = assignment.substr(0, equals);
  const SourceText whole{assignment, std::string(kOverrideOrigin) + path};
  if (equals == std::string::npos) throw SourceError(whole, path.size(), "write key.path=VALUE");
  // Most often an unset shell variable.
  if (equals + 1 == assignment.size()) throw SourceError(whole, equals + 1, "the key has no value; null removes it");

  Node* target = &root;
  std::istringstream names(path + '.');
  std::size_t depth = 0;
  for (std::string name; std::getline(names, name, '.');) {
    if (++depth > kDeepestYaml) throw SourceError(whole, 0, fmt::format("the key nests over {} deep", kDeepestYaml));
    target = &Descend(*target, name, whole);
  }
  Node value = ParseYaml(assignment.substr(equals + 1), whole.file);
  DropPositions(value);
  value.key = {target->key.text, whole.file};
  value.value.file = whole.file;
  value.added = target->added;
  *target = std::move(value);
}

bool IsOverride(const Node& node) { return node.value.line == 0 && node.value.file.starts_with(kOverrideOrigin); }

std::string EmitYaml(const Node& root) {
  YAML::Emitter out;
  Emit(root, out);
  return std::string(out.c_str()) + '\n';
}

}  // namespace nablacl::run
