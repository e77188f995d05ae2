#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "fft/plan/operands.hpp"
#include "fft/plan/route.hpp"
#include "nablacl/fft/fft_workspace.hpp"

namespace nablacl::fft {

/// What the plans of one specification share. It holds no workspace, so a cached plan costs little memory, and no
/// backend, which owns the cache.
class CompiledPlan {
 public:
  /// From the backend's cache, if it is there.
  static std::shared_ptr<const CompiledPlan> Get(const OpenclBackend& backend, const FftSpec& spec);

  CompiledPlan(const OpenclBackend& backend, const FftSpec& spec);

  void Run(const OpenclBackend& backend, Chain& chain, Side from, const FftBuffer& input, const FftBuffer& output,
           const FftWorkspace& workspace) const;

  const FftSpec& Spec() const { return spec_; }
  const OperandRules& Rules() const { return rules_; }
  const Route& MainRoute() const { return *route_; }
  FftProvider ProviderId() const { return provider_->Id(); }
  const std::string& Version() const { return version_; }
  const std::string& Reason() const { return reason_; }

 private:
  void UseFirstThatServes(const OpenclBackend& backend);
  void Use(const OpenclBackend& backend, const Provider& provider, std::string reason);

  FftSpec spec_;
  OperandRules rules_;
  const Provider* provider_ = nullptr;
  std::string version_;
  std::string reason_;
  std::optional<Route> route_;
  mutable std::optional<Route> unaligned_route_;  // built when a real signal first comes at an odd offset
  mutable std::mutex mutex_;                      // kernels hold their arguments
};

}  // namespace nablacl::fft
