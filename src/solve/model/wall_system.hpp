#pragma once

#include <optional>

#include "nablacl/solve/problem.hpp"
#include "spectral/lower/form.hpp"

// What is implicit between Chebyshev walls, and under which conditions.
namespace nablacl::solve {

struct System;

/// factor·∂ᵒʳᵈᵉʳ of a stored field, across the walls. The factor may hold the wavenumbers along them.
struct WallTerm {
  int field = 0;
  int order = 0;
  expr::Term factor;
};

/// Stored fields that are solved for together.
struct ImplicitGroup {
  /// The highest derivative of one of its fields in any of the rates.
  int OrderOf(int field) const;

  std::vector<int> fields;
  std::vector<std::vector<WallTerm>> rates;  ///< the implicit terms of each field, all of even order
  bool is_flow = false;                      ///< whether it is a projected vector, whose components have the same terms
};

struct WallCondition {
  Wall wall = Wall::kLower;
  std::vector<WallTerm> terms;
  expr::Term value;  ///< a formula in the other coordinates and the time
};

/// Groups that conditions link, with those conditions.
struct WallPart {
  std::vector<ImplicitGroup> groups;
  std::vector<WallCondition> conditions;
};

/// Takes project(...) out of the components' rates, and returns the stored fields of each vector that had it.
std::vector<std::vector<int>> RemoveProjections(System& system);

/// Moves the implicit terms out of the remainders. Throws ProblemError unless the conditions fit them.
std::vector<WallPart> FindWallParts(System& system, const std::vector<Problem::ConditionInfo>& conditions);

/// If a source of modes is a derivative of an evolving field across the walls, or that field itself: which.
std::optional<WallTerm> AsWallTerm(const expr::Term& source);

}  // namespace nablacl::solve
