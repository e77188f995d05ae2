#pragma once

#include <array>
#include <functional>
#include <memory>
#include <vector>

#include "fft/plan/schedule.hpp"

namespace nablacl::fft {

/// The schedules of both directions with their kernels built. One thread at a time may run it.
class Route {
 public:
  /// The parts of the workspace start where any device allows a sub-buffer.
  static constexpr std::size_t kAlignment = 4096;

  /// Throws a Refusal if the provider cannot do its part.
  Route(const OpenclBackend& backend, const FftSpec& spec, const Provider& provider, bool pack_signal);

  void Run(Chain& chain, Side from, const ArrayLocation& input, const ArrayLocation& output, cl_mem workspace) const;

  std::size_t WorkspaceBytes(Side from) const { return workspace_bytes_[from]; }
  /// The part of that which holds a copy of the array, in the direction that needs more.
  std::size_t ArrayBytes() const { return array_bytes_; }
  /// Whether the caller's real signal must be aligned like a complex array.
  bool ReadsRealsInPairs() const { return reads_reals_in_pairs_; }
  /// Each once, in the order of first use.
  const std::vector<std::shared_ptr<const Transform>>& Transforms() const { return transforms_; }

 private:
  using Action = std::function<void(Chain&, const ArrayLocation& from, const ArrayLocation& to, cl_mem workspace)>;
  struct BuiltStep {
    Place from;
    Place to;
    Action action;
  };

  Action BuildPass(const std::shared_ptr<const Transform>& transform, const PassStep& pass, Side from,
                   std::size_t packed_bytes);

  std::vector<std::shared_ptr<const Transform>> transforms_;
  std::array<std::vector<BuiltStep>, 2> steps_;
  std::array<std::size_t, 2> workspace_bytes_ = {0, 0};
  std::size_t array_bytes_ = 0;
  bool reads_reals_in_pairs_ = false;
};

}  // namespace nablacl::fft
