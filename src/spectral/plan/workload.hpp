#pragma once

#include <vector>

#include "spectral/plan/round_context.hpp"

namespace nablacl::spectral {

/// What a kernel has to do for some terms, if it takes them in turn and finds each node once.
struct Workload {
  /// For each term, in the order of use, the nodes that the terms before it did not need and that are not computed
  /// from others: modes, values in arrays, results of transforms and reductions, coordinates, wavenumbers, uniforms.
  std::vector<std::vector<Term>> loads;
  std::vector<Term> operations;  ///< the other nodes, of all terms
  int statements = 0;
};

/// The uniforms that a load needs: a wavenumber's unit; a coordinate's spacing and first value; or the lower and upper
/// 16 bits of a seed, which single precision holds exactly.
std::vector<Term> NumbersBehind(const RoundContext& context, const Term& load);

Workload WorkloadOf(const RoundContext& context, const std::vector<Term>& terms);

inline std::vector<Term> LoadsOf(const RoundContext& context, Term term) {
  return WorkloadOf(context, {term}).loads.front();
}

/// `loads` without the round's own forward transforms, which its update has at hand.
std::vector<Term> WithoutOwnForwards(const RoundContext& context, std::vector<Term> loads);

}  // namespace nablacl::spectral
