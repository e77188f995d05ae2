#pragma once

#include "nablacl/run/settings.hpp"
#include "nablacl/solve/problem.hpp"

namespace nablacl::run {

/// The initial value in `field.file`, at the problem's resolution.
Expr LoadInitialValue(const FieldSettings& field, Problem& problem);

/// How many draws of white noise went into that file, if a run wrote it. The file has been loaded before.
std::int64_t DrawsBehind(const FieldFile& file, Slab turn);

/// Stands for that value when a checkpoint with these arrays will replace it, so that the file need not exist.
Expr UnusedInitialValue(const FieldSettings& field, const Problem& problem,
                        const std::vector<std::string>& stored_names);

}  // namespace nablacl::run
