#pragma once

#include <string>
#include <vector>

namespace nablacl::expr {

/// The names that Call knows.
std::vector<std::string> BuiltinFunctionNames();

/// Throws InputError unless `given` is `arity`.
void CheckArity(std::string_view function, std::size_t arity, std::size_t given);

}  // namespace nablacl::expr
