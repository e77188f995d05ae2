#pragma once

#include "cli/arguments.hpp"
#include "nablacl/parallel/communicator.hpp"

namespace nablacl::cli {

/// Only rank 0 prints. Throws what the library throws.
ExitStatus Execute(const Arguments& arguments, const Communicator& ranks);

}  // namespace nablacl::cli
