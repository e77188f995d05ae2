#include "run/identity.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "nablacl/io/provenance.hpp"

namespace nablacl::run {
namespace {

std::string WithoutBlanks(std::string text) {
  std::erase_if(text, [](unsigned char c) { return c <= ' '; });
  return text;
}

std::string TextOf(const Formula& formula) {
  std::string text;
  for (const SourceText& part : formula.parts) text.append(text.empty() ? "" : ",").append(WithoutBlanks(part.text));
  return formula.is_list ? '[' + text + ']' : text;
}

template <class Value>
std::string AlongAxes(int axes, const Value& value) {
  std::string text;
  for (int axis = 0; axis < axes; ++axis) text += fmt::format("{}{}", axis == 0 ? "" : ",", value(axis));
  return '[' + text + ']';
}

void AddGrid(const Settings& settings, Identity& identity) {
  const Grid& grid = settings.grid;
  const int axes = grid.Dimensions();
  identity["grid.points"] = AlongAxes(axes, [&](int axis) { return grid.Points(axis); });
  identity["grid.length"] = AlongAxes(axes, [&](int axis) { return grid.Length(axis); });
  identity["grid.origin"] = AlongAxes(axes, [&](int axis) { return grid.Origin(axis); });
  identity["grid.basis"] = AlongAxes(axes, [&](int axis) { return io::BasisName(grid.BasisOf(axis)); });
  if (settings.dealias_degree) identity["grid.dealias"] = fmt::to_string(2 / (*settings.dealias_degree + 1));
}

/// Only the definitions and parameters that `used` leads to: the others may serve `time.end` or a new picture.
void AddUsedNames(const Settings& settings, std::set<std::string> used, Identity& identity) {
  std::map<std::string, const Formula*> definitions;
  for (const Formula& definition : settings.definitions) definitions[definition.name.text] = &definition;
  for (std::set<std::string> waiting = used; !waiting.empty();) {
    const std::string name = waiting.extract(waiting.begin()).value();
    used.insert(name);
    if (const auto found = definitions.extract(name)) {
      AddNamesIn(identity["definitions." + name] = TextOf(*found.mapped()), waiting);
    }
  }
  for (const auto& [name, value] : settings.parameters) {
    if (!used.contains(name.text)) continue;
    identity["parameters." + name.text] =
        value.imag() == 0 ? fmt::to_string(value.real()) : fmt::format("{}{:+}*i", value.real(), value.imag());
  }
}

}  // namespace

bool IsNameCharacter(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
}

void AddNamesIn(std::string_view text, std::set<std::string>& names) {
  for (auto word = text.begin(); (word = std::find_if(word, text.end(), IsNameCharacter)) != text.end();) {
    const auto end = std::find_if_not(word, text.end(), IsNameCharacter);
    names.emplace(word, end);
    word = end;
  }
}

std::string BasisText(const FieldSettings& field) {
  std::string text;
  for (const std::vector<Basis>& bases : field.basis) {
    text += AlongAxes(static_cast<int>(bases.size()), [&](int axis) { return io::BasisName(bases[axis]); });
  }
  return text;
}

Identity IdentityOf(const Settings& settings) {
  Identity identity = {{"precision", std::string(NameOf(settings.precision))}};
  AddGrid(settings, identity);
  if (settings.time) identity["time.stepper"] = settings.time->stepper;

  std::set<std::string> used;
  for (const FieldSettings& field : settings.fields) {
    const std::string key = "fields." + field.initial.name.text;
    if (field.file) {
      // Without the folder, which changes when a run moves to another machine.
      for (const io::Path& path : field.file->paths) identity[key + ".file"] += WithoutBlanks(path.filename()) + ';';
      if (field.file->dataset) identity[key + ".dataset"] = WithoutBlanks(*field.file->dataset);
    } else {
      AddNamesIn(identity[key] = TextOf(field.initial), used);
    }
    if (field.complex) identity[key + ".complex"] = "true";
    if (!field.basis.empty()) identity[key + ".basis"] = BasisText(field);
  }
  for (const Formula& equation : settings.equations) {
    AddNamesIn(identity["equations." + equation.name.text] = TextOf(equation), used);
  }
  for (const Formula& value : settings.diagnostics) {
    AddNamesIn(TextOf(value), used);
    identity["diagnostics.values"] += fmt::format("{}:{};", value.name.text, TextOf(value));
  }
  AddUsedNames(settings, used, identity);
  return identity;
}

void CheckSameRun(const Settings& settings, const Identity& stored) {
  const Identity wanted = IdentityOf(settings);
  Identity both = wanted;
  both.insert(stored.begin(), stored.end());
  std::string differences;
  for (const auto& entry : both) {
    const std::string& key = entry.first;
    const auto in = [&](const Identity& identity) { return identity.contains(key) ? identity.at(key) : "not set"; };
    if (in(wanted) == in(stored)) continue;
    differences += fmt::format("\n  {} is {}, but was {}", key, in(wanted), in(stored));
  }
  if (differences.empty()) return;
  throw InputError(fmt::format(
      "{} contradicts the checkpoint:{}\nThe settings.yaml in the run's folder has the settings to continue "
      "with. To go on with others, start a new run with that folder as each field's 'file'.",
      settings.file.native(), differences));
}

}  // namespace nablacl::run
