#pragma once

#include "solve/steppers/stage_writer.hpp"

// rk4, ifrk4 and etdrk4 differ only in their coefficients.
namespace nablacl::solve {

/// A fourth-order scheme with stages at 0, ½, ½ and 1. Each k is dt times a slope:
///
///     k₁ at u
///     k₂ at u₂ = half·u + a21·k₁
///     k₃ at u₃ = half·u + a32·k₂
///     k₄ at u₄ = whole·u + a41·k₁ + a43·k₃
///     u ← whole·u + b1·k₁ + b23·(k₂ + k₃) + b4·k₄
struct Tableau {
  LinearOperator half, whole;
  LinearOperator a21, a32, a41, a43;
  LinearOperator b1, b23, b4;
  /// b1/a21, if that has no pole and a41 is 0. Then u₂ can be kept in place of k₁.
  std::optional<LinearOperator> b1_over_a21;
  /// What puts the slopes at 0, ½ and 1 in terms of their effect on the result; 1 without a linear part.
  std::array<LinearOperator, 3> effect;
  /// The part of L·dt that is in the slopes: all of it or none.
  LinearOperator in_slopes;
};

/// Writes the stages so that only two copies of the state are stored.
void WriteInTwoCopies(StageWriter& step, const Tableau& tableau);

/// What the four slopes show of the error.
struct SlopeDifferences {
  StateVector early, late;  ///< the slope's change over each half of the step
  StateVector response;     ///< between the two slopes at the midpoint, whose inputs differ by early / 2
  StateVector miss;         ///< of the last stage's input, against the result
};

/// Writes the stages so that the last still has all four slopes. It leaves the state before the step in copy 1. Copies
/// 2 to 4 hold the slopes, and are free after the last stage.
SlopeDifferences WriteKeepingSlopes(StageWriter& step, const Tableau& tableau);

}  // namespace nablacl::solve
