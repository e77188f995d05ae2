#pragma once

#include <string>
#include <vector>

#include "nablacl/io/checkpoint.hpp"
#include "nablacl/run/settings.hpp"

namespace nablacl::run {

/// How a restart's parameters and diagnostics differ from those of its checkpoint.
struct Changes {
  std::vector<std::string> lines;  ///< "parameters.nu is 0.03, but was 0.02"
  bool alter_equations = false;
};

/// Throws InputError with each difference that no restart can make and, unless `allowed`, with each that it could.
Changes CheckChanges(const Settings& settings, const io::CheckpointHeader& checkpoint, bool allowed);

}  // namespace nablacl::run
