#pragma once

#include <map>

#include "nablacl/io/provenance.hpp"
#include "nablacl/run/settings.hpp"

namespace nablacl::run {

/// Gives `folder` the output that one run of all members would have left, from the folders of its finished `turns`.
/// Their series and pictures are moved, so a restart joins only what it has added. After a kill it can be done again.
/// Returns when each stopped member was stopped.
std::map<std::size_t, double> JoinTurns(const Settings& settings, const io::Provenance& provenance,
                                        const io::Path& folder, const std::vector<io::Path>& turns);

}  // namespace nablacl::run
