#pragma once

#include "solve/steppers/stage_writer.hpp"

// The ways to learn the error of a step. Each completes a scheme, with the registers that it needs.
namespace nablacl::solve {

/// A fourth-order scheme with stages at 0, ½, ½ and 1, for one mode. Each k is dt times a slope:
/// k₁ at y, k₂ at half·y + a21·k₁, k₃ at half·y + a32·k₂, and k₄ at whole·y + a41·k₁ + a43·k₃.
/// The result is whole·y + b[0]·k₁ + b[1]·(k₂ + k₃) + b[2]·k₄.
struct Tableau {
  Term half, whole;
  Term a21, a32, a41, a43;
  std::array<Term, 3> b;
  /// What puts the slopes at 0, ½ and 1 in terms of their effect on the result; 1 without a linear part.
  std::array<Term, 3> effect;
  bool is_explicit = false;  ///< whether the slopes include the linear part
};

/// Writes the stages so that the last still has all four slopes, and judges the step by their differences.
Estimate WriteWithSlopeEstimate(const System& system, Scheme& scheme, Tableau (*tableau_of)(const StageWriter&));

/// For stages that leave in register 1 how far the result lies from that of a scheme of one order less.
Estimate EmbeddedEstimate(const System& system, Scheme& scheme);

/// For a scheme that makes no error.
Estimate ZeroEstimate(const System& system, Scheme& scheme);

/// Suits any one-step scheme, at the cost of three steps.
Estimate DoublingEstimate(const System& system, Scheme& scheme);

}  // namespace nablacl::solve
