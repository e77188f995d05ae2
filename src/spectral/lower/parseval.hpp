#pragma once

#include <optional>

#include "spectral/lower/task.hpp"

namespace nablacl::spectral {

/// 1 for the mode k = 0, else 0.
Term ZeroMode(expr::Graph& graph);

/// The mean of a lowered pointwise term as a sum over modes, if the term is at most quadratic in its transforms.
std::optional<Term> MeanByParseval(Term points);

}  // namespace nablacl::spectral
