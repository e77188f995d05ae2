#include "run/settings/section.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdio>

#include "expr/language/operands.hpp"
#include "expr/language/spelling.hpp"
#include "nablacl/core/text.hpp"

namespace nablacl::run {
namespace {

std::string Subject(const Node& node) { return node.key.text.empty() ? "this item" : "'" + node.key.text + "'"; }

/// A word that should be ASCII. It names the first character that is not, which may look like one that is.
std::string Quoted(const std::string& word) {
  for (const std::string_view character : Characters(word)) {
    if ((character[0] & 0x80) != 0) return fmt::format("'{}' with {}", word, expr::NameOfCharacter(character));
  }
  return "'" + word + "'";
}

void RequireMap(const Node& node, std::string_view subject) {
  if (node.IsMap() || node.IsNull()) return;
  const bool lacks_space = node.value.text.find(':') != std::string::npos;
  node.Refuse(fmt::format("{} must be a map, with one 'key: value' a line{}", subject,
                          lacks_space ? "; is the space after a colon missing?" : ""));
}

/// [0,5, 1] has three items. If it would have `expected` with decimal commas, it is safer to ask.
void RefuseDecimalCommas(const Node& list, std::size_t expected) {
  const std::size_t tight = std::ranges::count_if(list.children, &Node::after_tight_comma);
  if (tight == 0 || list.children.size() == expected) return;
  if (const std::size_t joined = list.children.size() - tight; joined != expected && (joined != 1 || tight != 1))
    return;
  std::ranges::find_if(list.children, &Node::after_tight_comma)
      ->Refuse("a decimal comma? Write a decimal point, or a space after each comma between items");
}

/// Slurm's hours:minutes:seconds or days-hours:minutes:seconds.
double ClockSeconds(const Node& node) {
  const std::string text = expr::PlainSpelling(node.value.text);
  unsigned days = 0, hours = 0, minutes = 0, seconds = 0;
  int length = 0;
  if (text.find('-') == std::string::npos) {
    std::sscanf(text.c_str(), "%6u:%2u:%2u%n", &hours, &minutes, &seconds, &length);
  } else {
    std::sscanf(text.c_str(), "%6u-%2u:%2u:%2u%n", &days, &hours, &minutes, &seconds, &length);
  }
  if (length != std::ssize(text)) node.Refuse("write hours:minutes:seconds in full, or a number and s, min, h or d");
  return ((days * 24.0 + hours) * 60 + minutes) * 60 + seconds;
}

std::optional<double> SecondsWithUnit(const std::string& text) {
  static const std::map<std::string, double> units = {{"s", 1},       {"sec", 1},     {"second", 1}, {"m", 60},
                                                      {"min", 60},    {"minute", 60}, {"h", 3600},   {"hr", 3600},
                                                      {"hour", 3600}, {"d", 86400},   {"day", 86400}};
  double number = 0;
  const auto [after, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  std::string unit = Lowercase(after);
  std::erase(unit, ' ');
  if (unit.size() > 2 && unit.ends_with('s')) unit.pop_back();
  if (error != std::errc() || !units.contains(unit)) return std::nullopt;
  return number * units.at(unit);
}

}  // namespace

Section::Section(const Node* node, std::string name, const std::vector<std::string>& keys)
    : node_(node), name_(std::move(name)) {
  if (!node) return;
  RequireMap(*node, name_);
  for (const Node& entry : node->children) {
    if (std::ranges::count(keys, expr::PlainSpelling(entry.key.text)) > 0) continue;
    throw SourceError(
        entry.key, 0,
        fmt::format("unknown key {} in {}; {}", Quoted(entry.key.text), name_, SuggestName(entry.key.text, keys)));
  }
}

const Node* Section::Find(std::string_view key) const {
  const Node* const entry = node_ ? node_->Find(key) : nullptr;
  return entry && !entry->IsNull() ? entry : nullptr;
}

const Node& Section::Need(std::string_view key) const {
  const Node* const entry = Find(key);
  if (!entry) node_->Refuse(fmt::format("{} needs '{}'", name_, key));
  return *entry;
}

std::vector<const Node*> Entries(const Node* node) {
  if (!node) return {};
  RequireMap(*node, Subject(*node));
  std::vector<const Node*> entries;
  for (const Node& entry : node->children) {
    if (!entry.IsNull() || !IsOverride(entry) || entry.added) entries.push_back(&entry);
  }
  return entries;
}

std::vector<const Node*> Items(const Node& node) {
  if (!node.IsList()) return {&node};
  if (node.children.empty()) node.Refuse(Subject(node) + " is an empty list");
  std::vector<const Node*> items;
  for (const Node& item : node.children) items.push_back(&item);
  return items;
}

std::vector<const Node*> AxisItems(const Node& node, int axes) {
  std::vector<const Node*> items = Items(node);
  if (node.IsList()) RefuseDecimalCommas(node, axes);
  if (items.size() == 1) items.resize(axes, items.front());
  if (std::ssize(items) != axes) {
    node.Refuse(fmt::format("{} has {} entries, but the grid is {}-D", Subject(node), items.size(), axes));
  }
  return items;
}

const SourceText& Text(const Node& node) {
  if (node.IsNull()) node.Refuse(Subject(node) + " has no value");
  if (!node.IsScalar()) {
    node.Refuse(fmt::format("{} must be a single value, not a {}", Subject(node), node.IsList() ? "list" : "map"));
  }
  return node.value;
}

std::string Choice(const Node& node, const std::vector<std::string>& choices) {
  std::string word = Lowercase(expr::PlainSpelling(Text(node).text));
  if (std::ranges::count(choices, word) == 0) {
    node.Refuse(fmt::format("{} cannot be {}; {}", Subject(node), Quoted(node.value.text), SuggestName(word, choices)));
  }
  return word;
}

std::optional<bool> AsFlag(const Node& node) {
  const std::string word = Lowercase(node.value.text);
  if (word == "true" || word == "yes" || word == "on") return true;
  if (word == "false" || word == "no" || word == "off") return false;
  return std::nullopt;
}

bool Flag(const Node& node) {
  const std::optional<bool> flag = AsFlag(node);
  if (!flag) node.Refuse(Subject(node) + " must be true or false");
  return *flag;
}

Precision PrecisionOf(const Node& node) {
  const std::string word = Choice(node, {"double", "single", "float", "float32", "float64"});
  return word == "double" || word == "float64" ? Precision::kDouble : Precision::kSingle;
}

Formula FormulaOf(const Node& node, int axes) {
  Formula formula{.name = node.key, .is_list = node.IsList()};
  if (node.IsList()) RefuseDecimalCommas(node, axes);
  const std::vector<const Node*> items = Items(node);
  if (std::ranges::any_of(items, &Node::IsList)) formula.columns = Items(*items.front()).size();
  for (const Node* item : items) {
    if (formula.columns > 0 && (!item->IsList() || Items(*item).size() != formula.columns))
      item->Refuse("the rows of a tensor are lists of one length");
    for (const Node* entry : Items(*item)) formula.parts.push_back(Text(*entry));
  }
  return formula;
}

std::vector<Formula> Formulas(const Node* node, int axes) {
  std::vector<Formula> formulas;
  if (node && !node->IsMap()) {
    if (node->value.text.find(':') != std::string::npos) RequireMap(*node, Subject(*node));
    for (const Node* item : Items(*node)) formulas.push_back({Text(*item), {Text(*item)}});
  } else {
    for (const Node* entry : Entries(node)) formulas.push_back(FormulaOf(*entry, axes));
  }
  return formulas;
}

Constants::Constants(const Node* parameters, Slab members, const std::vector<ParameterSettings>& listed)
    : Scope({}, std::max(members.count, 1UZ)), members_(members) {
  if (members.count > 0) CountMembers(members.first);
  for (const ParameterSettings& parameter : listed)
    At(parameter.name, 0, [&] { Add(parameter.name, {parameter.of_members, true}); });
  for (const Node* entry : Entries(parameters)) {
    if (std::ranges::contains(listed, entry->key.text, [](const auto& each) { return each.name.text; })) continue;
    if (entry->IsList())
      entry->Refuse("a parameter is one number; for a sweep, move this list to 'ensemble: {lists: ...}'");
    Declare(entry->key, [this, entry] { Add(entry->key, Evaluate(*entry)); });
  }
}

const std::vector<ParameterSettings>& Constants::Parameters() {
  DefineDeclared();
  return parameters_;
}

// What is common to all members is a plain number here, so that any parameter in a term tells that it varies.
void Constants::Add(const SourceText& name, const Numbers& numbers) {
  if (numbers.varies) {
    ParameterOfMembers(name.text, numbers.values);
  } else {
    Define(name.text, numbers.values.front());
  }
  parameters_.push_back({name, numbers.values.front()});
  if (numbers.varies) parameters_.back().of_members = numbers.values;
  parameters_.back().is_complex = std::ranges::any_of(numbers.values, [](auto value) { return value.imag() != 0; });
}

Constants::Numbers Constants::Evaluate(const Node& node) {
  return At(Text(node), 0, [&] {
    const Expr value = Parse(node.value);
    Numbers numbers{.varies = Contains(expr::TermsOf(value), expr::Op::kParameter)};
    expr::GraphOf(value)->stated.ForMembers(
        0, numbers.varies ? std::max(members_.count, 1UZ) : 1, [&](std::size_t member) {
          if (std::isfinite(std::abs(numbers.values.emplace_back(value.Value())))) return;
          node.Refuse(Subject(node) + " is not a finite number" +
                      (numbers.varies ? fmt::format(" for member {}", members_.first + member) : ""));
        });
    return numbers;
  });
}

std::complex<double> Constants::Complex(const Node& node) {
  const Numbers numbers = Evaluate(node);
  if (numbers.varies) node.Refuse(Subject(node) + " must be the same for all members of the ensemble");
  return numbers.values.front();
}

std::size_t Constants::Member(const Node& node, Slab among) {
  const double value = Number(node);
  if (value != std::round(value) || value < static_cast<double>(among.first) ||
      value >= static_cast<double>(among.first + among.count))
    node.Refuse(fmt::format("there is no member {}; they run from {} to {}", value, among.first,
                            among.first + among.count - 1));
  return static_cast<std::size_t>(value);
}

double Constants::Number(const Node& node) {
  const std::complex<double> value = Complex(node);
  if (value.imag() != 0) node.Refuse(Subject(node) + " must be real");
  return value.real();
}

std::optional<double> Constants::Positive(const Node* node) {
  if (!node) return std::nullopt;
  const double value = Number(*node);
  if (value <= 0) node->Refuse(fmt::format("{} must be positive, not {}", Subject(*node), value));
  return value;
}

std::size_t Constants::Count(const Node& node) {
  const double value = Number(node), whole = std::round(value);
  if (std::abs(value - whole) > 1e-12 * whole || whole < 1 || whole > Grid::kMostPointsPerAxis) {
    node.Refuse(
        fmt::format("{} must be a whole number from 1 to {}, not {}", Subject(node), Grid::kMostPointsPerAxis, value));
  }
  return static_cast<std::size_t>(whole);
}

std::optional<double> Constants::Duration(const Node* node) {
  if (!node) return std::nullopt;
  const std::string text = expr::PlainSpelling(Text(*node).text);
  const std::optional<double> seconds =
      text.find(':') == std::string::npos ? SecondsWithUnit(text) : ClockSeconds(*node);
  if (seconds && !(*seconds > 0)) node->Refuse(Subject(*node) + " must be positive");
  return seconds ? seconds : Positive(node);
}

std::optional<double> Constants::Interval(const Node* node, double end) {
  constexpr double kMostOutputs = 1e9;
  const std::optional<double> every = Positive(node);
  if (every && end / *every > kMostOutputs) {
    node->Refuse(fmt::format("this gives {:.3g} outputs; the limit is {:g}", end / *every, kMostOutputs));
  }
  return every;
}

}  // namespace nablacl::run
