#pragma once

#include "spectral/lower/task.hpp"

namespace nablacl::spectral {

/// Takes the jobs on Chebyshev columns out of a task, and returns the tasks that have to run before it, in order. Those
/// leave the jobs' results in FieldRef::kColumns, where the task then reads them.
std::vector<Task> ExtractColumnJobs(Task& task, const Band& band);

}  // namespace nablacl::spectral
