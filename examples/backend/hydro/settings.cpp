#include "settings.hpp"

#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <nablacl/core/text.hpp>
#include <set>

namespace hydro {
namespace {

[[noreturn]] void Refuse(const YAML::Node& node, const std::string& fault) {
  throw YAML::Exception(node.Mark(), fault);
}

YAML::Node WithKeys(const YAML::Node& map, const std::vector<std::string>& keys) {
  if (!map.IsMap()) Refuse(map, "expected lines of 'key: value', such as '" + keys.front() + ": ...'");
  std::set<std::string> seen;
  for (const auto& entry : map) {
    const std::string key = entry.first.Scalar();
    if (std::ranges::count(keys, key) == 0)
      Refuse(entry.first, "unknown key '" + key + "'; " + nablacl::SuggestName(key, keys));
    if (!seen.insert(key).second) Refuse(entry.first, "'" + key + "' is given twice");
  }
  return map;
}

YAML::Node Required(const YAML::Node& map, const std::string& key) {
  if (!map[key]) Refuse(map, "'" + key + "' is missing");
  return map[key];
}

template <class Number>
Number Positive(const YAML::Node& node, double most = 1e9) {
  Number value{};
  if (!YAML::convert<Number>::decode(node, value) || !(value > 0 && value <= most)) {
    Refuse(node, std::string("expected a positive ") + (std::is_integral_v<Number> ? "whole " : "") + "number up to " +
                     std::to_string(std::lround(most)) + ", not '" + node.Scalar() + "'");
  }
  return value;
}

template <class Number, std::size_t kLength>
std::array<Number, kLength> PositiveList(const YAML::Node& node, double most = 1e9) {
  if (!node.IsSequence() || node.size() != kLength)
    Refuse(node, "expected a list of " + std::to_string(kLength) + " numbers");
  std::array<Number, kLength> values{};
  for (std::size_t i = 0; i < kLength; ++i) values[i] = Positive<Number>(node[i], most);
  return values;
}

std::string Choice(const YAML::Node& node, const std::vector<std::string>& choices) {
  std::string word = nablacl::Lowercase(node.Scalar());
  if (std::ranges::count(choices, word) == 0)
    Refuse(node, "unknown value '" + word + "'; " + nablacl::SuggestName(word, choices));
  return word;
}

EquationOfState ReadEquationOfState(const YAML::Node& node) {
  if (!node.IsSequence()) {
    Choice(node, {"conformal"});
    return EquationOfState::Conformal();
  }
  std::vector<std::array<double, 2>> rows;
  for (const YAML::Node& row : node) rows.push_back(PositiveList<double, 2>(row));
  try {
    return EquationOfState(rows);
  } catch (const nablacl::InputError& error) {
    Refuse(node, error.what());
  }
}

void ReadFlow(const YAML::Node& node, Settings& settings) {
  WithKeys(node, {"flow", "energy_density", "q", "width"});
  const std::string name = Choice(Required(node, "flow"), {"bjorken", "gubser", "fireball"});
  const auto e0 = Positive<double>(Required(node, "energy_density"));
  settings.flow_is_exact = name == "bjorken" || (name == "gubser" && settings.equation_of_state.IsConformal());
  settings.flow = name == "bjorken"  ? BjorkenFlow(settings.equation_of_state, settings.start, e0)
                  : name == "gubser" ? GubserFlow(Positive<double>(Required(node, "q")), settings.start, e0)
                                     : Fireball(PositiveList<double, 3>(Required(node, "width")), e0);
}

Settings Parse(const YAML::Node& root) {
  WithKeys(root, {"grid", "equation_of_state", "initial", "time", "device", "precision"});
  Settings settings;
  settings.device = root["device"] ? root["device"].Scalar() : "auto";
  settings.single_precision = root["precision"] && Choice(root["precision"], {"single", "double"}) == "single";

  const YAML::Node grid = WithKeys(Required(root, "grid"), {"points", "spacing"});
  settings.grid = {PositiveList<int, 3>(Required(grid, "points"), 32768),
                   PositiveList<double, 3>(Required(grid, "spacing"))};

  const YAML::Node time = WithKeys(Required(root, "time"), {"start", "end", "every", "courant"});
  settings.start = Positive<double>(Required(time, "start"));
  settings.end = Positive<double>(Required(time, "end"));
  if (settings.end <= settings.start) Refuse(time["end"], "the end must come after the start");
  settings.every = time["every"] ? Positive<double>(time["every"]) : settings.end - settings.start;
  settings.courant = time["courant"] ? Positive<double>(time["courant"], 1) : 0.2;

  settings.equation_of_state = ReadEquationOfState(Required(root, "equation_of_state"));
  ReadFlow(Required(root, "initial"), settings);
  return settings;
}

}  // namespace

Settings ReadSettings(const std::string& file) {
  if (!std::filesystem::is_regular_file(file)) throw nablacl::InputError(file + ": no such file");
  try {
    return Parse(YAML::LoadFile(file));
  } catch (const YAML::Exception& error) {
    const char* hint = dynamic_cast<const YAML::ParserException*>(&error)
                           ? "; look for a tab, a non-breaking space or stray text here or just above"
                           : "";
    throw nablacl::InputError(file + ':' + std::to_string(std::max(error.mark.line, 0) + 1) + ": " + error.msg + hint);
  }
}

}  // namespace hydro
