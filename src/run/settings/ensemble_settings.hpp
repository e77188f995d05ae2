#pragma once

#include "run/settings/section.hpp"

namespace nablacl::run {

/// Reads `ensemble` into `settings`, and returns the parameters that it lists, with their values for Settings::Turn().
std::vector<ParameterSettings> ReadEnsemble(const Section& top, Settings& settings);

/// The settings of one turn, for some of the members of `whole`.
Settings ForTurn(const Settings& whole, Slab members);

}  // namespace nablacl::run
