#pragma once

#include "spectral/columns/boundary_problem.hpp"

namespace nablacl::spectral {

/// (plain + second·∂²) u + ∇p = r with ∇·u = 0, as part of a BoundaryProblem.
///
/// The pressure drops out of the equations for the velocity w across the walls and for the vorticity about that axis
/// (Kim, Moin and Moser 1987), and continuity gives the other components from those two. The equation for w is of
/// fourth order. It is solved together with ψ = second·∇²w, which keeps it well posed however small `second` is. In the
/// column of the mean, ψ and the vorticity stand for the mean flow along x and y.
class SolenoidalFlow {
 public:
  /// Adds its unknowns to `problem`. `room` has a field for each axis, which the solve may overwrite.
  SolenoidalFlow(BoundaryProblem& problem, const Term& plain, const Term& second, std::vector<FieldRef> room);

  /// For factor·∂ᵒʳᵈᵉʳ of the component along `axis`.
  std::vector<BoundaryProblem::Probe> Probes(int axis, int order, BoundaryProblem::Place place,
                                             const Term& factor) const;
  /// The row that a force along `axis` acts on in the column of the mean.
  int MeanRow(int axis) const { return axis == 0 ? psi_ : psi_ + 2; }

  /// On the way down: the sources of its rows, given r.
  std::vector<Term> Sources(ColumnWriter& column, const std::vector<Term>& r) const;
  /// On the way up, with all unknowns of the problem.
  void Keep(ColumnWriter& column, const std::vector<Term>& x) const;
  /// In one more sweep down: the components of u.
  std::vector<Term> Velocity(ColumnWriter& column) const;

 private:
  /// What ∂w, the vorticity and ψ give to a component along the walls.
  std::array<Term, 3> Factors(int axis) const;
  int Across() const { return static_cast<int>(room_.size()) - 1; }

  expr::Graph& graph_;
  Term second_, k2_;
  int psi_;  // w and the vorticity follow
  std::vector<FieldRef> room_;
};

}  // namespace nablacl::spectral
