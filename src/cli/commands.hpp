#pragma once

#include "cli/arguments.hpp"

namespace nablacl::cli {

/// Throws what the library throws.
ExitStatus Execute(const Arguments& arguments);

}  // namespace nablacl::cli
