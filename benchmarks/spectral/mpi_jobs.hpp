#pragma once

#include <functional>
#include <vector>

#include "nablacl/parallel/communicator.hpp"
#include "spectral/baseline.hpp"
#include "spectral/cases.hpp"

// nablacl's side of the table for several ranks, through its public interfaces.
namespace nablacl::benchmark {

/// One rank's part of a job that has been done once. The arrays are as MpiBaseline::RunOn takes and gives them.
struct RankJob {
  Box box;
  std::vector<double> input, result;
  std::function<void()> run;  ///< queues it again
};

/// A step with rk4.
RankJob StartSteps(const OpenclBackend& backend, const Case& spec, const ProblemOptions& options);
/// A real transform to a transposed spectrum, and its inverse.
RankJob StartTransforms(const OpenclBackend& backend, const Communicator& ranks, const Case& spec);

}  // namespace nablacl::benchmark
