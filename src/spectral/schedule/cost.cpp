#include "spectral/schedule/cost.hpp"

#include <algorithm>

#include "spectral/schedule/carry.hpp"

namespace nablacl::spectral {

double CostOf(const Schedule& schedule, const Band& state) {
  constexpr double kArithmetic = 0.5;  // of a transform along x, which writes nothing
  constexpr double kForward = 1.25;    // since the update holds all its forward transforms at once
  double cost = 0;
  for (const Round& round : schedule.rounds) {
    // The share of a field that is stored once the axes below this one are in Fourier space.
    std::vector<double> shares = {1};
    for (int axis = 0; axis < state.dimensions; ++axis)
      shares.push_back(
          round.all_modes ? 1 : shares.back() * std::min((2.0 * state[axis].limit + 1) / state[axis].length, 1.0));
    shares[0] = kArithmetic;
    std::vector<Term> wanted = OperandsOf(round.inverses);
    for (int axis = state.dimensions - 1; axis >= 0; --axis) {
      const Carry carry = axis > 0 ? CarryAlong(wanted, OddAxesOf(round.inverses), axis) : Carry{wanted};
      const double fields =
          static_cast<double>(carry.carried.size()) + kForward * static_cast<double>(round.forwards.size());
      cost += fields * (shares[axis] + shares[axis + 1]);
      wanted = carry.restored;
    }
    cost += 2 * static_cast<double>(round.stores.size());
  }
  return cost;
}

}  // namespace nablacl::spectral
