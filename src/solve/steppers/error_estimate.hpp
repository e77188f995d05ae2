#pragma once

#include "solve/steppers/four_stages.hpp"

// The ways to learn the error of a step. Each completes a scheme, with the state copies that it needs.
namespace nablacl::solve {

/// Judges a step of four stages by the differences of its slopes.
/// `whole` is exp(L·dt).
Estimate SlopeEstimate(const System& system, Scheme& scheme, const SlopeDifferences& differences,
                       const LinearOperator& whole);

/// For stages that leave in state copy 1 how far the result lies from that of a scheme of one order less.
Estimate EmbeddedEstimate(const System& system, Scheme& scheme);

/// For a scheme that makes no error.
Estimate ZeroEstimate(const System& system, Scheme& scheme);

/// Suits any one-step scheme, at the cost of three steps.
Estimate DoublingEstimate(const System& system, Scheme& scheme);

}  // namespace nablacl::solve
