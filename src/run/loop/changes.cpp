#include "run/loop/changes.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "run/settings/identity.hpp"

namespace nablacl::run {
namespace {

bool Evolves(const Settings& settings, const FieldSettings& field) {
  return std::ranges::any_of(settings.equations,
                             [&](const Formula& equation) { return equation.name.text == field.initial.name.text; });
}

/// The parameters and definitions in the equations and in their conditions.
Identity UsedByEquations(const Settings& settings) {
  std::vector<Formula> formulas = settings.equations;
  for (const ConditionSettings& condition : settings.walls) formulas.push_back({.parts = {condition.equation}});
  return UsedBy(settings, formulas);
}

/// Empty if a restart can change `key`. Otherwise what to add to the refusal, which may be nothing.
std::optional<std::string> Obstacle(const Settings& settings, const std::string& key, bool started) {
  const bool is_parameter = key.starts_with("parameters.");
  if (!is_parameter && !key.starts_with("definitions.") && key != "diagnostics.values") return "";
  const bool in_equations = UsedByEquations(settings).contains(key);
  if (!is_parameter && in_equations) return "";
  for (const FieldSettings& field : settings.fields) {
    if (!UsedBy(settings, {field.initial}).contains(key)) continue;
    if (!is_parameter) return "";
    // The fields come from the checkpoint, so the new value would silently miss them.
    if (started && (!Evolves(settings, field) || !in_equations))
      return fmt::format("; it sets the initial '{}', which a restart does not compute again", field.initial.name.text);
  }
  return std::nullopt;
}

}  // namespace

Changes CheckChanges(const Settings& settings, const io::CheckpointHeader& checkpoint, bool allowed) {
  Changes changes;
  bool are_possible = true;
  for (const auto& [key, difference] : Differences(IdentityOf(settings), checkpoint.identity)) {
    const std::optional<std::string> obstacle = Obstacle(settings, key, checkpoint.started);
    are_possible = are_possible && !obstacle;
    changes.lines.push_back(difference + obstacle.value_or(""));
    changes.alter_equations = changes.alter_equations || UsedByEquations(settings).contains(key);
  }
  if (changes.lines.empty() || (allowed && are_possible)) return changes;
  throw InputError(fmt::format(
      "{} contradicts the checkpoint:\n  {}\nThe settings.yaml in the run's folder has the settings that it last ran "
      "with. {}",
      settings.file.native(), fmt::join(changes.lines, "\n  "),
      are_possible ? fmt::format("To change them from t = {:g} on, add --allow-changes.", checkpoint.clock.time)
                   : "--allow-changes covers only the equations' parameters and the diagnostics. To change more, start "
                     "a new run with that folder as each field's 'file'."));
}

}  // namespace nablacl::run
