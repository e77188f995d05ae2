#pragma once

#include <array>

#include "solve/steppers/scheme.hpp"

namespace nablacl::solve {

/// Writes the stages of one stored field. All fields go through the same stages.
class StageWriter {
 public:
  static constexpr int kPassingRegister = 2;

  StageWriter(const System& system, Scheme& scheme, int field);

  /// Starts a stage, and gives the rate without its linear part.
  Term Nonlinear(int input, double time, bool with_added_noise = true);
  /// Starts a stage, and gives the whole rate.
  Term Rate(int input, double time);

  /// A register as the stage finds it.
  Term operator[](int index) const { return spectral::Modes(*system_.graph, {index, field_}); }
  void Set(int index, Term value);
  /// Sets kPassingRegister, which is of no use but as the next stage's input. An engine may never store it.
  void Pass(Term value);

  /// The white noise in the rate whose strength does not depend on the state.
  Term AddedNoise() const;
  /// After the last stage. The stages hold that noise constant, and so make of it dt times `response`. In a mode that
  /// decays or turns within a step, that is not the variance that white noise gives. This adds the difference.
  void GiveNoiseItsVariance(Term response);

  Term Exponential(double fraction) const;
  std::array<Term, 4> PhiOf(double fraction) const;
  Term StepRatio() const { return scheme_.step_ratio; }

  const Term dt, linear, z;

 private:
  Term Tabulated(Term coefficient) const;

  const System& system_;
  Scheme& scheme_;
  int field_;
  int stage_ = -1;
};

}  // namespace nablacl::solve
