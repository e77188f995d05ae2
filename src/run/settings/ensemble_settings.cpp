#include "run/settings/ensemble_settings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <span>

namespace nablacl::run {
namespace {

using Values = std::vector<std::complex<double>>;
constexpr std::size_t kMostMembers = ProblemOptions::kMostMembers;

/// A parameter's values, each of which serves `stride` combinations in a row.
struct List {
  SourceText name;
  Values values;
  std::size_t stride = 1;
};

std::size_t CountOfMembers(const Node& node, Constants& constants) {
  const std::size_t count = constants.Count(node);
  if (count > kMostMembers) node.Refuse(fmt::format("an ensemble has at most {} members", kMostMembers));
  return count;
}

/// A list, or {from, to, count} with both ends included.
Values ReadValues(const Node& node, Constants& constants) {
  Values values;
  if (!node.IsMap()) {
    for (const Node* item : Items(node)) values.push_back(constants.Complex(*item));
    return values;
  }
  const Section range(&node, "the range of " + node.key.text, {"from", "to", "count", "spacing"});
  const double from = constants.Number(range.Need("from")), to = constants.Number(range.Need("to"));
  const std::size_t count = CountOfMembers(range.Need("count"), constants);
  const bool is_logarithmic = range.Find("spacing") && Choice(range.Need("spacing"), {"linear", "log"}) == "log";
  if (is_logarithmic && !(to / from > 0 && std::isfinite(to / from)))
    node.Refuse("a logarithmic range cannot reach or cross 0");
  for (std::size_t index = 0; index < count; ++index) {
    const long double share = count == 1 ? 0 : static_cast<long double>(index) / static_cast<long double>(count - 1);
    // The wider type lets round numbers come out round.
    values.emplace_back(static_cast<double>(is_logarithmic ? from * std::pow(static_cast<long double>(to) / from, share)
                                                           : std::lerp<long double>(from, to, share)));
  }
  return values;
}

/// The first and the last, or one number.
Slab ReadMembers(const Node& node, Constants& constants, Slab among) {
  const std::vector<const Node*> ends = Items(node);
  const std::size_t first = constants.Member(*ends.front(), among), last = constants.Member(*ends.back(), among);
  if (ends.size() > 2 || last < first) node.Refuse("write one member's number, or [first, last]");
  return {first, last - first + 1};
}

/// Returns the number of combinations. The last factor of `product` changes fastest, and `lists` is the first.
std::size_t ReadLists(const Section& section, Constants& constants, std::vector<List>& lists) {
  std::size_t combinations = 1;
  for (const Node* entry : Entries(section.Find("lists"))) {
    lists.push_back({entry->key, ReadValues(*entry, constants)});
    combinations = lists.front().values.size();
    if (lists.back().values.size() == combinations) continue;
    entry->Refuse(
        fmt::format("'{}' has {} values and '{}' has {}; lists go side by side, and 'product' gives all combinations",
                    entry->key.text, lists.back().values.size(), lists.front().name.text, combinations));
  }
  for (const Node* entry : Entries(section.Find("product"))) {
    const Values values = ReadValues(*entry, constants);
    for (List& list : lists) list.stride *= values.size();
    lists.push_back({entry->key, values});
    combinations *= values.size();
    if (combinations > kMostMembers) entry->Refuse(fmt::format("an ensemble has at most {} members", kMostMembers));
  }
  return combinations;
}

}  // namespace

std::vector<ParameterSettings> ReadEnsemble(const Section& top, Settings& settings) {
  const Node* const node = top.Find("ensemble");
  if (!node) return {};
  const Section section(node, "ensemble", {"members", "lists", "product", "only", "at_once", "turn"});
  Constants constants(top.Find("parameters"));
  std::vector<List> lists;
  const std::size_t combinations = ReadLists(section, constants, lists);
  if (lists.empty() && !section.Find("members")) node->Refuse("an ensemble needs 'members', 'lists' or 'product'");

  EnsembleSettings& ensemble = settings.ensemble.emplace();
  ensemble.members = section.Find("members") ? CountOfMembers(section.Need("members"), constants) : combinations;
  if (ensemble.members % combinations != 0) {
    section.Need("members").Refuse(
        fmt::format("the lists give {} combinations, so 'members' must be a multiple of that", combinations));
  }
  ensemble.only = {0, ensemble.members};
  if (const Node* only = section.Find("only")) ensemble.only = ReadMembers(*only, constants, ensemble.only);
  if (const Node* turn = section.Find("turn")) ensemble.turn = ReadMembers(*turn, constants, ensemble.only);
  if (const Node* at_once = section.Find("at_once")) ensemble.at_once = constants.Count(*at_once);

  std::vector<ParameterSettings> parameters;
  const auto [first, count] = settings.Turn();
  for (const auto& [name, values, stride] : lists) {
    ParameterSettings& parameter = parameters.emplace_back(name);
    for (std::size_t member = first; member < first + count; ++member)
      parameter.of_members.push_back(values[member / (ensemble.members / combinations) / stride % values.size()]);
  }
  return parameters;
}

Settings ForTurn(const Settings& whole, Slab members) {
  Settings turn = whole;
  turn.ensemble->turn = members;
  const std::string key = fmt::format("ensemble.turn=[{}, {}]", members.first, members.first + members.count - 1);
  Node root = ParseYaml(whole.resolved, whole.file);
  ApplyOverride(root, key);
  turn.resolved = EmitYaml(root);
  for (ParameterSettings& parameter : turn.parameters) {
    if (parameter.of_members.empty()) continue;
    parameter.of_members = Values(
        std::from_range, std::span(parameter.of_members).subspan(members.first - whole.Turn().first, members.count));
    parameter.value = parameter.of_members.front();
  }
  return turn;
}

}  // namespace nablacl::run
