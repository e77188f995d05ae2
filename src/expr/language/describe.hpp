#pragma once

#include <string>

#include "expr/graph/graph.hpp"

namespace nablacl::expr {

/// A lowered term in the equation language, for people to read, and cut short if it is long. `name_of` names its stored
/// modes and forward transforms.
std::string Describe(Term term, const std::function<std::string(Term)>& name_of);

}  // namespace nablacl::expr
