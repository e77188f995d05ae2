#pragma once

#include "solve/model/norms.hpp"

namespace nablacl::solve {

/// Writes values into state copy 0, which cuts them to the kept modes, and tells how much of each the cut has taken.
class CutSurvey {
 public:
  struct Value {
    Term term;
    expr::AxisMask odd = 0;
    std::string what;  ///< "the initial 'u.x'"
    ProblemError::Place place;
  };

  /// Plans only. `modes` holds the modes of each stored array.
  CutSurvey(const System& system, std::vector<Value> values, const std::vector<Form>& modes);

  const spectral::TaskPlan& Plan() const { return plan_; }

  /// Runs in work buffers of its own, at the graph's time. `samples` are those of the problem. Returns each value's
  /// size before the cut, or nothing if the grid keeps all modes.
  std::vector<FieldSize> Write(const OpenclBackend& backend, const std::vector<std::vector<double>>& samples,
                               const spectral::StateCopy& target) const;

  /// Compares those sizes with the ones after the cut. Throws ProblemError if almost all of a value's variation is
  /// gone, and logs any other loss that matters.
  void Judge(const OpenclBackend& backend, const std::vector<FieldSize>& before,
             const std::vector<FieldSize>& after) const;

 private:
  spectral::Task MakeTask(const std::vector<Form>& modes) const;
  Term Setting(std::string_view name, std::size_t value) const;

  const System& system_;
  std::vector<Value> values_;
  spectral::TaskPlan plan_;
};

/// For the initial state.
CutSurvey SurveyOfInitialValues(const System& system);

/// Checks that the points can hold the formulas among the initial values.
void CheckInitialFormulas(const OpenclBackend& backend, const System& system);
/// Checks that the points and the kept modes can hold the equations' forcings.
void CheckForcings(const OpenclBackend& backend, const System& system);

}  // namespace nablacl::solve
