#pragma once

#include "solve/model/system.hpp"

namespace nablacl::solve {

/// The remainders of the system's rates, spelled so that their transforms cost least. They differ by rounding only.
std::vector<Form> CheapestRemainders(const System& system);

}  // namespace nablacl::solve
