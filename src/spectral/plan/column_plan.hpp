#pragma once

#include "spectral/plan/arguments.hpp"

namespace nablacl::spectral {

/// A round that runs a ColumnProgram: one kernel, with a work-item for each column and part.
struct ColumnPlan {
  std::vector<std::vector<Term>> reads;  ///< the modes that each sweep loads, the parts one after another
  int variables = 0;
  std::size_t columns = 0;
  int group = 1;
};

/// All that a sweep computes.
std::vector<Term> ValuesOf(const ColumnSweep& sweep);

/// Adds what the program needs to `arguments`.
ColumnPlan PlanColumns(const RoundContext& context, KernelArguments& arguments);

}  // namespace nablacl::spectral
