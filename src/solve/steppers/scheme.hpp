#pragma once

#include <optional>
#include <string>
#include <vector>

#include "solve/model/system.hpp"

namespace nablacl::solve {

/// What the state copies tell of the error, once a step has been taken.
struct Estimate {
  /// The mean square of a field's error, scaled as the NormScale of the field's name says.
  struct Squares {
    Term of_mean, of_rest;
  };

  std::vector<Squares> squares;  ///< for each field
  int power = 0;                 ///< of dt, with which the estimate grows
  double most_growth = 4;        ///< from one step to the next
  int before = 0;                ///< the state copy that holds the state before the step
  /// With step doubling, the state copy for the result of the whole step. The caller then fills it, and `before`.
  std::optional<int> whole;
};

/// The numbers of one WallSolve, whose R is in state copy 1.
struct ImplicitSolve {
  double time = 0;  ///< as a fraction of the step
  double kappa = 0, alpha = 1, beta = 0;
  int added = 0, result = 1;  ///< state copies
};

/// One time step as a task with a variant for each stage. State copy 0 holds the state before and after.
struct Scheme {
  int TableFields() const { return static_cast<int>(tables.size()); }
  int BlockTableFields() const { return static_cast<int>(block_tables.size() + 1) / 2; }

  spectral::Task task;
  /// What the stages read as the fields of FieldRef::kTables: coefficients, and white noise, which the first stage
  /// draws.
  std::vector<Term> tables;
  std::vector<Term> block_tables;                  ///< the real number that each Op::kTable stands for
  std::vector<double> stage_times;                 ///< as fractions of the step
  std::vector<std::vector<ImplicitSolve>> solves;  ///< between Chebyshev walls, those after each stage
  double implicit_share = 0;                       ///< their γ
  int copies = 1;
  int order = 0;
  bool is_multistep = false;    ///< state copy 1 then holds the last step's nonlinear part
  bool is_explicit = false;     ///< whether it treats the linear part like the rest, and not exactly
  bool is_splitting = false;    ///< whether the whole state passes through the points, as in Strang splitting
  double stability_radius = 0;  ///< the largest |λ|·dt that is stable, for an eigenvalue λ of the explicit terms
  Term step, step_ratio;        ///< parameters: dt, and dt over the last step's
  std::vector<std::string> remarks;
  std::optional<Estimate> estimate;
};

/// Throws InputError for an unknown stepper, or one that does not suit the equations.
Scheme MakeScheme(const System& system, const std::string& stepper, bool with_estimate);

/// Whether the stepper of that name treats the linear part like the rest.
bool IsExplicit(const std::string& stepper);

}  // namespace nablacl::solve
