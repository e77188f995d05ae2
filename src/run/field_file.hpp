#pragma once

#include "nablacl/run/settings.hpp"
#include "nablacl/solve/problem.hpp"

namespace nablacl::run {

/// The initial value in `field.file`, at the problem's resolution.
Expr LoadInitialValue(const FieldSettings& field, Problem& problem);

/// Stands for that value when a checkpoint with these arrays will replace it, so that the file need not exist.
Expr UnusedInitialValue(const FieldSettings& field, const Problem& problem,
                        const std::vector<std::string>& stored_names);

}  // namespace nablacl::run
