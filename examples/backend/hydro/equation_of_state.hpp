#pragma once

#include <array>
#include <vector>

namespace hydro {

/// Pressure against energy density e, both in GeV/fm^3: p / e is linear in ln e between the rows of a table, and
/// constant beyond them.
class EquationOfState {
 public:
  /// Rows of (e, p), with e rising.
  explicit EquationOfState(const std::vector<std::array<double, 2>>& rows);
  /// p = e / 3.
  static EquationOfState Conformal() { return EquationOfState({{1, 1.0 / 3}, {3, 1}}); }

  /// p / e.
  double Ratio(double log_e) const;
  bool IsConformal() const;
  double FirstLogEnergy() const { return log_e_.front(); }
  double LastLogEnergy() const { return log_e_.back(); }

 private:
  std::vector<double> log_e_, ratio_;
};

}  // namespace hydro
