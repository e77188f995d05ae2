#pragma once

#include <set>
#include <vector>

#include "spectral/lower/task.hpp"

namespace nablacl::spectral {

/// One trip to the grid points and back: inverse transforms, pointwise work, forward transforms, an update of modes.
/// Any part may be missing.
struct Round {
  Space space = Space::kGrid;
  bool all_modes = false;    ///< whether it works on every mode, not only the state's, as nested terms need
  bool is_constant = false;  ///< whether it need only run again when a parameter has changed

  std::vector<Term> modes_read;  ///< earlier rounds' forward transforms that its inverses or sums read
  std::vector<Term> inverses;
  TermMap<Term> derived;  ///< inverse transforms that need not run, in terms of others or of stored values
  std::vector<Term> forwards;
  std::vector<Term> reductions;                   ///< over the points or, if the round has none, over the modes
  std::vector<Term> stores;                       ///< values at the points that a later round reads
  std::vector<std::pair<int, Term>> outputs;      ///< as in the task
  std::vector<std::vector<Assignment>> variants;  ///< as in the task, in the round that has the update

  ColumnProgram columns;  ///< as in the task

  bool HasPoints() const;
  /// Whether it only sums over modes, and all its terms are 0 but those at k = 0.
  bool SumsOnlyMeans() const;
  bool SumsModes() const { return !reductions.empty() && reductions.front().Is(Op::kModeSum); }
};

/// The rounds of a task, in the order in which they run.
struct Schedule {
  std::vector<Round> rounds;
  std::vector<int> inputs;     ///< as in the task
  std::optional<int> scratch;  ///< as in the task
  TermMap<int> scalars;        ///< where each reduction's result lies
  TermMap<int> temporaries;    ///< a number for each Forward or Stored node that a later round reads
  Sparsity sparsity;           ///< as in the task
  bool is_shifted = false;     ///< whether the grid shifts from stage to stage
};

/// What each transform, reduction or store acts on.
std::vector<Term> OperandsOf(const std::vector<Term>& terms);
/// For each transform, the mask of the axes along which its field is odd about the walls.
std::vector<int> OddAxesOf(const std::vector<Term>& transforms);

/// The round whose first inverse pass can be chained to the last forward pass of round `index`, if any: the next one
/// or, from one stage to the next, the first.
const Round* SuccessorOf(const Schedule& schedule, std::size_t index);

/// Whether nothing but the next round's inverse transforms reads the forward transforms of round `index`.
bool OnlyFeedsNextRound(const Schedule& schedule, std::size_t index);

/// For a schedule of one round: the fields of the next stage's input that `variant` assigns and no later update reads.
/// If they are handed to that stage's inverse transforms, they need not be stored.
std::set<int> PassingFields(const Schedule& schedule, std::size_t variant);

/// Orders a task into the fewest rounds that its nesting allows.
Schedule MakeSchedule(const Task& task);

}  // namespace nablacl::spectral
