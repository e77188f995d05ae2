#pragma once

#include <array>

#include "solve/linear/linear_operator.hpp"
#include "solve/steppers/scheme.hpp"

namespace nablacl::solve {

/// Writes down a step for du/dt = L u + N(u, t), stage by stage. A stage evaluates N once, and then sets some copies of
/// the state from that and from the copies as it found them. Copy 0 holds u before and after the step.
class StageWriter {
 public:
  /// The copy that Pass() sets.
  static constexpr int kPassed = 2;

  StageWriter(const System& system, Scheme& scheme);

  /// Starts a stage, and gives dt·N of the copy `input`, at the fraction `time` of the step.
  StateVector Stage(int input, double time) { return dt * StageRate(input, time, true); }
  /// The same without the factor dt, and optionally without AddedNoise().
  StateVector StageRate(int input, double time, bool with_added_noise);

  /// A copy as the stage finds it.
  StateVector operator[](int copy) const;
  void Set(int copy, const StateVector& value);
  /// Sets a copy that is of no use but as the next stage's input. An engine may then never store it.
  void Pass(const StateVector& value);

  /// The white noise in N whose strength does not depend on the state.
  StateVector AddedNoise();
  /// After the last stage. The stages hold that noise constant, and so make of it dt times `response`. In a mode that
  /// decays or turns within a step, that is not the variance that white noise gives. This adds the difference.
  void GiveNoiseItsVariance(const LinearOperator& response);

  /// Of `fraction` times z.
  LinearOperator Exponential(double fraction) const;
  std::array<LinearOperator, 4> Phi(double fraction) const;
  /// dt over the last step's; 0 if there was none.
  Term StepRatio() const { return scheme_.step_ratio; }

  const Term dt;
  const LinearOperator z;  ///< L·dt

 private:
  Term TableEntry(const Term& value) const;
  Term Drawn(const Term& source);
  LinearOperator Tabulated(const LinearOperator& coefficient) const;

  const System& system_;
  Scheme& scheme_;
};

}  // namespace nablacl::solve
