#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "nablacl/fft/fft_plan.hpp"

namespace nablacl {

/// A box of points, and the modes that a band has in it: for a plane-wave code, the sphere of one k-point.
struct PrunedFftSpec {
  std::vector<std::size_t> shape;  ///< One to three lengths with no prime factor above 13, the slowest axis first.
  /// In the order of a band's coefficients. Each has an index for each axis of the shape; −1 is the same as length − 1.
  std::vector<std::array<int, 3>> modes;
  /// Whether the bands are real at the points, as at the Γ point. `modes` then holds one of each pair of opposites.
  bool real = false;
  Precision precision = Precision::kDouble;
  std::size_t batch = 1;          ///< The most bands in one call.
  std::size_t band_distance = 0;  ///< In coefficients, from one band to the next. Zero leaves no gap.
};

/// Transforms between bands of coefficients c(G) and their values ψ(r) = Σ c(G) exp(iG·r) at the points of a box. Lines
/// that hold no mode are never transformed. Calls check their buffers, enqueue and return; each kind of call compiles
/// its kernels when it is first made. Plans that differ only in their modes compile the same kernels.
class PrunedFftPlan {
 public:
  PrunedFftPlan(const OpenclBackend& backend, const PrunedFftSpec& spec, const FftWorkspace& workspace = {});

  // Declared so that a move copies, and no handle is ever empty.
  PrunedFftPlan(const PrunedFftPlan&) = default;
  PrunedFftPlan& operator=(const PrunedFftPlan&) = default;

  /// `boxes` holds a dense box for each band, real if the plan is.
  void ToPoints(const FftBuffer& coefficients, const FftBuffer& boxes, std::size_t bands,
                const FftCall& call = {}) const;
  /// The reverse, which divides by the number of points and drops all other modes.
  void ToModes(const FftBuffer& boxes, const FftBuffer& coefficients, std::size_t bands,
               const FftCall& call = {}) const;

  /// The coefficients of V(r) ψ(r), for one real box V. `output` may be `input`. The boxes of ψ are never stored.
  void ApplyPotential(const FftBuffer& potential, const FftBuffer& input, const FftBuffer& output, std::size_t bands,
                      const FftCall& call = {}) const;
  /// Adds Σ weight |ψ(r)|² to a real box, over as many bands as there are weights. The sum is the same in every run.
  void AddDensity(std::span<const double> weights, const FftBuffer& coefficients, const FftBuffer& density,
                  const FftCall& call = {}) const;

  /// The most that a call takes.
  std::size_t WorkspaceBytes() const;

 private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace nablacl
