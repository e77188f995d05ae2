#include "run/settings/identity.hpp"

#include <fmt/format.h>

#include <algorithm>

#include <xxhash.h>
#include <span>
#include "expr/language/spelling.hpp"
#include "nablacl/io/provenance.hpp"

namespace nablacl::run {
namespace {

using expr::AddNamesIn;

std::string WithoutBlanks(std::string text) {
  std::erase_if(text, [](unsigned char c) { return c <= ' '; });
  return text;
}

std::string TextOf(const Formula& formula) {
  std::string text;
  for (const SourceText& part : formula.parts) {
    text.append(text.empty() ? "" : ",").append(WithoutBlanks(expr::PlainSpelling(part.text)));
  }
  if (formula.columns > 0) return fmt::format("[{}] in rows of {}", text, formula.columns);
  return formula.is_list ? '[' + text + ']' : text;
}

std::string TextOf(std::complex<double> value) {
  return value.imag() == 0 ? fmt::to_string(value.real()) : fmt::format("{}{:+}*i", value.real(), value.imag());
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
  const auto share = [](std::optional<double> degree) { return degree ? fmt::to_string(2 / (*degree + 1)) : "auto"; };
  if (settings.dealias_degree) identity["grid.dealias"] = share(settings.dealias_degree);
  if (!settings.dealias_by_axis.empty())
    identity["grid.dealias"] = AlongAxes(axes, [&](int axis) { return share(settings.dealias_by_axis[axis]); });
  if (settings.truncation == Truncation::kSphereWithShifts) identity["grid.dealias"] = "shifts";
  if (settings.truncation == Truncation::kSphere) identity["grid.truncation"] = "sphere";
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
  for (const auto& [name, value, of_members, is_complex] : settings.parameters) {
    if (!used.contains(name.text)) continue;
    std::string& text = identity["parameters." + name.text] = TextOf(value);
    if (of_members.empty()) continue;
    // A digest stands for those in between.
    text += fmt::format(" to {} ({:08x})", TextOf(of_members.back()),
                        XXH32(of_members.data(), std::span(of_members).size_bytes(), 0));
  }
}

void AddFile(const FieldFile& file, const std::string& key, Identity& identity) {
  // Without the folder, which changes when a run moves to another machine.
  for (const io::Path& path : file.paths) identity[key + ".file"] += WithoutBlanks(path.filename()) + ';';
  if (file.dataset) identity[key + ".dataset"] = WithoutBlanks(*file.dataset);
  for (const std::string& axis : file.axes) identity[key + ".axes"] += axis + ';';
  if (file.time) identity[key + ".time"] = fmt::to_string(*file.time);
  if (file.member) identity[key + ".member"] = fmt::to_string(*file.member);
}

}  // namespace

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
  if (const auto [first, count] = settings.Turn(); settings.ensemble)
    identity["ensemble.members"] = fmt::format("{} to {}", first, first + count - 1);
  if (settings.time) identity["time.stepper"] = settings.time->stepper;

  std::set<std::string> used;
  for (const FieldSettings& field : settings.fields) {
    const std::string key = "fields." + field.initial.name.text;
    if (field.file) {
      AddFile(*field.file, key, identity);
    } else {
      AddNamesIn(identity[key] = TextOf(field.initial), used);
    }
    if (field.uniform) identity[key + ".uniform"] = "true";
    if (field.complex) identity[key + ".complex"] = "true";
    if (!field.basis.empty()) identity[key + ".basis"] = BasisText(field);
  }
  for (const Formula& equation : settings.equations) {
    AddNamesIn(identity["equations." + equation.name.text] = TextOf(equation), used);
  }
  for (const auto& [wall, equation] : settings.walls) {
    const char* const key = wall == Wall::kLower ? "walls.lower" : wall == Wall::kUpper ? "walls.upper" : "walls.flux";
    AddNamesIn(identity[key] += TextOf({.parts = {equation}}) + ';', used);
  }
  for (const Formula& value : settings.diagnostics) {
    AddNamesIn(TextOf(value), used);
    identity["diagnostics.values"] += fmt::format("{}:{};", value.name.text, TextOf(value));
  }
  AddUsedNames(settings, used, identity);
  return identity;
}

Identity UsedBy(const Settings& settings, const std::vector<Formula>& formulas) {
  std::set<std::string> used;
  for (const Formula& formula : formulas) AddNamesIn(TextOf(formula), used);
  Identity identity;
  AddUsedNames(settings, used, identity);
  return identity;
}

Identity StepControlOf(const Settings& settings) {
  if (!settings.time) return {};
  const TimeSettings& time = *settings.time;
  Identity control = time.velocity ? UsedBy(settings, {*time.velocity}) : Identity();
  if (time.velocity) control["time.velocity"] = TextOf(*time.velocity);
  if (!time.exact_coupling) control["time.coupling"] = "explicit";
  if (time.step) control["time.step"] = fmt::to_string(*time.step);
  if (time.cfl) control["time.cfl"] = fmt::to_string(*time.cfl);
  if (time.tolerance) control["time.tolerance"] = fmt::to_string(*time.tolerance);
  return control;
}

std::string ContentOf(const SeriesSettings& series) {
  const io::Region& region = series.region;
  std::string text = fmt::format("{};{};{};{};{};{};{};{};", static_cast<int>(series.kind), NameOf(series.precision),
                                 series.member, fmt::join(series.along, ","), series.bins, series.averages_members,
                                 series.average_from.value_or(-1), series.sample_every.value_or(0));
  for (int axis = 0; axis < 3; ++axis) text += fmt::format("{}+{};", region.Start(axis), region.Extent(axis));
  if (series.range) text += fmt::format("{};", fmt::join(*series.range, ","));
  for (const auto& place : series.probes) text += fmt::format("{};", fmt::join(place, ","));
  for (const Formula& value : series.values) text += fmt::format("{}:{};", value.name.text, TextOf(value));
  return text;
}

Identity CourseOf(const Settings& settings) {
  Identity course = IdentityOf(settings);
  course.merge(StepControlOf(settings));
  if (settings.diagnostics_every) course["diagnostics.every"] = fmt::to_string(*settings.diagnostics_every);
  for (const SeriesSettings& series : settings.output) {
    course.merge(UsedBy(settings, series.values));
    course["output." + series.name] = fmt::format("{};{}", series.every.value_or(0), ContentOf(series));
  }
  return course;
}

std::map<std::string, std::string> Differences(const Identity& now, const Identity& before) {
  Identity both = now;
  both.insert(before.begin(), before.end());
  std::map<std::string, std::string> differences;
  for (const auto& entry : both) {
    const std::string& key = entry.first;
    const auto in = [&](const Identity& identity) { return identity.contains(key) ? identity.at(key) : "not set"; };
    if (in(now) != in(before)) differences[key] = fmt::format("{} is {}, but was {}", key, in(now), in(before));
  }
  return differences;
}

std::optional<Settings> TryParseSettings(std::string_view text) {
  try {
    return ParseSettings(text, "settings.yaml");
  } catch (const InputError&) {
    return std::nullopt;
  }
}

}  // namespace nablacl::run
