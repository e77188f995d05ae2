#pragma once

#include <map>
#include <set>
#include <string>

#include "nablacl/run/settings.hpp"

namespace nablacl::run {

/// The settings that make a run the run it is, by key, in a form that ignores layout. Checkpoints store it, so a later
/// release must give the same text for the same file.
using Identity = std::map<std::string, std::string>;

Identity IdentityOf(const Settings& settings);

/// Throws InputError with each key on which `settings` contradict a checkpoint's identity.
void CheckSameRun(const Settings& settings, const Identity& stored);

/// The value of "fields.NAME.basis", which is absent by default.
std::string BasisText(const FieldSettings& field);

bool IsNameCharacter(char c);

/// Adds each word of an expression that may be a name.
void AddNamesIn(std::string_view text, std::set<std::string>& names);

}  // namespace nablacl::run
