#pragma once

#include <string>
#include <vector>

#include "spectral/plan/pass_plan.hpp"

namespace nablacl::spectral {

/// For people: a line on the round, and then an indented one for each pass, with its fields and its shape.
std::vector<std::string> DescribeRound(const RoundContext& context, const PassPlan& plan);

}  // namespace nablacl::spectral
