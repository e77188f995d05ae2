#pragma once

#include "run/settings/section.hpp"

namespace nablacl::run {

/// Reads `diagnostics`, `output` and `checkpoint`. The rest of `settings` must be complete.
void ReadOutputSettings(const Section& top, Constants& constants, Settings& settings);

}  // namespace nablacl::run
