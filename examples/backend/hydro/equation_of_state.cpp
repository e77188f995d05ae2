#include "equation_of_state.hpp"

#include <algorithm>
#include <cmath>
#include <nablacl/core/error.hpp>
#include <string>

namespace hydro {

EquationOfState::EquationOfState(const std::vector<std::array<double, 2>>& rows) {
  if (rows.size() < 2) throw nablacl::InputError("the equation of state needs at least two rows");
  std::array<double, 2> previous{};
  for (const auto& row : rows) {
    const auto [e, p] = row;
    const double rise = e - previous[0], pressure_rise = p - previous[1];
    if (!(std::isfinite(e) && rise > 0 && pressure_rise >= 0 && pressure_rise <= rise)) {
      throw nablacl::InputError("row " + std::to_string(log_e_.size() + 1) +
                                " of the equation of state: e must rise from 0, with dp/de between 0 and 1");
    }
    log_e_.push_back(std::log(e));
    ratio_.push_back(p / e);
    previous = row;
  }
}

double EquationOfState::Ratio(double log_e) const {
  const std::size_t upper = std::upper_bound(log_e_.begin() + 1, log_e_.end() - 1, log_e) - log_e_.begin();
  const double share = (log_e - log_e_[upper - 1]) / (log_e_[upper] - log_e_[upper - 1]);
  return std::lerp(ratio_[upper - 1], ratio_[upper], std::clamp(share, 0.0, 1.0));
}

bool EquationOfState::IsConformal() const {
  return std::ranges::all_of(ratio_, [](double ratio) { return std::abs(3 * ratio - 1) < 1e-6; });
}

}  // namespace hydro
