#pragma once

#include <cstddef>

#include "spectral/plan/setup.hpp"
#include "spectral/schedule/schedule.hpp"

namespace nablacl::spectral {

/// One round in its place: all that its plan depends on. It refers to the set-up and the schedule.
struct RoundContext {
  RoundContext(const Setup& engine_setup, const Schedule& task_schedule, std::size_t index)
      : setup(engine_setup),
        schedule(task_schedule),
        round(schedule.rounds[index]),
        successor(setup.tuning.chain.value_or(true) ? SuccessorOf(schedule, index) : nullptr),
        only_feeds_successor(successor != nullptr && OnlyFeedsNextRound(schedule, index)),
        band(round.all_modes ? MakeBand(setup.grid, round.space) : setup.state),
        last_axis(band.dimensions - 1),
        inverses(static_cast<int>(round.inverses.size())),
        forwards(static_cast<int>(round.forwards.size())) {}

  /// Whether the round is its own successor: it is a whole stage, and another stage follows.
  bool Repeats() const { return successor == &round; }
  /// Whether a node that the successor's first pass loads is a field of the next stage's input, which this round makes.
  bool IsNextInput(Term load) const {
    return Repeats() && load.Is(Op::kModes) && FieldRefOf(load).buffer == FieldRef::kInput;
  }

  /// The cells that a sweep over the modes visits. The mean comes first in memory.
  std::size_t SweptCells() const { return round.SumsOnlyMeans() ? 1 : setup.ModeLayout(band).size; }

  const Setup& setup;
  const Schedule& schedule;
  const Round& round;
  const Round* successor;     ///< the round whose first pass may be chained to this one's last, or null
  bool only_feeds_successor;  ///< whether nothing else reads this round's forward transforms
  Band band;                  ///< the modes that the round works on
  int last_axis;
  int inverses, forwards;  ///< how many transforms
};

}  // namespace nablacl::spectral
