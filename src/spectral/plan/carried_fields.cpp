#include "spectral/plan/carried_fields.hpp"

#include <algorithm>

namespace nablacl::spectral {
namespace {

Carry FirstCarry(const Round& round, int last_axis) {
  return CarryAlong(OperandsOf(round.inverses), OddAxesOf(round.inverses), last_axis);
}

/// Rounds that leave fields for each other must agree on the layout. Only on several ranks does that depend on the
/// number of fields, so there all rounds of one band make room for the same number.
int RoomFor(const RoundContext& context, const CarriedFields& fields) {
  std::size_t room = std::max({fields.Along(context.last_axis), fields.Next(), context.forwards});
  if (context.setup.split.IsAlone()) return static_cast<int>(room);
  for (const Round& other : context.schedule.rounds) {
    if (other.space != context.round.space || other.all_modes != context.round.all_modes) continue;
    room = std::max({room, other.forwards.size(), FirstCarry(other, context.last_axis).carried.size()});
  }
  return static_cast<int>(room);
}

}  // namespace

CarriedFields PlanCarriedFields(const RoundContext& context, bool may_cluster) {
  const int last = context.last_axis;
  CarriedFields fields;
  fields.along_x = OperandsOf(context.round.inverses);
  if (context.successor != nullptr && last > 0) fields.next = FirstCarry(*context.successor, last);
  // Clusters reorder the next pass's fields, and only a round that is its own successor can follow that order.
  fields.clusters = may_cluster && last > 0 && (context.Repeats() || fields.Next() == 0)
                        ? FindClusters(context.schedule, context.round, fields.next)
                        : Clusters(context.forwards, fields.Next());
  for (int axis = last; axis > 0; --axis) {
    const Carry order = axis == last && context.Repeats() ? Carry{fields.next.carried, fields.next.odd} : Carry{};
    fields.passes[axis] = CarryAlong(fields.along_x, OddAxesOf(context.round.inverses), axis, order);
    fields.along_x = fields.passes[axis].restored;
  }
  fields.room = RoomFor(context, fields);
  return fields;
}

}  // namespace nablacl::spectral
