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

#include "nablacl/core/text.hpp"
#include "run/yaml_tree.hpp"

// yaml-cpp's own tree accepts duplicate keys and has no merge keys and no limits, so this one is built from its events.

namespace nablacl::run {
namespace {

bool IsDigit(char c) { return c >= '0' && c <= '9'; }

/// Throws with the whole line of `text` and a caret at the column. Both count from 0.
[[noreturn]] void RefuseLine(std::string_view text, const std::string& origin, int line, int column,
                             std::string_view cause) {
  for (int skipped = 0; skipped < line; ++skipped) text.remove_prefix(std::min(text.find('\n'), text.size() - 1) + 1);
  const std::string shown(text.substr(0, text.find_first_of("\r\n")));
  throw SourceError({shown, origin, line + 1, 1}, std::max(column, 0), cause);
}

/// yaml-cpp would fold a line with such blanks into the value above it.
void RefuseOddBlanks(const std::string& text, const std::string& origin) {
  std::istringstream lines(text);
  int number = 0;
  for (std::string line; std::getline(lines, line); ++number) {
    const std::size_t content = line.find_first_not_of(" \t\r"), tab = line.find('\t');
    if (content != std::string::npos && line[content] != '#' && tab < content) {
      RefuseLine(text, origin, number, static_cast<int>(tab), "a tab in the indentation; YAML indents with spaces");
    }
    constexpr std::string_view kNoBreakSpace = "\xC2\xA0";
    if (const std::size_t odd = line.find(kNoBreakSpace); odd < line.find_first_of("#'\"")) {
      RefuseLine(text, origin, number, static_cast<int>(odd), "a no-break space, as from a web page; type a plain one");
    }
  }
}

class TreeBuilder : public YAML::EventHandler {
 public:
  TreeBuilder(std::string_view text, const std::string& origin) : text_(text), origin_(origin) {}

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
    if (node.value.verbatim) node.value.column += static_cast<int>(shift);
    if (tag == "?" && !open_.empty() && open_.back().in_brackets) {
      node.after_tight_comma = start >= 2 && text_[start - 1] == ',' && IsDigit(text_[start - 2]) && IsDigit(value[0]);
      CheckBracketedItem(node, ahead);
    }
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

  SourceText Place(const YAML::Mark& mark) const { return {"", origin_, mark.line + 1, mark.column + 1}; }

  [[noreturn]] void Refuse(const YAML::Mark& mark, std::string_view cause) const {
    RefuseLine(text_, origin_, mark.line, mark.column, cause);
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
        if (level.lines.emplace(entry.key.text, 0).second) level.node.children.push_back(std::move(entry));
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
      if (const auto [first, fresh] = level.lines.emplace(node.value.text, node.value.line); !fresh) {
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

  std::string_view text_;
  const std::string& origin_;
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
  // yaml-cpp skips a byte-order mark and leaves it out of its positions.
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  // YAML counts a lone carriage return as a line break; yaml-cpp would let a comment run on past it.
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '\r' && text[at + 1] != '\n' && text[at + 1] != '\0') text[at] = '\n';
  }
  RefuseOddBlanks(text, origin);
  std::istringstream in(text);
  TreeBuilder builder(text, origin);
  try {
    YAML::Parser parser(in);
    // A stray ',' at the top level is never consumed, and gives empty documents without end.
    constexpr int kMostDocuments = 8;
    for (int documents = 0; parser.HandleNextDocument(builder);) {
      if (++documents > kMostDocuments) throw SourceError({"", origin}, 0, Explain("text outside any key"));
    }
  } catch (const YAML::Exception& error) {
    RefuseLine(text, origin, error.mark.line, error.mark.column, Explain(error.msg));
  }
  return builder.Take();
}

}  // namespace nablacl::run
