#pragma once

#include <memory>
#include <string>
#include <vector>

#include <span>
#include "expr/graph/evaluate.hpp"
#include "nablacl/solve/problem.hpp"
#include "nablacl/solve/stepping.hpp"
#include "solve/model/coupled_blocks.hpp"
#include "solve/model/roster.hpp"
#include "solve/model/wall_system.hpp"
#include "spectral/lower/lowering.hpp"
#include "spectral/plan/setup.hpp"

namespace nablacl::solve {

using expr::Term;
using spectral::Form;

using Part = ProblemError::Part;

/// Runs `action`, and blames any InputError that has no place yet on `place`.
template <class Action>
auto Concerning(const ProblemError::Place& place, const Action& action) {
  try {
    return action();
  } catch (const ProblemError&) {
    throw;
  } catch (const OutOfMemoryError&) {
    throw;
  } catch (const InputError& error) {
    throw ProblemError(place, error.what());
  }
}

/// A rate as L·u + N for one stored field: L is constant in time, and N holds all else. `linear` is the diagonal of L;
/// the system's blocks have the rest.
struct RateParts {
  Form Whole(Term own_modes) const;

  Term linear;
  Form remainder;
};

/// The terms of a symbol that do not change with time, and those that do.
std::pair<Term, Term> SeparateSteady(Term symbol);

/// The arrays that hold a vector field, or its conjugate, along the grid's axes.
struct StoredVector {
  std::size_t owner = 0;
  std::size_t first_component = 0;
  std::vector<int> stored;
};

/// A Problem as lists of scalar components, with its engine and kept modes chosen.
struct System {
  struct Component {
    Term field;
    Term initial;  ///< in terms of coordinates and samples, not of other fields
    Term rate;     ///< if it evolves
    int stored = 0;
    std::size_t owner = 0;  ///< the index of its field
  };

  /// Only with `stepping` does the linear part couple fields.
  System(const Problem& problem, const std::optional<Stepping>& stepping);

  /// For values of the state in state copy 0.
  spectral::Lowering MakeLowering() const { return {*graph, setup.state, setup.precision, fields}; }
  /// For values within a step, which read the evolving fields from the stage's input.
  spectral::Lowering MakeStageLowering() const {
    return {*graph, setup.state, setup.precision, fields, spectral::FieldRef::kInput, Step()};
  }
  /// For each stored field, in order, the modes of `terms`, which are given for the first components. Errors are
  /// blamed on that `part` of a field.
  std::vector<Form> StoredModes(spectral::Lowering lowering, const std::vector<Term>& terms, Part part) const;
  /// As the user wrote them, for the evolving components.
  std::vector<Term> Rates() const;
  /// Whether `holds` is true of a source and its symbol in the remainder of some rate.
  bool HasTerm(const std::function<bool(Term, Term)>& holds) const;
  Term Step() const { return graph->ClockParameter("dt"); }
  /// Gives a clock parameter, such as the time, its value for the next launches.
  void Set(Term parameter, double value) const { values->Set(parameter->tag, value); }
  /// The same for a Graph::MemberParameter, with a value for each member.
  void Set(const Term& parameter, std::span<const double> each) const { values->Set(parameter->tag, each); }
  expr::Evaluator EvaluatorOf(const std::vector<Term>& terms) const { return {terms, *values}; }
  /// The index of the field that a stored array belongs to.
  std::size_t OwnerOf(int stored) const;
  const std::string& NameOf(const Component& component) const { return infos[component.owner].name; }
  double LeastDealiasDegree() const {
    return *std::min_element(dealiasing.begin(), dealiasing.begin() + graph->grid.Dimensions());
  }
  /// With the components below the diagonal of each symmetric tensor replaced by those above.
  Term InStoredComponents(const Term& term) const;
  /// The spacing of the precision's numbers at 1.
  double Epsilon() const;

  /// One run counts as one member.
  std::size_t Members() const { return setup.members; }
  /// Calls `visit(member)` for each that has not been stopped, with its parameters in hand.
  template <class Visit>
  void ForLiveMembers(const Visit& visit) const {
    values->ForMembers([&](std::size_t member) {
      if (roster->IsLive(member)) visit(member);
    });
  }
  /// One member's part of what all have given in turn.
  template <class Each>
  std::span<const Each> PartOf(const std::vector<Each>& all, std::size_t member) const {
    return std::span(all).subspan(member * (all.size() / Members()), all.size() / Members());
  }

  std::shared_ptr<expr::Graph> graph;
  std::unique_ptr<Roster> roster;
  std::unique_ptr<expr::Values> values;  ///< this simulation's own: its time, its step and the like
  std::vector<Problem::FieldInfo> infos;
  std::vector<std::string> remarks;
  spectral::Degrees dealiasing;
  spectral::Setup setup;
  std::vector<Component> components;  ///< those that evolve come first
  std::size_t evolving = 0;
  spectral::StateFields fields;
  std::vector<RateParts> rates;  ///< for each evolving stored field, lowered
  std::vector<Form> remainders;  ///< those of `rates`, as the stages compute them
  Truncation truncation;
  expr::TermMap<Term> twins;  ///< for each component that is not stored, the one that equals it
  std::vector<CoupledBlock> blocks;
  // Between Chebyshev walls, in place of `blocks` and `solenoidal`.
  std::vector<WallPart> wall_parts;
  std::vector<std::vector<int>> projected;  ///< the stored fields of each vector that has a pressure
  bool has_exact_coupling = false;          ///< whether no constant linear term is left in a remainder
  bool has_moved_terms = false;             ///< whether L holds more than each field's own terms as they were typed
  std::vector<StoredVector> solenoidal;     ///< the evolving fields that are kept free of divergence

 private:
  void ListComponents();
};

}  // namespace nablacl::solve
