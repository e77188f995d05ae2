#pragma once

#include <optional>
#include <string>
#include <vector>

#include "solve/system.hpp"

namespace nablacl::solve {

/// What the registers tell of the error, once a step has been taken.
struct Estimate {
  std::vector<Term> squares;  ///< for each field, the mean square of its error
  int power = 0;              ///< of dt, with which the estimate grows
  int before = 0;             ///< the register that holds the state before the step
  /// With step doubling, the register for the result of the whole step. The caller then fills it, and `before`.
  std::optional<int> whole;
};

/// One time step as a task with a variant for each stage. Register 0 holds the state before and after.
struct Scheme {
  static constexpr int kTableRegister = spectral::Slot::kMostRegisters - 1;

  spectral::Task task;
  std::vector<Term> tables;         ///< coefficients that the stages read as the fields of kTableRegister
  std::vector<double> stage_times;  ///< as fractions of the step
  int registers = 1;
  int order = 0;
  bool is_multistep = false;     ///< register 1 then holds the last step's nonlinear part
  double stability_radius = 0;   ///< the largest |L|·dt that is stable; 0 if the linear part is exact
  Term step, step_ratio;         ///< parameters: dt, and dt over the last step's
  std::vector<SplitRate> rates;  ///< for each evolving stored field
  std::optional<Estimate> estimate;
};

/// Throws InputError for an unknown stepper, or one that does not suit the equations.
Scheme MakeScheme(const System& system, const std::string& stepper, bool with_estimate);

/// For each evolving component, its value after one step of Strang splitting.
std::vector<Term> StrangStep(const System& system, Term step);

}  // namespace nablacl::solve
