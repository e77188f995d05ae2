#include <fmt/core.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <sstream>
#include <utility>

#include "expr/language/spelling.hpp"
#include "nablacl/core/text.hpp"
#include "run/settings/yaml_text.hpp"
#include "run/settings/yaml_tree.hpp"

// yaml-cpp's own tree accepts duplicate keys and has no merge keys and no limits, so this one is built from its events.

namespace nablacl::run {
namespace {

bool IsDigit(char c) { return c >= '0' && c <= '9'; }

class TreeBuilder : public YAML::EventHandler {
 public:
  explicit TreeBuilder(const YamlText& source) : source_(source), text_(source.Plain()) {}

  Node Take() {
    for (const auto& [anchor, name] : top_level_anchors_) {
      if (Node* entry = root_.Find(name)) entry->is_template = used_anchors_.contains(anchor);
    }
    return std::move(root_);
  }

  void OnDocumentStart(const YAML::Mark& /*mark*/) override {}
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override { Add({.value = Place(mark)}, anchor); }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) Refuse(mark, "the alias is inside the node that it refers to");
    used_anchors_.insert(anchor);
    CountTree(mark, found->second);
    Add(found->second, 0);
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& value) override {
    Count(mark, value.size());
    Node node{.kind = Node::Kind::kScalar, .value = Place(mark)};
    node.value.text = value;
    // A quote, a tag or an anchor may stand between the mark and the text.
    constexpr std::size_t kLongestPrefix = 64;
    const std::size_t start = std::min<std::size_t>(mark.pos, text_.size());
    const std::string_view ahead = text_.substr(start, value.size() + kLongestPrefix);
    const std::size_t shift = ahead.substr(0, ahead.find('\n')).find(value);
    node.value.verbatim = shift != std::string_view::npos;
    if (node.value.verbatim) node.value.column += static_cast<int>(Characters(ahead.substr(0, shift)).size());
    if (tag == "?") CheckLeadingDash(node, start);
    if (tag == "?" && !open_.empty() && open_.back().in_brackets) {
      node.after_tight_comma = start >= 2 && text_[start - 1] == ',' && IsDigit(text_[start - 2]) && IsDigit(value[0]);
      CheckBracketedItem(node, ahead);
    }
    if (node.value.verbatim) node.value.text = source_.Typed(start + shift, value.size());
    Add(std::move(node), anchor);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value style) override {
    Open(Node::Kind::kList, mark, anchor, style);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value style) override {
    Open(Node::Kind::kMap, mark, anchor, style);
  }
  void OnSequenceEnd() override { Close(); }
  void OnMapEnd() override { Close(); }

 private:
  struct Level {
    Node node;
    YAML::anchor_t anchor = 0;
    bool in_brackets = false;
    std::optional<SourceText> key;     // read, and waiting for its value
    std::map<std::string, int> lines;  // of the keys so far
    std::vector<Node> merged;
  };

  SourceText Place(const YAML::Mark& mark) const { return source_.Place(mark.line, mark.pos, mark.column); }

  [[noreturn]] void Refuse(const YAML::Mark& mark, std::string_view cause) const {
    source_.Refuse(mark.line, mark.column, cause);
  }

  void Count(const YAML::Mark& mark, std::size_t characters) {
    if (++nodes_ > kMostYamlNodes || (characters_ += characters) > kMostYamlText) {
      Refuse(mark, fmt::format("with its aliases expanded, the file is over the limit of {} values or {} of text",
                               kMostYamlNodes, FormatBytes(kMostYamlText)));
    }
  }

  void CountTree(const YAML::Mark& mark, const Node& node) {
    Count(mark, node.key.text.size() + node.value.text.size());
    for (const Node& child : node.children) CountTree(mark, child);
  }

  /// A word processor turns the dashes of a list into longer ones, and YAML then joins the items into one difference.
  void CheckLeadingDash(const Node& node, std::size_t start) const {
    const std::string& text = node.value.text;
    if (!expr::PlainSpelling(text).starts_with("- ")) return;
    const std::string_view before = text_.substr(0, start);
    if (!before.substr(0, before.find_last_not_of(' ') + 1).ends_with('\n')) return;
    node.Refuse(fmt::format("the line starts with {}; write - for an item of a list, or quote an expression",
                            expr::NameOfCharacter(Characters(text).front())));
  }

  void CheckBracketedItem(const Node& node, std::string_view ahead) const {
    const std::string& text = node.value.text;
    if (std::ranges::count(text, '(') > std::ranges::count(text, ')') && ahead.starts_with(text + ',')) {
      throw SourceError(node.value, text.size(),
                        "inside [ ] or { }, a comma ends the item; put quotes around an expression that holds one");
    }
    if (node.after_tight_comma && open_.back().node.IsMap()) node.Refuse("a decimal comma; write a decimal point");
  }

  void Open(Node::Kind kind, const YAML::Mark& mark, YAML::anchor_t anchor, YAML::EmitterStyle::value style) {
    Count(mark, 0);
    if (open_.size() >= kDeepestYaml) Refuse(mark, fmt::format("the file nests over {} deep", kDeepestYaml));
    open_.push_back({{.kind = kind, .value = Place(mark)}, anchor, style == YAML::EmitterStyle::Flow});
  }

  void Close() {
    Level level = std::move(open_.back());
    open_.pop_back();
    for (Node& source : level.merged) {
      if (!source.IsMap()) source.Refuse("'<<' merges a map or a list of maps");
      for (Node& entry : source.children) {
        if (level.lines.emplace(expr::PlainSpelling(entry.key.text), 0).second)
          level.node.children.push_back(std::move(entry));
      }
    }
    Add(std::move(level.node), level.anchor);
  }

  void Add(Node node, YAML::anchor_t anchor) {
    if (anchor != 0) anchors_[anchor] = node;
    node.key = {};
    if (open_.empty()) {
      if (node.IsNull()) return;
      if (!root_.IsNull()) node.Refuse("a second YAML document starts here; a run file holds one");
      root_ = std::move(node);
    } else if (Level& level = open_.back(); level.node.IsList()) {
      level.node.children.push_back(std::move(node));
    } else if (!level.key) {
      if (!node.IsScalar()) node.Refuse("a key must be a name");
      if (const auto [first, fresh] = level.lines.emplace(expr::PlainSpelling(node.value.text), node.value.line);
          !fresh) {
        node.Refuse(fmt::format("duplicate key '{}'; it is already on line {}", first->first, first->second));
      }
      level.key = node.value;
    } else {
      node.key = *std::exchange(level.key, std::nullopt);
      if (anchor != 0 && open_.size() == 1) top_level_anchors_[anchor] = node.key.text;
      AddEntry(level, std::move(node));
    }
  }

  static void AddEntry(Level& level, Node entry) {
    if (entry.key.text != "<<") {
      level.node.children.push_back(std::move(entry));
    } else if (entry.IsList()) {
      level.merged = std::move(entry.children);
    } else {
      level.merged.push_back(std::move(entry));
    }
  }

  const YamlText& source_;
  std::string_view text_;
  Node root_;
  std::vector<Level> open_;
  std::map<YAML::anchor_t, Node> anchors_;
  std::map<YAML::anchor_t, std::string> top_level_anchors_;
  std::set<YAML::anchor_t> used_anchors_;
  std::size_t nodes_ = 0;
  std::size_t characters_ = 0;
};

std::string Explain(const std::string& complaint) {
  std::string_view hint = "check the indentation, the brackets and the quotes";
  if (complaint == YAML::ErrorMsg::MAP_VALUE) hint = "check the indentation, and that each 'key: ' has its own line";
  if (complaint == YAML::ErrorMsg::END_OF_MAP) hint = "check the indentation; quote an expression that starts with [";
  if (complaint == YAML::ErrorMsg::BLOCK_ENTRY) hint = "quote an expression that starts with '- '";
  return fmt::format("not valid YAML ({}); {}", complaint, hint);
}

}  // namespace

Node ParseYaml(std::string text, const std::string& origin) {
  const YamlText source(std::move(text), origin);
  std::istringstream in(source.Plain());
  TreeBuilder builder(source);
  try {
    YAML::Parser parser(in);
    // A stray ',' at the top level is never consumed, and gives empty documents without end.
    constexpr int kMostDocuments = 8;
    for (int documents = 0; parser.HandleNextDocument(builder);) {
      if (++documents > kMostDocuments) throw SourceError({"", origin}, 0, Explain("text outside any key"));
    }
  } catch (const YAML::Exception& error) {
    source.Refuse(error.mark.line, error.mark.column, Explain(error.msg));
  }
  return builder.Take();
}

}  // namespace nablacl::run
