#pragma once

#include <optional>

#include "expr/analysis/matrix.hpp"
#include "spectral/columns/column_program.hpp"

namespace nablacl::spectral {

/// Linear equations across the walls, for each column: plain·x + second·∂²x = r, with conditions on x.
///
/// A row with a second derivative is integrated twice. That makes it tridiagonal among the modes of one parity, and
/// leaves two constants free (the quasi-inverse form of the tau method). Elimination runs down from the highest mode,
/// and gives xₙ = Aₙ xₙ₋₂ + bₙ. On the way it sums what each condition makes of x₀ and x₁. A small dense system then
/// gives those, and a sweep up all others. No matrix is kept, so a new step size costs nothing.
struct BoundaryProblem {
  enum class Place { kLower, kUpper, kMean };

  /// factor·∂ᵒʳᵈᵉʳ x[unknown] at a place.
  struct Probe {
    int unknown = 0;
    int order = 0;
    Place place = Place::kLower;
    Term factor;
  };

  /// The sum of the probes has the value that `value` has at mode 0.
  struct Condition {
    std::vector<Probe> probes;
    Term value;
  };

  /// Where `acts` is not 0, one row gets a further source that is constant across the walls, so that the condition
  /// holds.
  struct Force {
    int row = 0;
    Term acts;
    Condition condition;
  };

  /// Unknowns that the equations couple; they are numbered on from those of the block before.
  struct Block {
    expr::TermMatrix plain, second;
    /// The conditions take the place of two equations. By default those are chosen so that what is left over lies next
    /// to the walls. Where this is not 0, they are those of the two highest modes. A problem of fourth order needs that
    /// to be stable: it then equals Galerkin's method (McFadden, Murray and Boisvert 1990).
    std::optional<Term> drops_highest;
  };

  std::vector<Block> blocks;
  std::vector<Condition> conditions;  ///< two for each row with a second derivative
  std::vector<Force> forces;
  /// For each unknown, a field that the solve may overwrite, if there is one.
  std::vector<std::optional<FieldRef>> room;
};

/// Writes the sweeps. `sources` gives each row's r at a mode, on the way down. `finish` gets each x, on the way up.
void WriteSolve(ColumnWriter& column, const BoundaryProblem& problem, const std::function<std::vector<Term>()>& sources,
                const std::function<void(const std::vector<Term>&)>& finish);

}  // namespace nablacl::spectral
