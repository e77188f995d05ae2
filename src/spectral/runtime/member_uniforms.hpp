#pragma once

#include "expr/graph/evaluate.hpp"
#include "nablacl/backend/opencl_backend.hpp"
#include "spectral/plan/arguments.hpp"

namespace nablacl::spectral {

/// The uniform terms of a round that differ between the members of an ensemble, in a buffer with a row for each.
class MemberUniforms {
 public:
  /// `values` must outlive it.
  MemberUniforms(const OpenclBackend& backend, const Setup& setup, const KernelArguments& arguments,
                 const expr::Values& values);

  /// Whether any of these members has yet to run with the round's parameters as they are now, common ones included.
  bool IsOutdated(Slab members);
  /// Brings their rows up to date, for the kernels that are queued from now on.
  void Set(Slab members);

  const DeviceMemory& Memory() const { return memory_; }

 private:
  OpenclBackend backend_;
  Precision precision_;
  const expr::Values* values_;
  std::vector<Term> terms_;
  expr::Evaluator evaluate_;
  expr::ParameterWatch all_parameters_, own_parameters_;
  std::vector<char> has_run_, has_row_;  // for each member
  DeviceMemory memory_;
};

}  // namespace nablacl::spectral
