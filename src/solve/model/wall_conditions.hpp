#pragma once

#include "solve/model/system.hpp"

// From conditions as they are typed to conditions on stored fields. Both functions throw InputError with the cause.
namespace nablacl::solve {

/// One for each component and, if that is complex, one for its conjugate.
std::vector<WallCondition> LowerConditions(const System& system, const std::vector<Problem::ConditionInfo>& typed);

/// That each wall has as many as the equations need, and that they are independent.
void CheckConditions(const System& system, const WallPart& part);

bool Touches(const WallCondition& condition, const ImplicitGroup& group);

}  // namespace nablacl::solve
