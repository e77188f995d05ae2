#pragma once

#include "solve/steppers/scheme.hpp"

// The steppers for Chebyshev walls: explicit in N, and implicit in L and in the pressure.
namespace nablacl::solve {

/// The default first.
std::vector<std::string> ImexNames();

/// For one of those names.
Scheme MakeImexScheme(const System& system, const std::string& name, bool with_estimate);

}  // namespace nablacl::solve
