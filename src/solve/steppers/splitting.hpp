#pragma once

#include "solve/linear/linear_operator.hpp"
#include "solve/steppers/scheme.hpp"

namespace nablacl::solve {

/// One step of Strang splitting, for z = L·dt. Throws ProblemError if an equation does not have its form.
void WriteStrang(const System& system, const LinearOperator& z, Scheme& scheme);

}  // namespace nablacl::solve
