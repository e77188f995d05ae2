#pragma once

#include <array>
#include <map>

#include "expr/graph/evaluate.hpp"
#include "solve/model/system.hpp"

namespace nablacl::solve {

/// The formulas in t within the equations. A step samples them at a few times only, so a pulse between those would
/// go unseen, by the solution and by any estimate of its error. The host therefore looks at the formulas themselves.
///
/// A feature of a formula, however narrow, lies where one of its parts changes sign, turns or jumps: exp(−(t − 3)²/w²)
/// where t − 3 is 0. Those times are found by bisection, from the innermost part outwards.
class TimeDependence {
 public:
  explicit TimeDependence(const System& system);

  /// Whether a parabola through the ends and the middle of a step follows each formula to the share `accuracy` of the
  /// formula's size. This changes the simulation's value of t.
  bool IsResolved(double start, double step, double accuracy);

 private:
  using Point = std::array<double, 3>;
  using Values = std::vector<double>;  // of the formulas, and then of the marks

  Values At(double time, const Point& point);
  bool AddFeatures(std::map<double, Values>& probes, const Point& point);
  bool IsResolvedAt(double start, double step, double accuracy, const Point& point);

  const System& system_;
  std::size_t formulas_ = 0;
  bool varies_ = false;        // between members
  expr::Evaluator evaluate_;   // the formulas, and marks that change their value at each feature
  std::vector<Point> points_;  // where formulas that vary in space are watched
};

}  // namespace nablacl::solve
