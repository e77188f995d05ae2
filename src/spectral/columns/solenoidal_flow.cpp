#include "spectral/columns/solenoidal_flow.hpp"

#include "expr/graph/algebra.hpp"
#include "expr/graph/chebyshev.hpp"

namespace nablacl::spectral {

using namespace expr;

SolenoidalFlow::SolenoidalFlow(BoundaryProblem& problem, const Term& plain, const Term& second,
                               std::vector<FieldRef> room)
    : graph_(*plain->graph),
      second_(second),
      k2_(SquaredWavenumberAlongWalls(graph_)),
      psi_(static_cast<int>(problem.room.size())),
      room_(std::move(room)) {
  const Term zero = graph_.Constant(0), coupling = second.Is(0.0) ? zero : Choose(k2_, zero + 1.0, zero);
  // Without a viscous term the highest modes would be left with no equation.
  const Term drops_highest = Choose(Modulus({second}), k2_, zero);
  problem.blocks.push_back({{{plain, zero}, {zero, -k2_ * plain}}, {{second, zero}, {coupling, plain}}, drops_highest});
  if (Across() == 2) problem.blocks.push_back({{{plain}}, {{second}}, drops_highest});
  problem.room.append_range(room_);
}

std::array<Term, 3> SolenoidalFlow::Factors(int axis) const {
  const Term zero = graph_.Constant(0), one = zero + 1.0;
  const Term turned = Across() < 2 ? zero : axis == 0 ? -graph_.Wavenumber(1) : graph_.Wavenumber(0);
  return {kI * Choose(k2_, graph_.Wavenumber(axis) / k2_, zero), Choose(k2_, turned / k2_, axis == 1 ? one : zero),
          Choose(k2_, zero, axis == 0 ? one : zero)};
}

std::vector<BoundaryProblem::Probe> SolenoidalFlow::Probes(int axis, int order, BoundaryProblem::Place place,
                                                           const Term& factor) const {
  if (axis == Across()) return {{psi_ + 1, order, place, factor}};
  if (place == BoundaryProblem::Place::kMean) return {{MeanRow(axis), 0, place, factor}};
  const auto [of_slope, of_vorticity, of_psi] = Factors(axis);
  std::vector<BoundaryProblem::Probe> probes = {{psi_ + 1, order + 1, place, factor * of_slope},
                                                {psi_ + 2, order, place, factor * of_vorticity},
                                                {psi_, order, place, factor * of_psi}};
  std::erase_if(probes, [](const BoundaryProblem::Probe& probe) { return probe.factor.Is(0.0); });
  return probes;
}

std::vector<Term> SolenoidalFlow::Sources(ColumnWriter& column, const std::vector<Term>& r) const {
  Term spreading = graph_.Constant(0);
  for (int axis = 0; axis < Across(); ++axis) spreading = spreading + kI * graph_.Wavenumber(axis) * r[axis];
  const Term of_w = -k2_ * r.back() - column.Derivative("spreading " + std::to_string(psi_), spreading);
  std::vector<Term> sources = {Choose(k2_, second_ * of_w, r[0]), of_w};
  if (Across() == 2) sources.push_back(Choose(k2_, graph_.Wavenumber(0) * r[1] - graph_.Wavenumber(1) * r[0], r[1]));
  return sources;
}

// Only the column of the mean needs ψ, and there w is constant.
void SolenoidalFlow::Keep(ColumnWriter& column, const std::vector<Term>& x) const {
  column.Store(room_[1], Choose(k2_, x[psi_ + 1], x[psi_]));
  if (Across() == 2) column.Store(room_[2], x[psi_ + 2]);
  const std::string name = "through " + std::to_string(psi_);
  column.Set(name, Choose(column.N(), column.Last(name), x[psi_ + 1]));
}

std::vector<Term> SolenoidalFlow::Velocity(ColumnWriter& column) const {
  const Term zero = graph_.Constant(0), kept = Modes(graph_, room_[1]);
  const Term vorticity = Across() == 2 ? Modes(graph_, room_[2]) : zero;
  const Term slope = column.Derivative("w " + std::to_string(psi_), kept);
  std::vector<Term> u;
  for (int axis = 0; axis < Across(); ++axis) {
    const auto [of_slope, of_vorticity, of_psi] = Factors(axis);
    u.push_back(of_slope * slope + of_vorticity * vorticity + of_psi * kept);
  }
  u.push_back(Choose(k2_, kept, Choose(column.N(), zero, column.Last("through " + std::to_string(psi_)))));
  // A Nyquist mode has no sign, and so no divergence that could be kept.
  for (int axis = 0; axis < Across(); ++axis) {
    if (!column.GetBand()[axis].KeepsNyquist()) continue;
    for (Term& component : u) component = BelowNyquist(graph_, column.GetBand(), axis) * component;
  }
  return u;
}

}  // namespace nablacl::spectral
