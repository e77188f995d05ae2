#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "nablacl/run/settings.hpp"

namespace nablacl::run {

/// The settings that make a run the run it is, by key, in a form that ignores layout. Checkpoints store it, so a later
/// release must give the same text for the same file.
using Identity = std::map<std::string, std::string>;

Identity IdentityOf(const Settings& settings);

/// The settings that choose the sizes of the steps.
Identity StepControlOf(const Settings& settings);

/// What a series holds at one time, in one line.
std::string ContentOf(const SeriesSettings& series);

/// All that decides what a run writes and when, but for its end. Two runs that agree on it write the same output, to
/// rounding, for as long as both last.
Identity CourseOf(const Settings& settings);

/// The definitions and parameters that the formulas use, directly or through definitions.
Identity UsedBy(const Settings& settings, const std::vector<Formula>& formulas);

/// For each key on which the two differ: "parameters.nu is 0.03, but was 0.02".
std::map<std::string, std::string> Differences(const Identity& now, const Identity& before);

/// Empty if the text is not a valid run file.
std::optional<Settings> TryParseSettings(std::string_view text);

/// The value of "fields.NAME.basis", which is absent by default.
std::string BasisText(const FieldSettings& field);

}  // namespace nablacl::run
