#pragma once

#include "expr/graph/graph.hpp"

namespace nablacl::expr {

/// Sets one of the user's parameters among `values`. Throws InputError if there is none of that name, or if it cannot
/// take the numbers: one for all members of an ensemble, or one for each.
void SetParameter(const Graph& graph, const std::string& name, std::span<const Complex> numbers, Values& values);

}  // namespace nablacl::expr
