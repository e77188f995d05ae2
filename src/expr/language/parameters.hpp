#pragma once

#include "expr/graph/graph.hpp"

namespace nablacl::expr {

/// Sets one of the user's parameters among `values`. Throws InputError if there is none of that name, or if it cannot
/// take the value.
void SetParameter(const Graph& graph, const std::string& name, Complex value, Values& values);

}  // namespace nablacl::expr
