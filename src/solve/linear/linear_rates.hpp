#pragma once

#include <map>

#include "expr/graph/evaluate.hpp"
#include "solve/linear/linearization.hpp"

namespace nablacl::solve {

/// The largest |λ|·dt that a step may have, for an eigenvalue λ. It goes linearly from the longest waves, which have
/// to be accurate, to the shortest, which may only have to be stable.
struct PhaseLimit {
  double longest = 0, shortest = 0;
};

/// How fast some linear terms change the fields. Their coefficients are taken as uniform, each at its extreme, so that
/// the terms form a small matrix for each mode. The eigenvalues are found on the host for a ladder of modes.
class LinearRates {
 public:
  enum class Kind {
    kAlone,
    /// Beside the exactly integrated part, whose damping can outweigh them. The exact terms count only for what the
    /// others change of their rates.
    kBesideExact,
    kExact,  ///< only the exact terms count
  };

  LinearRates(const System& system, const std::vector<Coupling>& terms, Kind kind);

  /// Reductions that the device has to evaluate: the largest and the smallest value of each varying coefficient.
  const std::vector<Term>& Extremes() const { return extremes_; }

  /// The longest step at the present time and parameters, given the values of Extremes(). Terms that only damp a
  /// field are held to `damping`, and all others to `waves` too. In an ensemble it is the least of any member.
  double LongestStep(const std::vector<double>& extremes, PhaseLimit waves, PhaseLimit damping);

 private:
  double LongestForMember(std::span<const double> extremes, PhaseLimit waves, PhaseLimit damping);
  double Search(PhaseLimit waves, PhaseLimit damping);

  const System& system_;
  std::vector<Term> extremes_;
  Kind kind_;
  std::vector<std::tuple<int, int, bool>> places_;  // of the matrix's entries, and whether they are exact
  expr::Evaluator entries_;            // their real and imaginary parts, and then each field's damping rate
  expr::Evaluator changing_, steady_;  // the uniform parts of the entries that follow the clock, and the others
  std::vector<Term> stand_ins_;        // parameters in `entries_`: for the coefficients, and for `changing_`
  bool coefficients_change_ = false;
  std::map<std::vector<double>, double> known_;
  // Where members differ: the last result for all, and what it has depended on.
  std::optional<expr::ParameterWatch> parameters_;
  std::vector<double> last_inputs_;
  double last_step_ = 0;
};

/// Rounded away from 0 to one of eight values in each octave, so that a value that changes with time recurs.
double Coarse(double value);

}  // namespace nablacl::solve
